"""What a voice is, and what a back end that speaks with it must do."""

from collections.abc import Sequence
from typing import Annotated, Literal, Protocol, Self

import numpy as np
from pydantic import Field, model_validator

from talkover.audio import Wave
from talkover.config import Config
from talkover.hashing import digest
from talkover.hub import Model
from talkover.records import Blob, Language, Split, VoiceCredit, Word

Cloner = Literal["match", "xtts", "endpoint"]
_ONLY_SPEAKS = {"piper": "en", "match": "en"}


class Voice(Config):
    name: str = Field(min_length=1)
    language: Language = "en"
    backend: Literal["piper", "kokoro"] | Cloner = "piper"
    base: str = ""
    """The back end's own name for the voice that this one is made from."""
    reference: Blob | None = None
    """In place of a base, a recording of the speaker."""
    transcript: str = ""
    """What the recording says."""
    split: Split | None = None
    """The one split in which it plays users and bystanders. Without one it can only be the assistant."""
    size: float = Field(1, ge=0.7, le=1.4)
    """Multiplies the formant frequencies: above 1 is a smaller speaker."""
    pitch: float = Field(1, ge=0.3, le=3)
    """Multiplies the pitch."""
    melody: float = Field(1, ge=0, le=2)
    """Multiplies the pitch range."""
    tone: tuple[Annotated[float, Field(ge=-20, le=20)], ...] = ()
    """Gains in dB, at points evenly spaced on the mel scale from 0 to 8 kHz."""
    pace: float = Field(1, ge=0.5, le=2)
    """The speaking rate, where 1 is that of a typical reader."""
    licence: str
    consent: str = ""

    @model_validator(mode="after")
    def _within_backend(self) -> Self:
        if _ONLY_SPEAKS.get(self.backend, self.language) != self.language:
            raise ValueError(f"voice {self.name}: the {self.backend} back end does not speak {self.language}")
        if not self.reference and self.backend in ("match", "xtts"):
            raise ValueError(f"voice {self.name}: {self.backend} needs a recording; name it in voices.folder")
        if not (self.reference or self.base):
            raise ValueError(f"voice {self.name}: needs a base")
        return self

    @property
    def speed(self) -> float:
        """What a back end must speak at, given that a change of size also speeds its audio up."""
        return self.pace / self.size

    @property
    def credit(self) -> VoiceCredit:
        terms = self.model_dump(include={"name", "backend", "licence", "consent"})
        return VoiceCredit(**terms, revision=digest(self)[:12])


class Backend(Protocol):
    def models(self, voice: Voice) -> Sequence[Model]:
        """The pretrained files that this voice needs."""

    def check(self, voice: Voice) -> None:
        """Raise `TalkoverError` if the back end cannot be used. Most have nothing to check."""
        return

    def pitch(self, voice: Voice) -> float | None:
        """The median pitch of the voice's base in hertz, where it is known."""
        return None

    def say(self, words: Sequence[Word], voice: Voice, noise: np.random.Generator) -> tuple[Wave, int]:
        """The words in one breath at `voice.speed`, and their sample rate. Randomness comes from `noise`."""
