from random import Random

import numpy as np
import torch
from builders import build_timeline, segment, vocabulary
from hypothesis import given
from hypothesis import strategies as st

from talkover.encode.labels import LabelConfig, label
from talkover.encode.tensors import Control, Tensors
from talkover.model.lesson import Frame, Lesson
from talkover.records import CHUNK, Timeline
from talkover.train.drill import Drill
from talkover.train.splicing import splice


def numbered(timeline):
    """Its user codes are the numbers of their frames."""
    labels = label(timeline, vocabulary(), LabelConfig())
    codes = np.arange(2 * len(labels.control), dtype=np.int16).repeat(8).reshape(-1, 2, 8)
    return Lesson.of(timeline, Tensors(**labels.arrays(), user_codes=codes))


DIALOGUE = numbered(build_timeline())
SILENCE = np.flatnonzero(DIALOGUE.user_frames == Frame.PAUSE)


def doings(lesson):
    busy = (lesson.control != Control.LISTEN) | (lesson.action[:, 0] != vocabulary().action_pad)
    return [array[busy].tolist() for array in (lesson.control, lesson.anchor, lesson.action)]


@given(st.integers())
def test_splicing_adds_only_silence_and_leaves_the_assistant_as_it_was(seed):
    spliced = splice(DIALOGUE, 1, vocabulary(), Random(seed))
    frames = spliced.user_codes[..., 0].ravel()
    assert len({len(array) for array in spliced.arrays().values()}) == 1
    assert (np.diff(frames[~np.isin(frames, SILENCE)]) > 0).all()
    assert np.isin(frames, SILENCE).sum() > len(SILENCE)
    assert not spliced.user_activity[np.isin(spliced.user_codes[..., 0], SILENCE).all(1)].any()
    assert doings(spliced) == doings(DIALOGUE)


def test_every_added_chunk_is_one_to_wait_through():
    spliced = [splice(DIALOGUE, 1, vocabulary(), Random(seed)) for seed in range(20)]
    added = [len(each.control) - len(DIALOGUE.control) for each in spliced]
    assert added == [each.mid_turn.sum() - DIALOGUE.mid_turn.sum() for each in spliced] and max(added) > 0


def test_a_long_turn_can_trail_off_and_is_answered_after_more_than_any_pause():
    first, pause = build_timeline().segments[0], build_timeline().events[0]
    turns = first, segment("user", 4, "one two three four five six seven eight nine ten.")
    lesson = numbered(
        Timeline(length=64 * CHUNK, segments=(*turns, segment("assistant", 7.2, "Yes.")), events=(pause,))
    )
    spliced = splice(lesson, 1, vocabulary(), Random(0))
    reply = np.flatnonzero(spliced.control == Control.SPEAK)[0]
    assert not spliced.user_activity[reply - 8 : reply].any()
    assert np.count_nonzero(spliced.user_word) < np.count_nonzero(lesson.user_word)


def test_a_dialogue_without_pauses_gets_none():
    lesson = numbered(build_timeline().replace(events=()))
    assert splice(lesson, 1, vocabulary(), Random(0)) is lesson


@given(st.integers())
def test_a_drill_has_the_users_turns_and_asks_for_a_reply_only_after_one(seed):
    drill = Drill.of([DIALOGUE], Random(seed), torch.device("cpu"))
    shift = 2 * np.flatnonzero(DIALOGUE.mid_turn)[0] - drill.codes[0, 0, 0].item()
    chunks, reply = (drill.codes[:, 0, 0].numpy() + shift) // 2, drill.reply.bool().numpy()
    assert abs(shift) <= 1 and set(np.flatnonzero(DIALOGUE.mid_turn)) < set(chunks)
    assert len(chunks) < len(DIALOGUE.control)
    assert reply.any() and not DIALOGUE.mid_turn[chunks[reply]].any()
    assert (DIALOGUE.control[chunks[reply]] == Control.SPEAK).all()
