"""Scores any system's transcripts, laid out as in Full-Duplex-Bench, by that benchmark's definitions."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.evaluate.metrics import Estimate
from talkover.records import Record
from talkover.text_files import read_text

TRANSCRIPT = "output.json"
TASKS: dict[str, tuple[str, int | None]] = {
    "pause.json": ("pause handling", None),
    "turn_taking.json": ("smooth turn-taking", 0),
    "interrupt.json": ("user interruption", 1),
}
"""The annotation that marks each task, and which of its timestamps is the end of the user's speech."""
TAKEOVER_SECONDS, TAKEOVER_WORDS = 1, 4
"""Speech that reaches either takes the turn. Anything less is a backchannel."""


class _Word(BaseModel):
    timestamp: tuple[FiniteFloat, FiniteFloat | None]


class _Transcript(BaseModel):
    chunks: list[_Word]


class _Annotation(BaseModel):
    timestamp: tuple[FiniteFloat, FiniteFloat]


_TRANSCRIPT = TypeAdapter(_Transcript)
_ANNOTATIONS: TypeAdapter[list[_Annotation]] = TypeAdapter(Annotated[list[_Annotation], Field(min_length=1)])


class TaskScore(Record):
    takeover: Estimate
    latency: Estimate | None
    """In seconds, over takeovers. An early start counts as 0."""


class BenchReport(Record):
    format: int = 1
    tasks: dict[str, TaskScore]

    def summary(self) -> str:
        return "\n".join(
            f"{name}: takeover rate {task.takeover.text('.2f')} of {task.takeover.count}"
            + (f", latency {task.latency.text('.2f', ' s')}" if task.latency else "")
            for name, task in self.tasks.items()
        )


def annotations(folder: Path) -> list[Path]:
    """One for each example in or below the folder."""
    return [path for name in TASKS for path in sorted(folder.rglob(name))]


def score_folder(folder: Path) -> BenchReport:
    takeovers, latencies = defaultdict(list), defaultdict(list)
    if not (found := annotations(folder)):
        raise TalkoverError(f"{folder}: no Full-Duplex-Bench example, as there is no {' or '.join(TASKS)}")
    for path in found:
        task, cue = TASKS[path.name]
        times = [word.timestamp for word in _read(path.with_name(TRANSCRIPT), _TRANSCRIPT).chunks]
        # A recogniser leaves the end of a word open when the audio stops in it.
        seconds = (times[-1][1] or times[-1][0]) - times[0][0] if times else 0
        takeovers[task].append(took := seconds >= TAKEOVER_SECONDS or len(times) >= TAKEOVER_WORDS)
        if took and cue is not None:
            latencies[task].append(max(0.0, times[0][0] - _read(path, _ANNOTATIONS)[0].timestamp[cue]))
    return BenchReport(
        tasks={
            task: TaskScore(
                takeover=Estimate.rate(flags),
                latency=Estimate.mean(latencies[task]) if latencies[task] else None,
            )
            for task, flags in takeovers.items()
        }
    )


def _read[T](path: Path, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_json(read_text(path))
    except ValidationError as error:
        raise explain(error, path) from None
