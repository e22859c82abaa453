"""What a job tells the world as it runs: a bar or log lines on stderr, its log, and `talkover status`."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from talkover.engine.worker import Outcome
from talkover.store.ledger import Tally
from talkover.store.run import Run, Running

_EVERY = 5.0  # seconds between reports of progress
_LOG_LINES = 500  # a file, since object stores cannot append


class Reporter:
    def __init__(self, run: Run, job_id: str, inputs: int) -> None:
        self.run, self.job_id, self.inputs = run, job_id, inputs
        self._console = Console(stderr=True)
        self._lines: list[str] = []
        self._part = 0

    def log(self, event: str, **fields: object) -> None:
        """One JSON line in the run's log, and one line on stderr unless a person is watching the bar."""
        self._show(event, fields)
        if len(self._lines) == _LOG_LINES:
            self._lines, self._part = [], self._part + 1
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self._lines.append(json.dumps({"time": now, "event": event, **fields}, ensure_ascii=False) + "\n")
        self.run.folder.write(f"logs/{self.job_id}-{self._part}.jsonl", "".join(self._lines).encode())

    def _show(self, event: str, fields: dict[str, object]) -> None:
        if not self._console.is_terminal:
            pairs = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
            self._console.out(f"{datetime.now(UTC):%H:%M:%S}", event, *pairs, highlight=False)

    def watch(self, outcomes: Iterable[Outcome], stages: str, workers: int | None) -> Iterator[Outcome]:
        tally, started = Tally(inputs=self.inputs), time.monotonic()
        reported, work = started, Counter[str]()
        self.run.report(Running(stages=stages, done=0, updated=time.time(), tally=tally))
        self.log("pass_started", stages=stages)
        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
        with Progress(stages, *columns, console=self._console, disable=not self._console.is_terminal) as bar:
            task = bar.add_task(stages, total=self.inputs)
            for done, outcome in enumerate(outcomes, 1):
                yield outcome
                bar.advance(task)
                work.update(outcome.seconds)
                if outcome.entry:
                    tally = tally.counting(outcome.entry)
                if time.monotonic() - reported > _EVERY:
                    reported = time.monotonic()
                    self.run.report(Running(stages=stages, done=done, updated=time.time(), tally=tally))
                    self._show("progress", {"stages": stages, "done": done, "of": self.inputs})
        busy = {stage: round(seconds, 3) for stage, seconds in work.items() if seconds >= 0.0005}
        took = round(time.monotonic() - started, 1)
        self.log("pass_finished", stages=stages, seconds=took, workers=workers, work=busy)
