"""Which dialogues each worker sees at each step, and at what learning rate."""

import math
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import accumulate, chain, islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from talkover.errors import TalkoverError
from talkover.hashing import draws
from talkover.model.lesson import Lesson
from talkover.records import Language, to_seconds
from talkover.release.reader import Release
from talkover.train.examples import windows
from talkover.train.plan import Plan

MAX_WARM_UP = 200
MAX_VALIDATION = 64
"""Dialogues in the validation loss."""


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self._config = config = plan.config
        self._width = config.batch_size * config.workers
        self._phases: list[list[Lesson]] = []
        self.groups: set[str] = set()
        self.languages: Counter[Language] = Counter()
        self.seconds = 0.0
        """Of dialogue, with a release that is in two phases counted once."""
        for index, phase in enumerate(plan.phases):
            release, dialogues = Release(phase.release), []
            share = config.share if phase is plan.phases[-1] else 1
            fresh = all(earlier.release != phase.release for earlier in plan.phases[:index])
            for row in release.rows("train"):
                if draws(config.seed, "share", row.group).random() >= share:
                    continue
                self.seconds += fresh * to_seconds(row.timeline.length)
                self.groups.add(row.group)
                self.languages[row.language] += 1
                dialogues.append(Lesson.of(row.timeline, row.tensors))
            if not dialogues:
                raise TalkoverError(f"train.share: {share} of {release.folder} is no dialogue at all")
            self._phases.append(windows(dialogues, config.window))
        self.vocabulary = release.vocabulary
        held_out = (
            Lesson.of(row.timeline, row.tensors) for row in islice(release.rows("validation"), MAX_VALIDATION)
        )
        self.validation = windows(held_out, config.window)
        lengths = (
            math.ceil(phase.epochs * len(dialogues) / self._width)
            for phase, dialogues in zip(plan.phases, self._phases, strict=True)
        )
        *self._starts, self.steps = accumulate(lengths, initial=0)

    def dialogues(self, step: int, rank: int) -> list[Lesson]:
        phase, seen = self._place(step)
        pool, first = self._phases[phase], seen + rank * self._config.batch_size
        turns = (divmod(number, len(pool)) for number in range(first, first + self._config.batch_size))
        return [pool[_order(self._config.seed, phase, epoch, len(pool))[at]] for epoch, at in turns]

    def others(self, step: int, count: int, chance: Random) -> list[Lesson]:
        """Any dialogues of this step's phase."""
        return chance.choices(self._phases[self._place(step)[0]], k=count)

    def words(self) -> NDArray[np.bool_]:
        """Which text tokens the assistant says or acts with."""
        used = np.zeros(self.vocabulary.size, bool)
        for lesson in chain.from_iterable(self._phases):
            used[lesson.anchor] = used[lesson.action] = True
        return used[: self.vocabulary.text_size]

    def ends_epoch(self, step: int) -> bool:
        phase, seen = self._place(step)
        return seen % len(self._phases[phase]) + self._width >= len(self._phases[phase])

    def rate(self, step: int) -> float:
        """The share of the peak rate: a short warm-up, then a straight line down to nothing."""
        warm_up = min(MAX_WARM_UP, math.ceil(self.steps / 10))
        return min(1, (step + 1) / warm_up) * (1 - step / self.steps)

    def _place(self, step: int) -> tuple[int, int]:
        """The phase, and how many dialogues of it all workers have seen before this step."""
        phase = bisect_right(self._starts, step) - 1
        return phase, (step - self._starts[phase]) * self._width


@lru_cache(2)
def _order(seed: int, phase: int, epoch: int, count: int) -> list[int]:
    return draws(seed, "order", phase, epoch).sample(range(count), count)
