"""A dialogue as the model is shown it: a release's tensors, and some more from its timeline."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from talkover.encode.tensors import Tensors
from talkover.records import CHUNK, Timeline, to_samples
from talkover.speak.estimate import estimate

WORD_CLASSES = 2048
_FRAME = CHUNK // 2
_CALL_CHUNKS = 6
"""A function's name is out within about this long of its cue."""
_UNRECORDED = to_samples(2)
"""How much more a speaker is taken to have meant to say, where a recording cannot tell."""


class Frame(IntEnum):
    """What an 80 ms frame is to the user's turns."""

    OTHER = 0
    JOIN = 1
    """It starts between two words of a phrase."""
    END = 2
    """It starts as a turn ends."""
    PAUSE = 3
    """It lies inside a pause."""


@dataclass(frozen=True, kw_only=True)
class Lesson(Tensors):
    left: NDArray[np.int32]
    """[T]: the chunks for which the assistant means to go on after this one. An interrupted turn counts
    down to the end that it would have had, so the stop is not given away."""
    user_word: NDArray[np.int32]
    """[T]: a hash of the user's word that ends in this chunk, or 0."""
    mid_turn: NDArray[np.bool_]
    """[T]: the user has begun a turn and will say more of it after this chunk."""
    user_frames: NDArray[np.int8]
    """[T, 2] of `Frame`."""
    next_call: NDArray[np.int32]
    """[T]: a hash of the function that is being called or is called next, or 0."""

    @classmethod
    def of(cls, timeline: Timeline, tensors: Tensors) -> Self:
        chunks = np.arange(len(tensors.control), dtype=np.int32)
        left, user_word, next_call = np.zeros((3, len(chunks)), np.int32)
        mid_turn = np.zeros(len(chunks), bool)
        cut = {e.target for e in timeline.events if (e.kind, e.speaker) == ("interruption", "user")}
        for index, segment in enumerate(timeline.segments):
            if segment.speaker == "assistant":
                unsaid = estimate(segment.hidden).length if segment.hidden else _UNRECORDED * (index in cut)
                first, last = segment.start // CHUNK, (segment.end + unsaid - 1) // CHUNK
                left[first:] = (last - chunks[first:]).clip(0)
            elif segment.speaker == "user":
                mid_turn[segment.start // CHUNK : (segment.end - 1) // CHUNK] = segment.kind == "turn"
                for word in sorted(segment.words, key=lambda word: len(word.text)):
                    user_word[max(0, _frame(word.end) - 1) // 2] = _class(word.text.lower())
        for event in reversed(timeline.events):
            if event.call:
                next_call[: event.start // CHUNK + _CALL_CHUNKS] = _class(event.call.name)
        return cls(
            **tensors.arrays(),
            left=left,
            user_word=user_word,
            mid_turn=mid_turn,
            user_frames=_user_frames(timeline, len(chunks)),
            next_call=next_call,
        )


def _user_frames(timeline: Timeline, chunks: int) -> NDArray[np.int8]:
    kinds = np.zeros(2 * chunks + 1, np.int8)
    for turn in (s for s in timeline.segments if (s.speaker, s.kind) == ("user", "turn")):
        kinds[[_frame(word.end) for word in turn.words[:-1] if not word.after]] = Frame.JOIN
        kinds[_frame(turn.end)] = Frame.END
    for pause in (e for e in timeline.events if (e.speaker, e.kind) == ("user", "pause")):
        kinds[_frame(pause.start)] = Frame.OTHER
        kinds[_frame(pause.start) + 1 : pause.end // _FRAME] = Frame.PAUSE
    kinds[0] = Frame.OTHER
    return kinds[:-1].reshape(-1, 2)


def _frame(time: int) -> int:
    """The frame that starts nearest to it."""
    return round(time / _FRAME)


def _class(name: str) -> int:
    return 1 + crc32(name.encode()) % (WORD_CLASSES - 1)
