"""Practice for the ear alone. Without the backbone a chunk costs a twentieth as much, and without the
rest of its dialogue a turn cannot be recognised by anything but its sound."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from talkover.model.lesson import Lesson
from talkover.model.network import speaking

_AFTER = 4
"""The chunks kept after a turn's last, in which the reply usually starts."""
_SHIFTS = (-1, 0, 0, 1)
"""Frames by which the sound is moved, so that each is heard in both halves of a chunk."""


class Drill(NamedTuple):
    """Users' turns from some dialogues, end to end."""

    codes: Tensor
    word: Tensor
    reply: Tensor
    """Whether the assistant should be speaking."""
    silent: Tensor

    @classmethod
    def of(cls, lessons: Sequence[Lesson], draws: Random, device: torch.device) -> Self:
        turns = [_turns(lesson, draws.choice(_SHIFTS)) for lesson in lessons]
        columns = (np.concatenate(column) for column in zip(*turns, strict=True))
        return cls(*(torch.tensor(column, dtype=torch.long, device=device) for column in columns))


def _turns(lesson: Lesson, shift: int) -> list[np.ndarray]:
    kept = np.convolve(lesson.mid_turn, np.ones(_AFTER + 2))[: len(lesson.mid_turn)] > 0
    reply = speaking(torch.tensor(lesson.control)).numpy() & ~lesson.mid_turn
    codes = np.roll(lesson.user_codes, shift * lesson.user_codes.shape[-1])
    return [array[kept] for array in (codes, lesson.user_word, reply, ~lesson.user_activity)]
