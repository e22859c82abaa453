"""Timing profiles: the distributions that each side's offsets and pauses are drawn from."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
import yaml
from pydantic import AfterValidator, Field, ValidationError, model_validator

from talkover.config import Config, TextFile, explain, shipped
from talkover.errors import TalkoverError
from talkover.timing.measure import Timing

MIN_TRANSFERS = 20


def _ascending(values: tuple[float, ...]) -> tuple[float, ...]:
    if list(values) != sorted(values):
        raise ValueError("quantiles must be in ascending order")
    return values


Quantiles = Annotated[tuple[float, ...], Field(min_length=1), AfterValidator(_ascending)]
"""Seconds at evenly spaced levels, from the least to the greatest."""


def quantile(values: Sequence[float], level: float) -> float:
    return float(np.interp(level, np.linspace(0, 1, len(values)), values))


class Side(Config):
    offsets: Quantiles
    """From the other's last word to this side's first."""
    pauses: Quantiles
    """Silences inside this side's turn."""
    backchannels_per_minute: float | None = Field(None, ge=0)
    """For each minute that the other speaks. Unset, the recipe's chance a turn is used."""


class Profile(Config):
    format: Literal[1] = 1
    user: Side
    assistant: Side

    @classmethod
    def fit(cls, timing: Timing) -> Self:
        """Both sides follow the measured talk. Its outer 1% at each end is left out."""
        if len(timing.offsets) < MIN_TRANSFERS or not timing.pauses:
            raise TalkoverError(
                f"a profile needs {MIN_TRANSFERS} changes of speaker and a pause; "
                f"found {len(timing.offsets)} and {len(timing.pauses)}"
            )
        levels = np.linspace(0, 1, 51).clip(0.01, 0.99)
        side = Side(
            offsets=np.quantile(timing.offsets, levels).round(3).tolist(),
            pauses=np.quantile(timing.pauses, levels).round(3).tolist(),
            backchannels_per_minute=round(timing.backchannels_per_minute, 2),
        )
        return cls(user=side, assistant=side)

    def to_yaml(self) -> str:
        return yaml.safe_dump(
            self.model_dump(mode="json"), default_flow_style=None, sort_keys=False, width=110
        )


class TimingConfig(Config):
    profile: TextFile = shipped("pipelines/timing/default.yaml")
    """A file from `talkover timing --fit`. The default has a human user and a prompt assistant."""
    assistant_offsets: Quantiles | None = None
    """The seconds that the assistant takes to answer, from least to most, in place of the profile's."""

    def parsed(self) -> Profile:
        try:
            profile = Profile.model_validate(self.profile.yaml())
        except ValidationError as error:
            raise explain(error, self.profile.name) from None
        offsets = self.assistant_offsets or profile.assistant.offsets
        return profile.replace(assistant=profile.assistant.replace(offsets=offsets))

    @model_validator(mode="after")
    def _readable(self) -> Self:
        self.parsed()
        return self
