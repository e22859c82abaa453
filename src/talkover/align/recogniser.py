"""A wav2vec2 CTC model, for clips of any number and length."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talkover.align.aligner import FIELD, FRAME, MODEL_RATE
from talkover.align.config import AlignConfig
from talkover.align.viterbi import best_path
from talkover.audio import Wave
from talkover.errors import SampleError
from talkover.hub import Model
from talkover.stage import Hardware

if TYPE_CHECKING:
    from talkover.align.wav2vec2 import Wav2Vec2

SPACE = "|"
_GPU_SECONDS = 120
_WINDOW, _CONTEXT = 750, 50
"""Long audio is scored 15 s at a time, with 1 s more heard on either side."""


@dataclass(frozen=True)
class Forced:
    frames: NDArray[np.intp]
    """For each word, the frame of its first letter and the frame after its last."""
    within: Wave
    """For each word, the nats by which the model prefers its own reading of those frames."""
    between: Wave
    """The same before, between and after the words."""


class Recogniser:
    def __init__(self, config: AlignConfig, hardware: Hardware) -> None:
        self.config, self.hardware = config, hardware
        self.model = Model(config.model, ("config.json", "vocab.json", "model.safetensors"))

    @cached_property
    def network(self) -> Wav2Vec2:
        from talkover.align.wav2vec2 import Wav2Vec2

        return Wav2Vec2(self.model.path, self.hardware, self.config.int8)

    @cached_property
    def tokens(self) -> dict[str, int]:
        vocabulary = json.loads((self.model.path / "vocab.json").read_bytes())
        return {token.lower(): index for token, index in vocabulary.items()}

    @cached_property
    def blank(self) -> int:
        return json.loads((self.model.path / "config.json").read_bytes())["pad_token_id"]

    def scores(self, waves: Sequence[Wave]) -> list[Wave]:
        """Log probabilities as [frames, tokens] for each clip."""
        parts: list[list[Wave]] = [[] for _ in waves]
        batches = list(self._batches(waves))
        scored = self.network.pool.map(
            self.network, [[window for _, window, _ in batch] for batch in batches]
        )
        for (clip, _, kept), scores in zip(chain(*batches), chain(*scored), strict=True):
            parts[clip].append(scores[kept])
        return [np.concatenate(part) for part in parts]

    def read(self, scores: Wave) -> str:
        """The likeliest letter of each frame, as text."""
        letters = {index: token for token, index in self.tokens.items() if len(token) == 1}
        text = "".join(letters.get(index, "") for index, _ in groupby(scores.argmax(1)))
        return " ".join(text.replace(SPACE, " ").split())

    def force(self, scores: Wave, spellings: Sequence[str]) -> Forced:
        """The best way to hear these words in the scores."""
        spelt = [[self.tokens[c] for c in word.replace(" ", SPACE) if c in self.tokens] for word in spellings]
        if [] in spelt:
            raise SampleError(
                "unknown_letters", f"the model has no letters for {spellings[spelt.index([])]!r}"
            )
        tokens = np.concatenate([[*word, self.tokens[SPACE]] for word in spelt])
        path = best_path(scores, tokens, self.blank)
        if path is None:
            raise SampleError("text_too_long", "the words cannot be said in so short a clip")
        ends = 2 * np.cumsum([len(word) + 1 for word in spelt])
        frames = np.column_stack([path.searchsorted(np.r_[0, ends[:-1]] + 1), path.searchsorted(ends - 2)])
        chosen = scores[np.arange(len(path)), np.where(path % 2, tokens[(path - 1) // 2], self.blank)]
        losses = np.diff(np.r_[0, np.cumsum(scores.max(1) - chosen)][np.r_[0, frames.ravel(), len(path)]])
        return Forced(frames, losses[1::2], losses[::2])

    def _batches(self, waves: Sequence[Wave]) -> Iterator[list[tuple[int, Wave, slice]]]:
        """Windows, each with its clip's number and the frames of it that are not mere context."""
        seconds = max(self.config.batch_seconds, 0 if self.hardware.device == "cpu" else _GPU_SECONDS)
        batch, size = [], 0
        for clip, wave in enumerate(waves):
            frames = max(1, (len(wave) - FIELD) // FRAME + 1)
            for start in range(0, frames, _WINDOW):
                lead = min(start, _CONTEXT)
                window = wave[(start - lead) * FRAME : (start + _WINDOW + _CONTEXT) * FRAME]
                batch.append((clip, window, slice(lead, lead + _WINDOW)))
                size += len(window)
                if size >= seconds * MODEL_RATE:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch
