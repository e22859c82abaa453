"""The duplex network: one backbone position a chunk, and a small head for each output.

Position c takes in the user's chunk c and what the model itself did in chunk c - 1, and gives the
control, anchor, audio and action of chunk c.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from talkover.encode.tensors import Control
from talkover.encode.vocabulary import MARKERS, Vocabulary
from talkover.model.checkpoint import Shape
from talkover.model.frames import WIDTH, AudioHead, Codebooks, Ear
from talkover.model.gist import Gist
from talkover.model.lesson import WORD_CLASSES

TEXT = len(MARKERS)
"""A token head first picks a marker or this class, and only then pays for the language model's head."""
ACTION_CONTEXT = 8
"""The tokens before an action slot that its head sees directly."""
FORECAST = 12
"""The chunks of the user's voice activity that training asks for, from the current one on."""
HORIZON = 16
"""The model is told how many chunks of its turn are left once they are this few."""
LENGTHS = (2 ** (torch.arange(36) / 4)).round().long().unique()
"""The lengths in chunks that it can plan for a turn."""


class Said(NamedTuple):
    """The model's own side of some chunks. Its audio is not fed to the backbone, so that turn-taking
    works the same with a poor voice, a borrowed one or none."""

    control: Tensor
    anchor: Tensor
    action: Tensor
    """Has one more axis than the others, of slots."""
    left: Tensor
    """The chunks for which it plans to go on. The plan informs its control and binds nothing."""

    def at(self, index: Any) -> Said:
        return Said(*(part[index] for part in self))


class State(NamedTuple):
    """What the heads read."""

    hidden: Tensor
    """The backbone's output."""
    summary: Tensor
    """That, the ear's output, the gist and its own last stance, at the width of the small layers."""
    user_words: Tensor
    """Logits of the word that the user has just ended."""
    gist: Tensor

    def at(self, index: Any) -> State:
        return State(*(part[index] for part in self))


def speaking(control: Tensor) -> Tensor:
    """Whether the assistant is heard once this decision has taken effect."""
    return (control == Control.SPEAK) | (control == Control.BACKCHANNEL)


def _head(outputs: int) -> nn.Module:
    return nn.Sequential(nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))


class DuplexModel(nn.Module):
    scale: Tensor
    """The size of the language model's own inputs."""

    def __init__(self, lm: Any, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__()
        self.lm, self.vocabulary, self.shape = lm, vocabulary, shape
        size = lm.get_input_embeddings().embedding_dim
        self.known = min(lm.get_input_embeddings().num_embeddings, vocabulary.text_size)
        spread = lm.get_input_embeddings()(torch.arange(0, self.known, 16)).detach().std()
        self.register_buffer("scale", spread.float())

        self.books = Codebooks(shape.codebooks)
        self.ear = Ear()
        # Ids past those that the language model knows: any words added to its tokenizer, then the markers.
        self.added_inputs = nn.Embedding(vocabulary.size - self.known, size)
        self.added_words = nn.Parameter(torch.zeros(vocabulary.text_size - self.known, size))
        self.controls = nn.Embedding(len(Control), WIDTH)
        self.countdown = nn.Embedding(HORIZON + 1, WIDTH)
        self.slot_gains = nn.Parameter(torch.randn(shape.action_slots, size) / shape.action_slots)
        self.inlet = nn.Linear(WIDTH, size)
        self.outlet = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, WIDTH))

        self.gist = Gist()

        self.control_head = _head(len(Control))
        self.activity_head = _head(FORECAST)
        self.length_head = _head(len(LENGTHS))
        self.word_head = nn.Linear(WIDTH, WORD_CLASSES)
        self.look_ahead_head = _head(WIDTH)
        self.chosen = nn.Embedding(len(Control), WIDTH)
        self.anchor_head = _head(TEXT + 1)
        self.action_context = nn.Linear(ACTION_CONTEXT * size, WIDTH)
        self.intent_head = nn.Linear(WIDTH, WORD_CLASSES)
        self.intents = nn.Parameter(torch.randn(WORD_CLASSES, WIDTH))
        self.action_slots = nn.Embedding(shape.action_slots, WIDTH)
        self.action_head = _head(TEXT + 1 + size)
        self.audio_anchor = nn.Linear(size, WIDTH)
        self.audio_head = AudioHead(shape.codebooks)

    @property
    def device(self) -> torch.device:
        return self.slot_gains.device

    def quiet(self, *size: int) -> Said:
        """Chunks in which the model does nothing."""
        return Said(
            torch.full(size, Control.LISTEN, device=self.device),
            torch.full(size, self.vocabulary.silence, device=self.device),
            torch.full((*size, self.shape.action_slots), self.vocabulary.action_pad, device=self.device),
            torch.zeros(size, dtype=torch.long, device=self.device),
        )

    def before(self, said: Said) -> Said:
        """For each of [B, T] chunks, the one before it. Only a chunk in which it speaks has a plan."""
        said = said._replace(left=said.left * speaking(said.control))
        first = self.quiet(len(said.control), 1)
        return Said(*(torch.cat([a, b[:, :-1]], 1) for a, b in zip(first, said, strict=True)))

    def hear(self, codes: Tensor) -> Tensor:
        """[B, T, 2, K] to [B, T, WIDTH]."""
        return self.ear(self.books.frames(codes))

    def embed(self, heard: Tensor, previous: Said) -> Tensor:
        """The backbone's input. Control labels in the action channel are left out as repeats."""
        words, action = self.vocabulary, previous.action
        told = (action != words.action_pad) & (action != words.interrupt) & (action != words.backchannel)
        *chunks, slots = told.nonzero(as_tuple=True)
        acted = self._tokens(action[told]) * self.slot_gains[slots]
        own = self._tokens(previous.anchor).index_put(tuple(chunks), acted, accumulate=True)
        return (own + self.inlet(heard + self._stance(previous))) * self.scale

    def backbone(self, inputs: Tensor, cache: Any = None, **options: Tensor) -> Tensor:
        memory = {} if cache is None else {"cache": cache}
        outputs = self.lm.base_model(inputs_embeds=inputs, use_cache=bool(memory), **memory, **options)
        return outputs.last_hidden_state

    def state(self, hidden: Tensor, heard: Tensor, previous: Said, gist: Tensor | None = None) -> State:
        """Of one chunk after the one with this gist or, with none, of whole inputs [B, T]."""
        summary = (
            nn.functional.dropout(self.outlet(hidden), 0.2, self.training) + heard + self._stance(previous)
        )
        user_words, own = (
            self.word_head(summary),
            torch.cat([previous.anchor[..., None], previous.action], -1),
        )
        news = self.gist.news(user_words, own, own < self.vocabulary.text_size)
        gist = self.gist.scan(news) if gist is None else self.gist.step(gist, news)
        return State(hidden, summary + self.gist.out(gist), user_words, gist)

    def forward(self, codes: Tensor, previous: Said) -> tuple[Tensor, State]:
        """What is heard and the state at every position of whole inputs."""
        heard = self.hear(codes)
        return heard, self.state(self.backbone(self.embed(heard, previous)), heard, previous)

    def unaided(self, codes: Tensor) -> Tensor:
        """The summary of [T, 2, K] from the ear alone, for a model that is listening."""
        return self.hear(codes[None])[0] + self._stance(self.quiet(1))

    def anchor(self, state: State, control: Tensor) -> tuple[Tensor, Tensor]:
        """Logits over the markers and `TEXT`, and the query for `words`."""
        return self.anchor_head(state.summary + self.chosen(control)), state.hidden

    def action(self, state: State, control: Tensor, slot: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """The same for an action slot, given the `ACTION_CONTEXT` tokens before it."""
        distinct, places = context.unique(dim=0, return_inverse=True)  # nearly all are padding alone
        recent = self.action_context(self._tokens(distinct).flatten(-2))[places]
        intent = self.intent_head(state.summary).detach().softmax(-1) @ self.intents
        out = self.action_head(
            state.summary + intent + self.chosen(control) + self.action_slots(slot) + recent
        )
        return out[..., : TEXT + 1], out[..., TEXT + 1 :]

    def action_contexts(self, previous: Tensor, action: Tensor) -> Tensor:
        """[..., A, ACTION_CONTEXT]. A message spills only from a full chunk, so it reads on unbroken."""
        padded = nn.functional.pad(previous, (ACTION_CONTEXT, 0), value=self.vocabulary.action_pad)
        tokens = torch.cat([padded[..., -ACTION_CONTEXT:], action[..., :-1]], -1)
        return tokens.unfold(-1, ACTION_CONTEXT, 1)

    def words(self, query: Tensor) -> Tensor:
        known = self.lm.get_output_embeddings()(query)[..., : self.known]
        return torch.cat([known, query @ self.added_words.T], -1)

    def some_words(self, query: Tensor, ids: Tensor) -> Tensor:
        """The logits of these words alone, which must be in order."""
        layer, known = self.lm.get_output_embeddings(), ids[ids < self.known]
        bias = None if layer.bias is None else layer.bias[known]
        logits = nn.functional.linear(query, layer.weight.index_select(0, known), bias)
        return torch.cat([logits, query @ self.added_words[ids[len(known) :] - self.known].T], -1)

    def audio_state(self, state: State, anchor: Tensor) -> Tensor:
        return state.summary + self.audio_anchor(self._tokens(anchor))

    def _stance(self, previous: Said) -> Tensor:
        return self.controls(previous.control) + self.countdown(previous.left.clamp_max(HORIZON))

    def _tokens(self, ids: Tensor) -> Tensor:
        """Vectors of about unit variance."""
        added = ids - self.known
        text = self.lm.get_input_embeddings()(ids.where(added < 0, 0)) / self.scale
        return torch.where(added[..., None] < 0, text, self.added_inputs(added.clamp_min(0)))
