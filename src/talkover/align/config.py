import os
import shutil
from typing import Literal, Self

from pydantic import Field, model_validator

from talkover.config import Config
from talkover.text.pronunciations import Pronunciations


class AlignConfig(Config):
    """How word times are found."""

    backend: Literal["ctc", "whisperx"] = "ctc"
    """Talkover's own aligner, or WhisperX with the same model."""
    model: str = "facebook/wav2vec2-base-960h"
    """A wav2vec2 CTC model that writes Latin letters: a hub id or a folder."""
    int8: bool = True
    """On a CPU, multiply in 8 bits, which is faster. A GPU always uses bfloat16."""
    batch_seconds: float = Field(8, gt=0, le=600)
    """How much audio goes through the model at once. A GPU takes at least 120 s."""
    whisperx_python: str = ""
    """The `python` of the environment that WhisperX is installed in."""
    pronunciations: Pronunciations = Field(default_factory=Pronunciations)
    """The letters to listen for in hums and interjections."""

    @model_validator(mode="after")
    def _has_environment(self) -> Self:
        if self.backend == "whisperx" and not shutil.which(self.whisperx_python):
            raise ValueError(
                "WhisperX needs an environment of its own: install it in one, and set whisperx_python to "
                "that environment's python"
            )
        return self


class CommandConfig(AlignConfig):
    """The settings of `talkover align`."""

    device: Literal["cpu", "cuda"] = "cpu"
    """Where the model runs."""
    threads: int = Field(default_factory=lambda: min(os.process_cpu_count() or 1, 16), ge=1, le=256)
    """How many cores to use. The default is all of them, up to 16."""
