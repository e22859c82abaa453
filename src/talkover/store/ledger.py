"""The ledger: one short row for each input of a job, saying how it ended."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import IO, TYPE_CHECKING

from pydantic import Field

from talkover.records import Blob, EventKind, Language, Record, Sample, Split, Status, to_seconds

if TYPE_CHECKING:
    import pyarrow as pa

ROWS_PER_GROUP = 4096


class Entry(Record):
    id: str
    group: str
    split: Split
    language: Language
    source: str
    status: Status
    reasons: tuple[str, ...]
    """Verdict codes, the deciding one first."""
    events: tuple[EventKind, ...]
    """The kind of every event, in order."""
    length: int
    """Of the timeline; 0 if the sample never reached one."""
    content: str
    """`Sample.content`."""
    key: Blob
    """The whole sample, for `Run.sample`."""
    review: str = ""
    """What reviewers changed, in a few words. Only entries that have been through review have it."""

    @classmethod
    def of(cls, sample: Sample, key: Blob) -> Entry:
        verdicts = sorted(sample.verdicts, key=lambda verdict: verdict.status != "rejected")
        return cls(
            id=sample.id,
            group=sample.group,
            split=sample.split,
            language=sample.language,
            source=sample.source,
            status=sample.status,
            reasons=tuple(dict.fromkeys(verdict.code for verdict in verdicts)),
            events=tuple(event.kind for event in sample.timeline.events) if sample.timeline else (),
            length=sample.timeline.length if sample.timeline else 0,
            content=sample.content,
            key=key,
        )


class Tally(Record):
    """Yield so far. Each flagged or rejected sample counts under its deciding reason."""

    inputs: int = 0
    accepted: int = 0
    flagged: int = 0
    rejected: int = 0
    accepted_samples: int = 0
    """Of audio, at 24 kHz."""
    flagged_by: dict[str, int] = Field(default_factory=dict)
    rejected_by: dict[str, int] = Field(default_factory=dict)
    events: dict[str, int] = Field(default_factory=dict)
    """In accepted samples."""

    @property
    def accepted_hours(self) -> float:
        return to_seconds(self.accepted_samples) / 3600

    def counting(self, entry: Entry) -> Tally:
        if entry.status == "accepted":
            more = {
                "accepted_samples": self.accepted_samples + entry.length,
                "events": _plus(self.events, entry.events),
            }
        else:
            field = f"{entry.status}_by"
            more = {field: _plus(getattr(self, field), entry.reasons[:1])}
        return self.replace(**{entry.status: getattr(self, entry.status) + 1}, **more)


def _plus(counts: dict[str, int], names: Iterable[str]) -> dict[str, int]:
    counts = dict(counts)
    for name in names:
        counts[name] = counts.get(name, 0) + 1
    return counts


def _schema() -> pa.Schema:
    import pyarrow as pa

    types = {"reasons": pa.list_(pa.string()), "events": pa.list_(pa.string()), "length": pa.int64()}
    return pa.schema([(name, types.get(name, pa.string())) for name in Entry.model_fields])


def write_ledger(file: IO[bytes], entries: Iterable[Entry]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = (entry.model_dump() for entry in entries)
    with pq.ParquetWriter(file, _schema()) as writer:
        for group in batched(rows, ROWS_PER_GROUP, strict=False):
            writer.write_table(pa.Table.from_pylist(group, writer.schema))


def read_ledger(file: IO[bytes]) -> Iterator[Entry]:
    import pyarrow.parquet as pq

    for batch in pq.ParquetFile(file).iter_batches(ROWS_PER_GROUP):
        yield from map(Entry.model_validate, batch.to_pylist())
