"""Piper voices: English, with no set-up."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from talkover.audio import Wave
from talkover.errors import TalkoverError
from talkover.hub import Model
from talkover.records import Word
from talkover.speak.phonemes import English, closed
from talkover.speak.voice import Backend, Voice
from talkover.stage import Hardware

if TYPE_CHECKING:
    from talkover.speak.vits import Vits

OWN_PACE = {
    "en_US-bryce-medium": 0.84,
    "en_US-john-medium": 0.96,
    "en_US-kristin-medium": 1.03,
    "en_US-norman-medium": 1.2,
}
"""How fast these talk when left alone, so that a pace of 1 is the same rate in every voice."""
OWN_PITCH = {
    "en_US-bryce-medium": 131,
    "en_US-john-medium": 107,
    "en_US-kristin-medium": 155,
    "en_US-ljspeech-medium": 210,
    "en_US-norman-medium": 107,
}
"""Their median pitch, in hertz."""


class Piper(Backend):
    def __init__(self, repository: str, english: English, hardware: Hardware) -> None:
        self.repository = repository
        self.english = english
        self.hardware = hardware
        self._networks: dict[str, Vits] = {}

    def models(self, voice: Voice) -> Sequence[Model]:
        if not re.fullmatch(r"en_\w+-\w+-medium", voice.base):
            raise TalkoverError(f"voice {voice.name}: its base must be a Piper voice like en_US-john-medium")
        file = f"en/{voice.base.replace('-', '/')}/{voice.base}.onnx"
        return [Model(self.repository, (file, f"{file}.json"), extras=())]

    def pitch(self, voice: Voice) -> float | None:
        return OWN_PITCH.get(voice.base)

    def say(self, words: Sequence[Word], voice: Voice, noise: np.random.Generator) -> tuple[Wave, int]:
        if voice.base not in self._networks:
            from talkover.speak.vits import Vits

            (model,) = self.models(voice)
            self._networks[voice.base] = Vits(model.path / model.files[0], self.hardware)
        network = self._networks[voice.base]
        phonemes = self.english.phonemes(closed(words), network.card["espeak"]["voice"])
        stretch = OWN_PACE.get(voice.base, 1) / voice.speed
        return network.say(phonemes, stretch, noise), network.card["audio"]["sample_rate"]
