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
_TEMPO = 0.2
"""A dialogue is played up to this much faster or slower, since no two speakers keep the same time."""


class Drill(NamedTuple):
    """Users' turns from some dialogues, end to end."""

    codes: Tensor
    word: Tensor
    reply: Tensor
    """Whether the assistant should be speaking."""
    silent: Tensor

    @classmethod
    def of(cls, lessons: Sequence[Lesson], draws: Random, device: torch.device) -> Self:
        turns = [_turns(lesson, draws) for lesson in lessons]
        columns = (np.concatenate(column) for column in zip(*turns, strict=True))
        return cls(*(torch.tensor(column, dtype=torch.long, device=device) for column in columns))


def _turns(lesson: Lesson, draws: Random) -> list[np.ndarray]:
    """Frames are dropped or repeated. Each new chunk has the labels of the old one that ends nearest."""
    count, tempo = len(lesson.control), 1 + draws.uniform(-_TEMPO, _TEMPO)
    times = np.arange(2 * draws.random(), 2 * count, tempo)
    frames = times[: len(times) // 2 * 2].astype(int).reshape(-1, 2)
    chunks = (times[1::2] / 2 - 0.25).astype(int)
    codes = lesson.user_codes.reshape(2 * count, -1)[frames]
    word, ends = np.zeros(len(chunks) + 1, np.int32), np.flatnonzero(lesson.user_word)
    word[np.searchsorted(chunks, ends)] = lesson.user_word[ends]
    kept = (np.convolve(lesson.mid_turn, np.ones(_AFTER + 2)) > 0)[chunks]
    reply = speaking(torch.tensor(lesson.control)).numpy() & ~lesson.mid_turn
    return [array[kept] for array in (codes, word[:-1], reply[chunks], ~lesson.user_activity[chunks])]
