from random import Random

import numpy as np
import pytest
import torch
from builders import build_timeline, segment, vocabulary
from duplex import tiny_lm, tiny_model
from hypothesis import given
from hypothesis import strategies as st

from talkover.encode.labels import LabelConfig, label
from talkover.encode.tensors import Control, Tensors
from talkover.encode.vocabulary import Vocabulary
from talkover.model.lesson import Lesson
from talkover.model.network import HORIZON, DuplexModel, speaking
from talkover.model.reader import Reader
from talkover.records import CHUNK, Timeline
from talkover.train.build import mixed_precision
from talkover.train.config import TrainConfig
from talkover.train.examples import Batch, example, hold, hold_calls, rush_calls, windows
from talkover.train.loss import Losses
from talkover.train.plan import check_backbone

LABELS = label(build_timeline(), vocabulary(), LabelConfig())
CODES = np.random.default_rng(0).integers(0, 2048, (len(LABELS.control), 2, 8), np.int16)
DIALOGUE = Lesson.of(build_timeline(), Tensors(**LABELS.arrays(), user_codes=CODES, assistant_codes=CODES))


def losses_of(model):
    return Losses(model, 3, np.ones(model.vocabulary.text_size, bool))


@given(st.integers())
def test_holding_shows_changes_late_and_still_asks_for_them_on_time(seed):
    script, held = example(DIALOGUE), example(DIALOGUE)
    hold(held, 1, vocabulary(), Random(seed))
    assert torch.equal(speaking(held.control), speaking(script.control))
    late = speaking(held.shown_control) != speaking(script.control)
    assert late[1:][speaking(script.control).diff()].all()
    assert torch.equal(late[:-1], ~held.on_script[1:])
    assert (held.shown_control == Control.INTERRUPT).sum() == 1
    assert (held.shown_anchor[speaking(held.shown_control)] != vocabulary().silence).all()


@given(st.integers())
def test_a_held_call_is_shown_whole_and_late_and_asked_for_from_its_cue(seed):
    script, held, words = example(DIALOGUE), example(DIALOGUE), vocabulary()
    hold_calls(held, 1, words, Random(seed))
    cue, late = (
        (each[:, 0] == words.plan_begin).nonzero().item() for each in (script.action, held.shown_action)
    )
    assert words.actions(held.shown_action.flatten()) == words.actions(script.action.flatten())
    assert late > cue and (held.action[cue : late + 1, 0] == words.plan_begin).all()
    assert held.action_mask[cue:late].sum() == late - cue


@given(st.integers())
def test_a_rushed_call_is_shown_in_a_pause_and_never_asked_for(seed):
    script, rushed = example(DIALOGUE), example(DIALOGUE)
    rush_calls(rushed, DIALOGUE, 1, vocabulary(), Random(seed))
    (at,) = (rushed.shown_action != script.action).any(1).nonzero()[:, 0]
    assert script.mid_turn[at] and rushed.shown_action[at, 0] == vocabulary().plan_begin
    assert torch.equal(rushed.action, script.action) and torch.equal(rushed.control, script.control)


def test_a_turn_counts_down_to_its_end_and_an_interrupted_one_does_not_give_its_stop_away():
    batch = Batch.join([example(DIALOGUE)], torch.device("cpu"))
    left, control = tiny_model().before(batch.shown).left[0].roll(-1), batch.control[0]
    (stop,) = (control == Control.INTERRUPT).nonzero()[:, 0]
    ends = speaking(control)[:-1] & (control[1:] == Control.LISTEN)
    assert ends.any() and not left[:-1][ends].any() and left.max() > HORIZON
    assert left[stop - 1] > 1 and left[stop - 2] == left[stop - 1] + 1 and left[stop] == 0


def test_a_sample_of_the_unused_words_gives_the_whole_vocabularys_loss():
    model, batch = tiny_model(), Batch.join([example(DIALOGUE)], torch.device("cpu"))
    used = np.isin(np.arange(vocabulary().text_size), np.r_[DIALOGUE.anchor, DIALOGUE.action.ravel()])
    sampled = Losses(model, 3, used)
    model.eval()
    estimate, exact = (each(batch)["anchor"].item() for each in (sampled, losses_of(model)))
    assert estimate != exact and estimate == pytest.approx(exact, rel=0.03)


@given(st.integers(32, 200))
def test_windows_fit_and_lose_nothing(window):
    parts = windows([DIALOGUE], window)
    assert max(len(part.control) for part in parts) <= window
    assert np.array_equal(np.concatenate([part.action for part in parts]), DIALOGUE.action)


def test_padding_adds_nothing_to_any_loss():
    short, losses = example(windows([DIALOGUE], 60)[1]), losses_of(tiny_model())
    alone = Batch.join([short], torch.device("cpu"))
    padded = Batch.join([short, example(DIALOGUE)], torch.device("cpu"))
    padded = Batch(**{name: value[:1] for name, value in vars(padded).items()})
    torch.testing.assert_close(losses(padded), losses(alone))


def test_words_added_to_the_tokenizer_are_learnt_and_read_back():
    words = Vocabulary.load(LabelConfig().tokenizer + "+hanzi")
    model = DuplexModel(tiny_lm().requires_grad_(False), words, tiny_model().shape)
    timeline = Timeline(length=12 * CHUNK, segments=(segment("assistant", 0.2, "你 好 吗"),), events=())
    one = example(
        Lesson.of(timeline, Tensors(**label(timeline, words, LabelConfig()).arrays(), user_codes=CODES[:12]))
    )
    batch, optimizer = Batch.join([one], torch.device("cpu")), torch.optim.Adam([model.added_words], 0.1)
    for _ in range(20):
        optimizer.zero_grad()
        losses_of(model)(batch)["anchor"].backward()
        optimizer.step()
    state = model(batch.user_codes, model.before(batch.shown))[1]
    said, reader = model.words(state.hidden[batch.anchor < words.text_size]).argmax(-1), Reader(words)
    assert "".join(reader.read(Control.SPEAK, id, []).text for id in said.tolist()) == "你好吗"
    check_backbone(TrainConfig(), words)


def test_bf16_is_chosen_only_where_it_is_native(monkeypatch):
    for native in (False, True):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda native=native: native)
        assert mixed_precision(TrainConfig(), torch.device("cpu")) == native
        assert not mixed_precision(TrainConfig(precision="fp32"), torch.device("cpu"))
