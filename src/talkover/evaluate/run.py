"""One evaluation, from a checkpoint and a release to a report."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import TypeAdapter
from rich.console import Console
from rich.progress import track

from talkover.encode.vocabulary import Vocabulary
from talkover.evaluate.cases import Case, cases_in
from talkover.evaluate.config import EvaluateConfig
from talkover.evaluate.metrics import SystemScore
from talkover.evaluate.report import Report
from talkover.evaluate.scoring import Outcome, score
from talkover.hashing import digest
from talkover.model.checkpoint import TOKENIZER, Card
from talkover.model.lesson import Lesson
from talkover.model.reader import Step
from talkover.records import SPLITS, Split
from talkover.release.columns import Row
from talkover.release.reader import Release
from talkover.store.folder import Folder

if TYPE_CHECKING:
    from talkover.evaluate.baselines import Baseline
    from talkover.model.network import DuplexModel

VERSION = 3
"""Raised when a change in the code changes the figures."""
_SPLITS: dict[str, tuple[Split, ...]] = {"held-out": SPLITS[1:], "all": SPLITS} | {s: (s,) for s in SPLITS}
_STEPS = TypeAdapter(list[list[Step]])


class Cases:
    """At most `limit` cases a scenario, from some splits of a release, leaving out some groups."""

    def __init__(
        self, release: Release, splits: Collection[Split], seen: Collection[str], limit: int
    ) -> None:
        self._release, self._splits = release, splits
        self.groups: set[str] = set()
        self.used: dict[Split, None] = {}
        by_scenario = defaultdict(list)
        for row in (row for split in splits for row in release.rows(split) if row.group not in seen):
            self.groups.add(row.group)
            self.used[row.split] = None
            for case in cases_in(row.id, row.timeline, row.tensors.control.tolist()):
                by_scenario[case.scenario].append(case)
        self.by_sample: dict[str, list[Case]] = defaultdict(list)
        for cases in by_scenario.values():
            for case in sorted(cases, key=lambda case: digest(case.sample, case.start))[:limit]:
                self.by_sample[case.sample].append(case)

    def rows(self, doing: str, audio: bool = False) -> Iterable[tuple[Row, list[Case]]]:
        rows = (row for split in self._splits for row in self._release.rows(split, audio=audio))
        found = ((row, self.by_sample[row.id]) for row in rows if row.id in self.by_sample)
        return track(found, doing, len(self.by_sample), console=Console(stderr=True))


class Evaluation:
    def __init__(self, checkpoint: str, data: str, out: str, config: EvaluateConfig) -> None:
        self.checkpoint, self.out, self.config = Folder(checkpoint), Folder(out), config
        self.card, self.release = Card.read(self.checkpoint), Release(data)
        self.fingerprint = digest(VERSION, self.card.fingerprint, self.release.manifest.shards, config)

    def report(self) -> Report:
        if finished := Report.find(self.out, self.fingerprint):
            return finished
        config = self.config
        self.card.shape.check(self.release, Vocabulary(self.checkpoint.read(TOKENIZER).decode()))
        seen = set(self.card.groups)
        if config.baselines:
            tuning = Cases(Release(self.card.release), _SPLITS["validation"], seen, config.max_cases)
            seen |= tuning.groups
        cases = Cases(self.release, _SPLITS[config.split], seen, config.max_cases)
        # The baselines go first, so that what is wrong with them shows before the long work.
        baselines = self._baselines(tuning, cases) if config.baselines else []
        outcomes = list(self._outcomes(cases))
        thresholds = config.decoding.model_dump(include={"start_threshold", "stop_threshold"})
        report = Report(
            fingerprint=self.fingerprint,
            checkpoint=self.checkpoint.url,
            data=self.release.url,
            splits=tuple(cases.used or _SPLITS[config.split]),
            dialogues=len(cases.by_sample),
            training_seconds=self.card.seconds,
            training_steps=self.card.steps,
            systems=(
                SystemScore.of("model", thresholds, outcomes),
                *(system for baseline in baselines for system in baseline.scores(outcomes)),
            ),
        )
        report.write(self.out, outcomes)
        self.out.remove("partial")
        return report

    @cached_property
    def _model(self) -> DuplexModel:
        from talkover.model import weights

        return weights.load(self.checkpoint, self.config.decoding)

    def _baselines(self, tuning: Cases, cases: Cases) -> list[Baseline]:
        from talkover.evaluate.baselines import Baseline
        from talkover.evaluate.detectors import Detectors

        detectors = Detectors(smart_turn="smart-turn" in self.config.baselines)
        validation, test = (
            [
                heard
                for row, own in each.rows(doing, audio=True)
                for heard in detectors.hear(row.user_audio, own)
            ]
            for each, doing in ((tuning, "Tuning the baselines"), (cases, "Running the baselines"))
        )
        return [Baseline(name, validation, test) for name in self.config.baselines]

    def _outcomes(self, cases: Cases) -> Iterator[Outcome]:
        from talkover.evaluate.closed_loop import run_cases

        for row, own in cases.rows("Scoring the model"):
            name = f"partial/{digest(self.fingerprint, row.id)}.json"
            if not self.out.exists(name):
                steps = run_cases(
                    self._model, Lesson.of(row.timeline, row.tensors), own, self.config.decoding
                )
                self.out.write(name, _STEPS.dump_json(steps))
            yield from map(score, own, _STEPS.validate_json(self.out.read(name)), strict=True)
