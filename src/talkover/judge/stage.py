"""The judge, and the gate on its scores. They are apart so that moving a threshold asks no model again."""

from typing import get_args

from talkover.errors import SampleError, TalkoverError
from talkover.judge.config import JudgeConfig
from talkover.judge.likelihood import weigh
from talkover.judge.questions import ask
from talkover.llm import Exchange
from talkover.llm.config import LLMConfig
from talkover.llm.stage import LLMStage
from talkover.records import Language, Sample, Verdict
from talkover.stage import Context, Stage


class Judge(LLMStage[JudgeConfig]):
    name = "judge"
    reads = ("language", "utterances", "direction")
    writes = ("scores",)

    def settings(self) -> object:
        config = self.config
        weighing = config.weighs(self.llm, "en") and (config.likelihood.heading, config.likelihood.listening)
        return (config.wording(), weighing, self.llm.identity())

    def preflight(self, languages: frozenset[str]) -> None:
        if self.config.method == "likelihood" and self.llm.endpoint:
            raise TalkoverError("judge.method: likelihood needs an embedded model, not an endpoint")

    def exchange(self, sample: Sample) -> Exchange[Sample]:
        """Where a dimension has several scores, the lowest counts."""
        config, scores = self.config, dict[str, float]()
        try:
            weighs = config.weighs(self.llm, sample.language)
            found = yield from weigh(sample, config.likelihood) if weighs else ask(sample, config)
        except SampleError as error:
            raise SampleError("judge_failed", str(error)) from None
        for name, score in found:
            scores[name] = min(round(score, 3), scores.get(name, 1))
        return sample.replace(scores=scores)


class JudgeGate(Stage[JudgeConfig]):
    name = "judge_gate"
    reads = ("language", "scores")
    stored = False

    def __init__(self, config: JudgeConfig, context: Context, llm: LLMConfig) -> None:
        super().__init__(config, context)
        self.thresholds = {language: config.thresholds(llm, language) for language in get_args(Language)}

    def settings(self) -> object:
        return self.thresholds

    def process_one(self, sample: Sample) -> Sample:
        for name, score in sample.scores.items():
            reject, flag = self.thresholds[sample.language][name]
            if score < reject:
                sample = sample.judged(Verdict(code=name, value=score, threshold=reject))
            elif score < flag:
                sample = sample.judged(Verdict(code=name, status="flagged", value=score, threshold=flag))
        return sample
