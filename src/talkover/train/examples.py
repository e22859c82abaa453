"""From a release's tensors to training batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from talkover.encode.tensors import Control
from talkover.encode.vocabulary import Vocabulary
from talkover.model.lesson import Lesson
from talkover.model.network import Said, speaking

MAX_HOLD = 8
"""The most chunks by which a start or a stop is shown late."""
LONG_HOLD = 18
"""Half of the late starts may be later than any pause is long, so that such a silence always ends a turn."""
MAX_CALL_HOLD = 3
"""The most for a call."""


@dataclass
class Batch:
    """Each field is [B, T, ...], or [T, ...] before examples are joined."""

    user_codes: Tensor
    user_activity: Tensor
    user_word: Tensor
    next_call: Tensor
    mid_turn: Tensor
    left: Tensor
    control: Tensor
    anchor: Tensor
    action: Tensor
    assistant_codes: Tensor
    shown_control: Tensor
    """What the model is told that it did, which is not always what it should have done."""
    shown_anchor: Tensor
    shown_action: Tensor
    real: Tensor
    """False in padding."""
    on_script: Tensor
    """False where the model has been told that it is late, so that the script's words do not follow."""
    action_mask: Tensor
    audio_mask: Tensor

    @property
    def shown(self) -> Said:
        return Said(self.shown_control, self.shown_anchor, self.shown_action, self.left)

    @classmethod
    def join(cls, examples: Sequence[Batch], device: torch.device) -> Batch:
        columns = ([getattr(example, field.name) for example in examples] for field in fields(cls))
        return cls(*(pad_sequence(column, batch_first=True).to(device) for column in columns))


def windows(dialogues: Iterable[Lesson], window: int) -> list[Lesson]:
    """The dialogues, with each one that is longer than the window cut into equal parts that fit."""
    parts = []
    for dialogue in dialogues:
        count = -(-len(dialogue.control) // window)
        pieces = {name: np.array_split(array, count) for name, array in dialogue.arrays().items()}
        parts += [Lesson(**{name: cut[i] for name, cut in pieces.items()}) for i in range(count)]
    return parts


def example(lesson: Lesson, window: int | None = None) -> Batch:
    given = {name: torch.tensor(array[:window]) for name, array in lesson.arrays().items()}
    given = {name: value if value.dtype == torch.bool else value.long() for name, value in given.items()}
    return Batch(
        user_codes=given["user_codes"],
        user_activity=given["user_activity"],
        user_word=given["user_word"],
        next_call=given["next_call"],
        mid_turn=given["mid_turn"],
        left=given["left"],
        control=given["control"],
        anchor=given["anchor"],
        action=given["action"],
        assistant_codes=given.get("assistant_codes", torch.zeros_like(given["user_codes"])),
        shown_control=given["control"].clone(),
        shown_anchor=given["anchor"].clone(),
        shown_action=given["action"].clone(),
        real=torch.ones_like(given["user_activity"]),
        on_script=torch.ones_like(given["user_activity"]),
        action_mask=given["action_mask"],
        audio_mask=given["audio_mask"] & ("assistant_codes" in given),
    )


def hold(one: Batch, share: float, vocabulary: Vocabulary, draws: Random) -> None:
    """Show some starts and stops late, while the target goes on asking for them.

    Fed only the script, a model is right nearly always by repeating its last control, and never sees
    what follows a missed cue. In closed loop it would then wait, or talk, for ever.
    """
    voiced = speaking(one.control)
    changes = (voiced.diff().nonzero()[:, 0] + 1).tolist()
    for change, following in zip(changes, [*changes[1:], len(voiced)], strict=False):
        if draws.random() >= share:
            continue
        most = draws.choice([MAX_HOLD, LONG_HOLD]) if voiced[change] else MAX_HOLD
        length = min(draws.randint(1, most), following - change - 1, change)
        shown, asked = slice(change, change + length), slice(change + 1, change + length + 1)
        one.on_script[asked] = False
        one.shown_control[shown] = Control.LISTEN if voiced[change] else Control.SPEAK
        one.shown_anchor[shown] = vocabulary.silence if voiced[change] else vocabulary.speech_pad
        if one.control[change] == Control.INTERRUPT:
            # It has more words to say, so that running out of them is not what tells it to stop.
            earlier = one.anchor[change - length : change]
            one.shown_anchor[shown] = earlier.where(earlier != vocabulary.silence, vocabulary.speech_pad)
            one.shown_control[change + length] = Control.INTERRUPT
        one.control[asked] = one.control[change].item()


def hold_calls(one: Batch, share: float, vocabulary: Vocabulary, draws: Random) -> None:
    """Make some calls late, while each chunk of the wait asks for their first token.

    A script calls in the very chunk in which the request ends, which the model can seldom know until it
    has heard the silence after it.
    """
    busy = functional.pad((one.action != vocabulary.action_pad).any(1).int(), (1, 1))
    edges = busy.diff().nonzero()[:, 0].tolist()
    for start, end, following in zip(edges[::2], edges[1::2], [*edges[2::2], len(one.action)], strict=False):
        tokens, mask = one.action[start:end].clone(), one.action_mask[start:end].clone()
        opens = tokens[0, 0] in (vocabulary.plan_begin, vocabulary.call_begin)
        labelled = ((tokens == vocabulary.interrupt) | (tokens == vocabulary.backchannel)).any()
        length = min(draws.randint(1, MAX_CALL_HOLD), following - end - 1)
        if not opens or labelled or length < 1 or draws.random() >= share:
            continue
        wait, late = slice(start, start + length), slice(start + length, end + length)
        one.shown_action[wait] = one.action[wait] = vocabulary.action_pad
        one.action[wait, 0], one.action_mask[wait, 1:] = tokens[0, 0], False
        one.shown_action[late] = one.action[late] = tokens
        one.action_mask[late] = mask


def rush_calls(one: Batch, other: Lesson, share: float, vocabulary: Vocabulary, draws: Random) -> None:
    """Show another dialogue's calls where the user has only paused, while the target goes on listening.

    A script never calls before the request is over. A model that has seen nothing else takes its own
    call for proof that the user has finished, and so makes one mistake into two.
    """
    calls = other.action[np.isin(other.action[:, 0], (vocabulary.plan_begin, vocabulary.call_begin))]
    silent = (one.mid_turn & ~one.user_activity).int()
    for first in (silent.diff() > 0).nonzero()[:, 0].tolist():
        near = one.shown_action[first : first + 3]
        if len(calls) and draws.random() < share and (near == vocabulary.action_pad).all():
            at = first + draws.randint(0, 1)
            one.shown_action[at] = torch.tensor(draws.choice(calls))
            one.action_mask[at + 1 : at + 2] = False


def drop_text(one: Batch, share: float, vocabulary: Vocabulary) -> None:
    words = one.shown_anchor < vocabulary.text_size
    one.shown_anchor[words & (torch.rand(len(words)) < share)] = vocabulary.speech_pad
