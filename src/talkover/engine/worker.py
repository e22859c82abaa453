"""What a worker does with a batch, whichever engine runs it."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from talkover.engine.flow import Seconds, Step, advance
from talkover.errors import TalkoverError
from talkover.process import keep_freed_memory, limit_threads
from talkover.records import Record, Sample, Verdict
from talkover.stage import Hardware
from talkover.store.inputs import Inputs
from talkover.store.ledger import Entry
from talkover.store.run import Run

ATTEMPTS = 3
FAILURES = ("error", "crashed")
"""Verdicts that no stage gave. They are never stored with a stage's output, so the next job tries again."""
_STOPS = (TalkoverError, OSError, ImportError)  # these say nothing about the sample


class Outcome(Record):
    """What became of one input in one pool. These short rows are all that passes through the engine."""

    index: int
    failure: Verdict | None = None
    entry: Entry | None = None
    """Set by the last pool."""
    stop: str = ""
    """Why the whole job must stop."""
    seconds: dict[str, float] = {}  # noqa: RUF012
    """Its share of the time that its batches spent in each stage."""


@dataclass
class Worker:
    location: str
    inputs: Inputs
    steps: Sequence[Step]
    hardware: Hardware
    last: bool
    scratch: str
    """A subfolder of the run that belongs to this job alone."""
    failures: Mapping[int, Verdict] = field(default_factory=dict)
    """From earlier passes."""

    @cached_property
    def run(self) -> Run:
        keep_freed_memory()
        limit_threads(self.hardware.threads)
        return Run(self.location)

    def __call__(self, batch: Sequence[Outcome]) -> list[Outcome]:
        if any(row.stop for row in batch):
            return list(batch)
        try:
            samples = {row.index: self.inputs.get(row.index, self.run.blobs) for row in batch}
            failures = {row.index: f for row in batch if (f := row.failure or self.failures.get(row.index))}
            spent: Seconds = defaultdict(float)
            results = self._carefully({i: s for i, s in samples.items() if i not in failures}, spent)
            results |= {index: samples[index].judged(failure) for index, failure in failures.items()}
            return [self._outcome(row, results[row.index], spent, len(batch)) for row in batch]
        except _STOPS as error:
            return [row.replace(stop=str(error) or repr(error)) for row in batch]

    def _outcome(self, row: Outcome, sample: Sample, spent: Seconds, among: int) -> Outcome:
        failure = next((verdict for verdict in sample.verdicts if verdict.code in FAILURES), None)
        seconds = {name: row.seconds.get(name, 0) + total / among for name, total in spent.items()}
        entry = self.run.keep(sample) if self.last else None
        return Outcome(index=row.index, failure=failure, entry=entry, seconds=seconds)

    def _carefully(self, samples: dict[int, Sample], spent: Seconds) -> dict[int, Sample]:
        """The batch at once or, if that raises or has killed a worker before, one sample at a time."""
        if len(samples) > 1:
            together = self._attempt(f"batch-{min(samples)}", list(samples.values()), 1, spent)
            if not isinstance(together, Verdict):
                return dict(zip(samples, together, strict=True))
        results = {}
        for index, sample in samples.items():
            alone = self._attempt(str(index), [sample], ATTEMPTS, spent)
            results[index] = sample.judged(alone) if isinstance(alone, Verdict) else alone[0]
        return results

    def _attempt(
        self, name: str, samples: list[Sample], limit: int, spent: Seconds
    ) -> list[Sample] | Verdict:
        """A mark is stored before each try, so that a worker's successor knows what it died of."""
        folder, mark = self.run.folder, f"{self.scratch}/{len(self.steps)}-{name}"
        failure = Verdict(code="crashed", detail=f"its worker died {limit} times")
        for tries in range(len(folder.find(mark) or b""), limit):
            folder.write(mark, b"." * (tries + 1))
            try:
                results = advance(samples, self.steps, folder, spent)
            except _STOPS:
                raise
            except Exception as error:
                logging.getLogger(__name__).exception("sample %s failed", samples[0].id)
                failure = Verdict(code="error", detail=f"{type(error).__name__}: {error}"[:500])
            else:
                folder.remove(mark)
                return results
        return failure
