"""More pauses than a release has, made by moving their silence about among the user's codes.

A few hours of dialogue hold about a thousand pauses, which a model learns by heart. But they hold thirty
times as many joins between words, and a pause is only silence cut into one of those.
"""

from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from talkover.encode.tensors import Control
from talkover.encode.vocabulary import Vocabulary
from talkover.model.lesson import Frame, Lesson

_JOINS_A_TURN = 8
_TAIL = 4
"""The frames of silence that are laid after the end of a turn."""
_PATIENCE = range(18, 23)
"""The frames from where a user trails off to the end of the words that this takes away."""
_FLUENT = 8
"""The frames without a pause before a user may trail off."""


def splice(lesson: Lesson, share: float, vocabulary: Vocabulary, draws: Random) -> Lesson:
    """The dialogue with copies of its own pauses in about this share of the user's turns.

    As many turns end in such a copy, so that a splice is no sign that the user will go on. And some trail
    off for longer than a pause lasts, so that the model answers in the end even if it took an end for one.
    """
    kinds = lesson.user_frames.ravel()
    edges = np.flatnonzero(np.diff(kinds == Frame.PAUSE, prepend=False, append=False))
    silences = [np.arange(start, end) for start, end in edges.reshape(-1, 2) if end - start >= _TAIL]
    if not silences:
        return lesson
    idle = (lesson.control == Control.LISTEN) & (lesson.action[:, 0] == vocabulary.action_pad)
    frames, chunks = np.arange(len(kinds)), np.arange(len(idle))
    joins, words = np.flatnonzero(kinds == Frame.JOIN), lesson.user_word.copy()

    for end in np.flatnonzero(kinds[:-_TAIL] == Frame.END):
        if draws.random() >= share or lesson.user_activity[end // 2 + 1 : (end + _TAIL + 1) // 2].any():
            continue
        frames[end : end + _TAIL] = draws.choice(silences)[:_TAIL]
        for cut in (join for join in joins if end - join in _PATIENCE):
            lost = slice((cut + 1) // 2, (end + 1) // 2)
            fluent = (kinds[max(0, cut - _FLUENT) : cut] != Frame.PAUSE).all()
            if fluent and idle[lost].all() and lesson.mid_turn[lost][:-1].all():
                frames[cut:end] = np.concatenate(draws.choices(silences, k=int(end - cut)))[: end - cut]
                words[lost], joins = 0, joins[(joins < cut) | (joins > end)]
                break

    for at in joins[::-1]:
        if idle[(chunk := (at - 1) // 2)] and draws.random() < share / _JOINS_A_TURN:
            silence = draws.choice(silences)
            count = len(silence) // 2
            frames = np.insert(frames, at, silence[: 2 * count])
            chunks = np.insert(chunks, chunk, [chunk] * count)
    return _rearranged(replace(lesson, user_word=words), frames, chunks)


def _rearranged(lesson: Lesson, frames: NDArray[np.int_], chunks: NDArray[np.int_]) -> Lesson:
    def by_frame(array: np.ndarray) -> np.ndarray:
        return array.reshape(-1, *array.shape[2:])[frames].reshape(-1, *array.shape[1:])

    longer = Lesson(**{name: array[chunks] for name, array in lesson.arrays().items()})
    return replace(
        longer,
        user_codes=by_frame(lesson.user_codes),
        user_frames=(kinds := by_frame(lesson.user_frames)),
        user_activity=longer.user_activity & (kinds != Frame.PAUSE).any(1),
        user_word=longer.user_word * (np.diff(chunks, prepend=-1) > 0),
    )
