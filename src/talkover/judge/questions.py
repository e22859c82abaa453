"""Scores from yes-or-no questions, which any chat model can be asked."""

from talkover.judge.config import JudgeConfig
from talkover.judge.transcript import overlaps, turns
from talkover.llm import Exchange, Question
from talkover.records import Sample
from talkover.templates import render


def ask(sample: Sample, config: JudgeConfig) -> Exchange[list[tuple[str, float]]]:
    """Every question follows the same transcript, which the model so reads only once."""
    transcript, scores = "".join(turn.line for turn in turns(sample)).rstrip("\n"), []
    for name, before, said in [("naturalness", "", ""), ("assistant_coherence", "", ""), *overlaps(sample)]:
        dimension = config.dimensions()[name]
        question = render(dimension.question, heard=before, said=said)
        yes = yield Question(render(config.prompt, transcript=transcript, question=question))
        scores.append((name, yes if dimension.yes_is_good else 1 - yes))
    return scores
