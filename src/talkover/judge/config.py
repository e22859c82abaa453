"""The `judge` section of a recipe."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from talkover.config import SHIPPED, Config
from talkover.llm.config import LLMConfig
from talkover.records import Language
from talkover.templates import using

Score = Annotated[float, Field(ge=0, le=1)]
Calibrations = dict[str, dict[str, tuple[Score, Score]]]


class Thresholds(Config):
    reject: Score | None = None
    """A lower score rejects the sample. Unset, it is the judge model's, from `calibrations`."""
    flag: Score | None = None
    """A lower score keeps it out of releases until a reviewer accepts it. Unset, likewise."""


class Dimension(Thresholds):
    question: Annotated[str, using("heard", "said")]
    """A yes-or-no question. The shipped ones are in `quality/judge.yaml`."""
    yes_is_good: bool = True
    """False for a question that asks about a fault."""


class Likelihood(Config):
    heading: str
    """What the model reads before a transcript."""
    listening: Annotated[str, using("heard")]
    """What it reads before a backchannel."""
    calibrations: Calibrations
    """As `judge.calibrations`, for scores by likelihood."""


class JudgeConfig(Config):
    defaults_file = "quality/judge.yaml"

    enabled: bool
    """A release records whether its samples were judged."""
    llm: LLMConfig | None = None
    """Another model than the writer's, with the same keys as `llm`."""
    method: Literal["auto", "questions", "likelihood"] = "auto"
    """`auto` scores English by likelihood if the model is embedded and calibrated for that, and the
    questions are the shipped ones. Otherwise it asks them."""
    likelihood: Likelihood
    prompt: Annotated[str, using("transcript", "question")]
    """Wraps the transcript and one question."""
    uncalibrated: tuple[Score, Score]
    """The reject and flag thresholds for a model that has no calibration."""
    calibrations: Calibrations
    """For each model that has been measured, each dimension's reject and flag thresholds."""
    naturalness: Dimension
    assistant_coherence: Dimension
    interruption_plausibility: Dimension
    backchannel_plausibility: Dimension

    def dimensions(self) -> dict[str, Dimension]:
        return {name: value for name, value in self if isinstance(value, Dimension)}

    def wording(self) -> object:
        return self.prompt, [(each.question, each.yes_is_good) for each in self.dimensions().values()]

    def weighs(self, llm: LLMConfig, language: Language) -> bool:
        """Whether scores come from likelihood, and not from questions."""
        if self.method != "auto":
            return self.method == "likelihood"
        calibrated = language == "en" and not llm.endpoint and llm.model in self.likelihood.calibrations
        return calibrated and self.wording() == _shipped_wording()

    def thresholds(self, llm: LLMConfig, language: Language) -> dict[str, tuple[float, float]]:
        """(reject, flag) for each dimension. Models differ too much for one pair to suit them all."""
        found = {}
        calibrations = self.likelihood.calibrations if self.weighs(llm, language) else self.calibrations
        for name, given in self.dimensions().items():
            reject, flag = calibrations.get(llm.model, {}).get(name, self.uncalibrated)
            found[name] = (
                reject if given.reject is None else given.reject,
                flag if given.flag is None else given.flag,
            )
        return found


@cache
def _shipped_wording() -> object:
    return JudgeConfig.model_validate(SHIPPED / "quality/judge.yaml").wording()
