"""How a trained model is run."""

from typing import Literal

from pydantic import Field

from talkover.config import Config
from talkover.speak.cast import CastConfig


class Decoding(Config):
    start_threshold: float = Field(0.5, gt=0, lt=1)
    """A silent model starts when its probability of speaking passes this. Higher is more patient."""
    stop_threshold: float = Field(0.5, gt=0, lt=1)
    """A speaking model stops when its probability of stopping passes this. Higher is more stubborn."""
    call_threshold: float = Field(0.5, gt=0, lt=1)
    """It begins an action when its probability of one passes this. Lower calls more, asked or not."""
    temperature: float = Field(0.7, gt=0)
    """For its words and audio tokens. An action's tokens are always the likeliest."""
    seed: int = 0
    """Seeds those draws."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """`auto` takes a GPU if there is one."""
    int8: bool = True
    """On a CPU, run the backbone with int8 weights."""


class TalkConfig(Config):
    voice: str | None = None
    """`tokens` for the model's own audio, or a voice to read its text. By default, the assistant's voice."""
    channel: int | None = Field(None, ge=0)
    """The input's channel that holds the user, counted from 0. By default all are mixed."""
    late: int = Field(0, ge=0, le=4)
    """Chunks by which the user's audio reaches the model late. It guesses them in the meantime."""
    decoding: Decoding = Field(default_factory=Decoding)
    voices: CastConfig = Field(default_factory=CastConfig)
