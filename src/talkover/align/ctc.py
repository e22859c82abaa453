"""Forced alignment with a wav2vec2 CTC model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from talkover.align.aligner import FRAME, MODEL_RATE, Alignment
from talkover.align.boundaries import sounding, word_edges
from talkover.align.config import AlignConfig
from talkover.align.recogniser import SPACE, Forced, Recogniser
from talkover.align.spectrum import STEP, band_power, runs, wide_levels
from talkover.align.spelling import is_hum, spell
from talkover.audio import Wave
from talkover.errors import SampleError
from talkover.records import RATE, is_hanzi
from talkover.stage import Hardware

STEPS_PER_FRAME = FRAME // STEP
_SHORTEST = MODEL_RATE // 20
_STEADY_DB = 12
_SILENT_DB, _SILENT_PENALTY = 35, 6
"""A letter costs this many nats more where the sound is this far below the clip's peak."""
_BREATH_DB = 22
_UNHEARD_NATS = 5
"""A word whose letters each cost this much was not heard."""
_ABSENT_LETTERS, _UNHEARD_LETTERS = 6, 30
"""A row of unheard words is refused at the first length if there is no room for it, else at the second."""


@dataclass(frozen=True)
class Reading(Alignment):
    scores: Wave
    """The model's log probabilities, as [frames, tokens]."""
    unheard: NDArray[np.bool_]
    """The words of which the model finds no trace."""
    absent: NDArray[np.bool_]
    """Those of them that had to be put in silence, or crammed between their neighbours."""
    uncovered: int
    """Samples of sound, louder than a breath, that lie in no word."""


class CtcAligner:
    def __init__(self, config: AlignConfig, hardware: Hardware) -> None:
        self.recogniser = Recogniser(config, hardware)
        self.pronunciations = config.pronunciations

    def align(self, waves: Sequence[Wave], words: Sequence[Sequence[str]]) -> list[Reading | SampleError]:
        results: list[Reading | SampleError] = []
        for wave, scores, said in zip(waves, self.recogniser.scores(waves), words, strict=True):
            try:
                results.append(_verified(self.read(wave, scores, said), said))
            except SampleError as error:
                results.append(error)
        return results

    def spell(self, word: str) -> str:
        return spell(self.pronunciations.sounds_like(word))

    def read(self, wave: Wave, scores: Wave, words: Sequence[str]) -> Reading:
        """Times for all the words, whether they were said or not."""
        if len(wave) < _SHORTEST:
            raise SampleError("audio_too_short", f"{1000 * len(wave) // MODEL_RATE} ms cannot hold a word")
        power, spellings = band_power(wave), [self.spell(word) for word in words]
        forced = self.force(power, scores, spellings)
        letters = forced.frames * STEPS_PER_FRAME
        sound = sounding(power, letters)
        edges = word_edges(power, sound, letters, spellings)

        sizes = np.array([len(spelling) for spelling in spellings])
        spellable = [not (is_hanzi(word) or is_hum(s)) for word, s in zip(words, spellings, strict=True)]
        unheard = (forced.within > _UNHEARD_NATS * sizes) & spellable
        silent = [not sound[start:end].any() for start, end in letters]
        crammed = np.diff(forced.frames)[:, 0] <= 1.3 * sizes
        level = wide_levels(power).max(1)
        stray = sound & (level > level.max() - _BREATH_DB)
        for start, end in edges:
            stray[start:end] = False
        samples = STEP * RATE // MODEL_RATE
        spans = tuple((start, end) for start, end in (edges * samples).tolist())
        return Reading(spans, scores, unheard, unheard & (crammed | silent), int(stray.sum()) * samples)

    def force(self, power: Wave, scores: Wave, spellings: Sequence[str]) -> Forced:
        """Letters that the model cannot place, as in a hum, are kept out of the silence."""
        level = wide_levels(power).max(1)
        if np.ptp(level) < _STEADY_DB:
            raise SampleError("no_speech", "nothing in the clip stands out from its background")
        recent = sliding_window_view(np.pad(level, (4, 4), "edge"), 9).max(1)[::STEPS_PER_FRAME]
        penalty = np.full(scores.shape[1], _SILENT_PENALTY, np.float32)
        penalty[[self.recogniser.blank, self.recogniser.tokens[SPACE]]] = 0
        silent = recent[: len(scores), None] < level.max() - _SILENT_DB
        return self.recogniser.force(np.where(silent, scores - penalty, scores), spellings)


def _verified(reading: Reading, words: Sequence[str]) -> Reading:
    for missing, limit in ((reading.absent, _ABSENT_LETTERS), (reading.unheard, _UNHEARD_LETTERS)):
        for start, end in runs(missing):
            if sum(map(len, words[start:end])) >= limit:
                quote = " ".join(words[start:end])[:60]
                raise SampleError("words_not_heard", f"the audio does not say {quote!r}")
    return reading
