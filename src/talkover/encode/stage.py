"""The encode stage: codec tokens for both channels."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import Field

from talkover.audio import read_mono
from talkover.config import Config
from talkover.encode.tensors import store_arrays
from talkover.hub import Model
from talkover.records import Sample
from talkover.stage import Stage, given

if TYPE_CHECKING:
    from talkover.encode.codec import Codec


class EncodeConfig(Config):
    codec: str = "kyutai/mimi"
    """A Mimi checkpoint: a hub id or a folder."""
    codebooks: int = Field(8, ge=2, le=32)
    """Codebooks kept for each frame."""
    bf16: bool | None = None
    """Run the encoder in bf16, which is faster and moves some codes to a near neighbour. Unset: on a GPU."""


class Encode(Stage[EncodeConfig]):
    name = "encode"
    reads = ("audio",)
    writes = ("codes",)

    @cached_property
    def codec(self) -> Codec:
        from talkover.encode.codec import Codec

        return Codec(self.config.codec, self.config.codebooks, self.context.hardware, self._bf16)

    @property
    def _bf16(self) -> bool:
        return self.context.hardware.device != "cpu" if self.config.bf16 is None else self.config.bf16

    def settings(self) -> object:
        return self.config.replace(bf16=self._bf16)

    def models(self, languages: frozenset[str]) -> Sequence[Model]:
        return [Model(self.config.codec)]

    def process(self, samples: Sequence[Sample]) -> list[Sample]:
        """A GPU encodes every channel of the batch at once."""
        blobs, audios = self.context.blobs, [given(sample.audio) for sample in samples]
        keys = list(dict.fromkeys(key for audio in audios for key in (audio.user, audio.assistant) if key))
        codes = dict(zip(keys, self.codec.encode(*(read_mono(blobs.get(key)) for key in keys)), strict=True))
        results = []
        for sample, audio in zip(samples, audios, strict=True):
            channels = {"user_codes": audio.user, "assistant_codes": audio.assistant}
            arrays = {name: codes[key] for name, key in channels.items() if key}
            results.append(sample.replace(codes=store_arrays(arrays, blobs)))
        return results
