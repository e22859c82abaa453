"""Running the model one chunk at a time, for as long as the user likes."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from transformers import DynamicCache

from talkover.model.config import Decoding
from talkover.model.decide import decide, noise_for
from talkover.model.frames import REACH, WIDTH
from talkover.model.network import DuplexModel, Said, State, speaking

_CATCH_UP = 8


class RollingCache:
    """The backbone's memory, which holds between half a window and a whole one.

    Dropping old keys would leave positions and first tokens that training never showed. So as the cache
    fills, a successor re-reads the newer half, a few chunks a step so that no step stalls, and takes over.
    """

    def __init__(self, model: DuplexModel, window: int) -> None:
        self._model = model
        self._recent: deque[Tensor] = deque(maxlen=window // 2)
        self._renew_at = window - window // (2 * _CATCH_UP)
        self._backlog: list[Tensor] = []
        self._cache, self._successor = DynamicCache(), DynamicCache()

    def __len__(self) -> int:
        return self._cache.get_seq_length()

    def push(self, position: Tensor) -> Tensor:
        """Remember one input [1, size], and give the backbone's output for it."""
        hidden = self.peek(position)
        self._recent.append(position)
        if self._backlog:
            self._backlog.append(position)
        elif len(self) >= self._renew_at:
            self._backlog = list(self._recent)
        if self._backlog:
            block, self._backlog = self._backlog[: _CATCH_UP + 1], self._backlog[_CATCH_UP + 1 :]
            self._model.backbone(torch.stack(block, 1), self._successor)
            if not self._backlog:
                self._cache, self._successor = self._successor, DynamicCache()
        return hidden

    def peek(self, position: Tensor) -> Tensor:
        """The output for an input that is kept only until the enclosing `guessing` block ends."""
        return self._model.backbone(position[None], self._cache)[0]

    @contextmanager
    def guessing(self) -> Iterator[None]:
        length = len(self)
        yield
        self._cache.crop(length - len(self))


class Stream:
    """One conversation. With `late` above 0, each user chunk reaches the model that many steps late.
    As in SyncLLM, it then decides from its own guess at the missing chunks, which the real ones replace."""

    def __init__(self, model: DuplexModel, decoding: Decoding, late: int = 0) -> None:
        self._model, self._decoding, self._late = model, decoding, late
        self._noise, self._audio_noise = noise_for(decoding, "text"), noise_for(decoding, "audio")
        self.memory = RollingCache(model, model.shape.window - late)
        self._codes: deque[Tensor] = deque(maxlen=REACH + late)
        self._said = deque([model.quiet(1)], maxlen=late + 1)
        self._gist = torch.zeros(1, WIDTH, device=model.device)
        self._audio = torch.zeros(2, model.shape.codebooks, dtype=torch.long, device=model.device)

    @torch.inference_mode()
    def step(self, codes: Tensor) -> Said:
        """What the model does in the chunk with these user codes [2, K]."""
        self._codes.append(codes.to(self._model.device, torch.long))
        if len(self._codes) <= self._late:
            self._said.append(self._model.quiet(1))
            return self._said[-1]
        arrived = list(self._codes)[: len(self._codes) - self._late]
        heard = self._model.hear(torch.stack(arrived)[None])[:, -1]
        first, *rest = self._said
        state = self._model.state(self.memory.push(self._model.embed(heard, first)), heard, first, self._gist)
        self._gist = state.gist
        with self.memory.guessing():
            for previous in rest:
                heard = self._model.look_ahead_head(state.summary)
                state = self._model.state(
                    self.memory.peek(self._model.embed(heard, previous)), heard, previous, state.gist
                )
        self.state: State = state
        self._said.append(decide(self._model, state, self._said[-1], self._decoding, [self._noise]))
        return self._said[-1]

    @torch.inference_mode()
    def audio(self) -> Tensor | None:
        """The model's own codes [2, K] for the chunk just decided, if it speaks."""
        model, said = self._model, self._said[-1]
        if not speaking(said.control):
            self._audio = torch.zeros_like(self._audio)
            return None
        state = model.audio_state(self.state, said.anchor)[0]
        temperature = self._decoding.temperature
        self._audio = model.audio_head.sample(model.books, state, self._audio, temperature, self._audio_noise)
        return self._audio
