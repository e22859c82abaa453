"""What a stage is. Stages know nothing of the engine that runs them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from talkover.errors import SampleError
from talkover.hashing import draws
from talkover.hub import Model
from talkover.records import Record, Sample, Verdict
from talkover.store.blobs import Blobs


@dataclass(frozen=True)
class Hardware:
    """What one worker may use. Back ends pass `threads` to their own library."""

    threads: int = 1
    device: str = "cpu"


@dataclass(frozen=True)
class Context:
    seed: int
    blobs: Blobs
    hardware: Hardware = Hardware()

    def draws(self, sample_id: str, purpose: str) -> random.Random:
        return draws(self.seed, sample_id, purpose)


class Stage[ConfigT: Record]:
    """A batch of samples in, the same samples out with more fields or with verdicts.

    Making a stage is cheap: models load on first use, so work that is already stored loads none.
    A sample's result must not depend on what else is in its batch.
    """

    name: ClassVar[str]
    reads: ClassVar[tuple[str, ...]]
    """The only fields of a sample that the stage is shown. They are part of its fingerprint."""
    writes: ClassVar[tuple[str, ...]] = ()
    """The fields that it sets. Verdicts are always kept."""
    stored: ClassVar[bool] = True
    """False for stages that are quicker to repeat than to look up."""
    version: ClassVar[int] = 1
    """Raised when a change in the code changes the stage's output."""

    def __init__(self, config: ConfigT, context: Context) -> None:
        self.config = config
        self.context = context

    def settings(self) -> object:
        """The settings that decide the output, for the fingerprint."""
        return self.config

    def models(self, languages: frozenset[str]) -> Sequence[Model]:
        """The pretrained files that samples in these languages need."""
        return ()

    def preflight(self, languages: frozenset[str]) -> None:
        """Raise `TalkoverError` now for whatever would stop the stage later."""

    def probe(self) -> None:
        """Like `preflight`, for servers. It is skipped when the job has nothing left to do."""

    def process(self, samples: Sequence[Sample]) -> list[Sample]:
        """Override this to batch across samples, and `process_one` otherwise."""
        results = []
        for sample in samples:
            try:
                results.append(self.process_one(sample))
            except SampleError as error:
                results.append(sample.judged(Verdict(code=error.code, detail=error.detail)))
        return results

    def process_one(self, sample: Sample) -> Sample:
        raise NotImplementedError


def given[T](field: T | None) -> T:
    """A field that an earlier stage has set."""
    assert field is not None, "the stage that sets this field has not run"
    return field
