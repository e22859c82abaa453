"""The loss of each channel."""

from math import log

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from talkover.encode.tensors import Control
from talkover.model.network import FORECAST, LENGTHS, TEXT, DuplexModel, Said, State, speaking
from talkover.train.drill import Drill
from talkover.train.examples import Batch

_SAMPLED = 2048
_NAMING = 10.0
"""How much more the first tokens of a call count than its others."""
_DRILLED_WORDS = 3.0
"""How much more the user's words count in a drill, where there are many more of them."""


class Losses(nn.Module):
    """A module, so that DistributedDataParallel sees every use of the weights inside one call."""

    def __init__(self, model: DuplexModel, transition_weight: float, used: NDArray[np.bool_]) -> None:
        """`used` marks the words that are a target anywhere in training."""
        super().__init__()
        self.used = torch.tensor(used, device=model.device)
        self.model, self.transition_weight = model, transition_weight

    def forward(self, batch: Batch, drill: Drill | None = None) -> dict[str, Tensor]:
        """Named as in `LossWeights`. `audio` is left out if the batch has none."""
        previous = self.model.before(batch.shown)
        heard, state = self.model(batch.user_codes, previous)
        guess = self.model.look_ahead_head(state.summary[:, :-1])
        ahead = batch.next_call > 0
        losses = {
            "control": self._control(batch, state, previous),
            "anchor": self._anchor(batch, state),
            "action": self._action(batch, state, previous),
            "activity": self._activity(batch, state),
            "length": self._length(batch, state, previous),
            "user_words": self._user_words(batch, state),
            "intent": _classes(self.model.intent_head(state.summary[ahead]), batch.next_call[ahead]),
            "look_ahead": (guess - heard[:, 1:].detach())[batch.real[:, 1:]].square().mean(),
        }
        if self.model.shape.voiced and (voiced := batch.audio_mask & batch.on_script).any():
            losses["audio"] = self._audio(batch, state, previous, voiced)
        if drill and len(drill.codes):
            losses |= {name: losses[name] + loss for name, loss in self._drill(drill).items()}
        return losses

    def _drill(self, drill: Drill) -> dict[str, Tensor]:
        model, ends = self.model, drill.word > 0
        summary = model.unaided(drill.codes)
        control = functional.cross_entropy(model.control_head(summary), drill.reply, reduction="none")
        return {
            "control": _mean(control, torch.where(drill.silent > 0, self.transition_weight, 1.0)),
            "user_words": _DRILLED_WORDS * _classes(model.word_head(summary[ends]), drill.word[ends]),
        }

    def _control(self, batch: Batch, state: State, previous: Said) -> Tensor:
        # Carrying on through the user's speech counts as much as stopping for it, or any sound would stop
        # the model, and waiting through a pause as much as starting, or any silence would start it. The
        # plain end of a turn gets no help, which would only make it break off early.
        overlap = batch.user_activity | (batch.control == Control.INTERRUPT)
        silence = speaking(batch.control) | (batch.mid_turn & ~batch.user_activity)
        weights = torch.where(
            torch.where(speaking(previous.control), overlap, silence), self.transition_weight, 1.0
        )
        weights = weights * batch.real
        logits = self.model.control_head(state.summary)
        return _mean(functional.cross_entropy(logits.mT, batch.control, reduction="none"), weights)

    def _action(self, batch: Batch, state: State, previous: Said) -> Tensor:
        pad = self.model.vocabulary.action_pad
        # A late stop is not labelled in the action channel, but what is called does not depend on it.
        mask = batch.action_mask & (batch.on_script | (batch.control != Control.INTERRUPT))[..., None]
        row, chunk, slot = mask.nonzero(as_tuple=True)
        context, target = self.model.action_contexts(previous.action, batch.action)[mask], batch.action[mask]
        kinds, query = self.model.action(state.at((row, chunk)), batch.control[row, chunk], slot, context)
        opens = (target != pad) & (context[:, -1] == pad)
        # A function's name is a token or two among dozens of arguments, and the part that matters most.
        naming = (context == self.model.vocabulary.call_begin).any(-1)
        kind, word, text = self._tokens(kinds, query, target)
        opening = _mean(kind, torch.where(opens, self.transition_weight, 1.0))
        return opening + _mean(word, torch.where(naming[text], _NAMING, 1.0))

    def _anchor(self, batch: Batch, state: State) -> Tensor:
        scripted = batch.real & batch.on_script
        kinds, query = self.model.anchor(state.at(scripted), batch.control[scripted])
        kind, word, _ = self._tokens(kinds, query, batch.anchor[scripted])
        return (kind.sum() + word.sum()) / len(kind)

    def _tokens(self, kinds: Tensor, query: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The loss on each token's kind, that on each text token, and which those are."""
        marker = target - self.model.vocabulary.text_size
        text = marker < 0
        kind = functional.cross_entropy(kinds, marker.where(~text, TEXT), reduction="none")
        return kind, self._words(query[text], target[text]), text

    def _words(self, query: Tensor, target: Tensor) -> Tensor:
        """Little data uses few of a vocabulary's words. In training, a sample stands for all the others."""
        others = (~self.used).nonzero()[:, 0]
        if not self.training or len(others) <= _SAMPLED:
            return functional.cross_entropy(self.model.words(query), target, reduction="none")
        chosen = self.used.index_fill(0, others[torch.randperm(len(others))[:_SAMPLED]], True).nonzero()[:, 0]
        logits = self.model.some_words(query, chosen).float() + ~self.used[chosen] * log(
            len(others) / _SAMPLED
        )
        return functional.cross_entropy(logits, torch.searchsorted(chosen, target), reduction="none")

    def _length(self, batch: Batch, state: State, previous: Said) -> Tensor:
        starts = speaking(batch.control) & ~speaking(previous.control)
        nearest = (batch.left[starts, None] + 1 - LENGTHS.to(starts.device)).abs().argmin(-1)
        return _classes(self.model.length_head(state.summary[starts]), nearest)

    def _user_words(self, batch: Batch, state: State) -> Tensor:
        loss = functional.cross_entropy(
            state.user_words[batch.real], batch.user_word[batch.real], reduction="sum"
        )
        return loss / batch.user_word.count_nonzero().clamp_min(1)

    def _activity(self, batch: Batch, state: State) -> Tensor:
        def ahead(flags: Tensor) -> Tensor:
            return functional.pad(flags.float(), (0, FORECAST - 1)).unfold(1, FORECAST, 1)

        logits, target = self.model.activity_head(state.summary), ahead(batch.user_activity)
        loss = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
        return _mean(loss, ahead(batch.real))

    def _audio(self, batch: Batch, state: State, previous: Said, voiced: Tensor) -> Tensor:
        model, codes = self.model, batch.assistant_codes
        before = codes.roll(1, 1) * speaking(previous.control)[..., None, None]
        context = model.audio_state(state.at(voiced), batch.anchor[voiced])
        logits = model.audio_head(model.books, context, before[voiced], codes[voiced])
        return functional.cross_entropy(logits.flatten(0, 2), codes[voiced].flatten())


def _classes(logits: Tensor, target: Tensor) -> Tensor:
    return _mean(functional.cross_entropy(logits, target, reduction="none"), torch.ones_like(target))


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    """Zero if there are none."""
    return (values * weights).sum() / weights.sum().clamp_min(1)
