"""From the network's state to what it does in a chunk. Streaming and scoring share this."""

from collections.abc import Sequence
from math import log

import torch
from torch import Tensor

from talkover.encode.tensors import Control
from talkover.hashing import draws
from talkover.model.config import Decoding
from talkover.model.frames import draw
from talkover.model.network import LENGTHS, TEXT, DuplexModel, Said, State, speaking


def noise_for(decoding: Decoding, *key: object) -> torch.Generator:
    return torch.Generator().manual_seed(draws(decoding.seed, *key).getrandbits(63))


def decide(
    model: DuplexModel, state: State, previous: Said, decoding: Decoding, noise: Sequence[torch.Generator]
) -> Said:
    """One chunk for each of N independent rows, each with its own noise."""
    control = _control(model.control_head(state.summary).softmax(-1), speaking(previous.control), decoding)
    anchor = _anchor(model, state, control, decoding.temperature, noise)
    left = (previous.left - 1).clamp_min(0) * speaking(control)
    for row in (speaking(control) & ~speaking(previous.control)).nonzero()[:, 0].tolist():
        left[row] = LENGTHS[draw(model.length_head(state.summary[row]), decoding.temperature, noise[row])] - 1
    return Said(
        control, anchor, _action(model, state, control, previous.action, decoding.call_threshold), left
    )


def _control(chances: Tensor, was_speaking: Tensor, decoding: Decoding) -> Tensor:
    listen, speak, interrupt, backchannel = chances.unbind(-1)
    start = torch.where(speak + backchannel > decoding.start_threshold, Control.SPEAK, Control.LISTEN)
    stop = torch.where(interrupt > listen, Control.INTERRUPT, Control.LISTEN)
    carry_on = torch.where(backchannel > speak, Control.BACKCHANNEL, Control.SPEAK)
    stopping = listen + interrupt > decoding.stop_threshold
    return torch.where(was_speaking, torch.where(stopping, stop, carry_on), start)


def _anchor(
    model: DuplexModel, state: State, control: Tensor, temperature: float, noise: Sequence[torch.Generator]
) -> Tensor:
    vocabulary = model.vocabulary
    kinds, query = model.anchor(state, control)
    choice = kinds[:, [vocabulary.speech_pad - vocabulary.text_size, TEXT]]
    anchor = torch.where(control == Control.LISTEN, vocabulary.silence, vocabulary.speech_pad)
    rows = [row for row in speaking(control).nonzero()[:, 0].tolist() if draw(choice[row], 1, noise[row])]
    if rows:
        for row, logits in zip(rows, model.words(query[rows]), strict=True):
            anchor[row] = draw(logits, temperature, noise[row])
    return anchor


def _action(model: DuplexModel, state: State, control: Tensor, previous: Tensor, threshold: float) -> Tensor:
    vocabulary = model.vocabulary
    action = torch.full_like(previous, vocabulary.action_pad)
    rows = torch.arange(len(action), device=action.device)
    for slot in range(action.shape[1]):
        context = model.action_contexts(previous[rows], action[rows])[:, slot]
        kinds, query = model.action(state.at(rows), control[rows], torch.full_like(rows, slot), context)
        idle = context[:, -1] == vocabulary.action_pad
        kinds[idle, vocabulary.action_pad - vocabulary.text_size] += log(threshold / (1 - threshold))
        kind = kinds.argmax(-1)
        tokens = kind + vocabulary.text_size
        if (text := kind == TEXT).any():
            tokens[text] = model.words(query[text]).argmax(-1)
        action[rows, slot] = tokens
        if not len(rows := rows[tokens != vocabulary.action_pad]):
            break
    return action
