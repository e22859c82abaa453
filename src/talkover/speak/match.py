"""Voice matching: the nearest Piper voice, moved toward a recording in size, pitch and spectrum."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from talkover.audio import Wave, read_mono, resample
from talkover.errors import TalkoverError
from talkover.hub import Model
from talkover.records import RATE, Word
from talkover.speak.piper import Piper
from talkover.speak.shaping import shaped, track_pitch
from talkover.speak.voice import Backend, Voice
from talkover.stage import given
from talkover.store.blobs import Blobs
from talkover.text.normalize import to_words

if TYPE_CHECKING:
    from torch import Tensor

    from talkover.speak.envelopes import EnvelopeMap

BASES = [
    Voice(name=name, base=f"en_US-{name}-medium", licence="")
    for name in ("bryce", "john", "kristin", "norman")
]
"""The default assistant's base is left out."""
SIZES = (0.84, 0.88, 0.92, 0.96, 1.0, 1.04, 1.08, 1.12, 1.16, 1.2)
MAX_PITCH_SHIFT = 0.45
"""The log of the factor past which overlap-add starts to sound rough."""
PASSAGE = (
    "The quick beige fox jumped over a lazy dog near the old church. Would you show me which way they "
    "usually go home? I think about five young boys were playing outside, though nobody saw "
    "very much of them."
)
"""Has every common sound of English. A base's reading of it is what the recording is compared with."""


def _pitch(wave: Wave, name: str) -> tuple[float, float]:
    """The median of the log pitch, and its interquartile range."""
    *_, voiced = track_pitch(wave)
    if len(voiced) < 50:
        raise TalkoverError(f"voice {name}: its recording has under half a second of voiced speech")
    low, middle, high = np.percentile(voiced, [25, 50, 75])
    return middle, high - low


class Match(Backend):
    def __init__(self, piper: Piper, blobs: Blobs) -> None:
        self.piper = piper
        self.blobs = blobs

    def models(self, voice: Voice) -> Sequence[Model]:
        return [model for base in BASES for model in self.piper.models(base)]

    def check(self, voice: Voice) -> None:
        _pitch(read_mono(self.blobs.get(given(voice.reference))), voice.name)

    def say(self, words: Sequence[Word], voice: Voice, noise: np.random.Generator) -> tuple[Wave, int]:
        from talkover.speak.vocoder import one_thread

        with one_thread():
            base, toward = self._fitted(voice)
            return toward(shaped(*self.piper.say(words, base, noise), base)), RATE

    @cached_property
    def _readings(self) -> dict[str, tuple[Wave, int]]:
        words = to_words(PASSAGE, "en")
        return {base.name: self.piper.say(words, base, np.random.default_rng(0)) for base in BASES}

    @cached_property
    def _candidates(self) -> list[tuple[Voice, float, float, Tensor]]:
        """Each base at each size, with its own pitch, pitch range and envelopes."""
        from talkover.speak.envelopes import envelopes

        candidates = []
        for base in BASES:
            wave, rate = self._readings[base.name]
            middle, spread = _pitch(resample(wave, rate), base.name)
            for size in SIZES:
                frames = envelopes(resample(wave, round(rate * size)))
                candidates.append((base.replace(size=size), middle, spread, frames))
        return candidates

    @lru_cache(maxsize=256)  # noqa: B019 (a back end lives as long as its worker)
    def _fitted(self, voice: Voice) -> tuple[Voice, EnvelopeMap]:
        from talkover.speak.envelopes import EnvelopeMap, envelopes, mismatch

        recording = read_mono(self.blobs.get(given(voice.reference)))
        target, (pitch, pitch_range) = envelopes(recording), _pitch(recording, voice.name)

        def distance(candidate: tuple[Voice, float, float, Tensor]) -> tuple[float, float]:
            base, middle, _, frames = candidate
            return max(abs(pitch - middle - np.log(base.size)), MAX_PITCH_SHIFT), mismatch(frames, target)

        base, middle, spread, _ = min(self._candidates, key=distance)
        base = base.replace(pitch=np.exp(pitch - middle), melody=np.clip(pitch_range / spread, 0.6, 1.6))
        return base, EnvelopeMap(envelopes(shaped(*self._readings[base.name], base)), target)
