"""Checks on one rendered utterance that need no second model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from pydantic import Field

from talkover.align.ctc import Reading
from talkover.audio import Wave
from talkover.config import Config
from talkover.listen.limits import above, below
from talkover.listen.pace import typical_seconds
from talkover.mix.levels import amplitude, level_db
from talkover.pitch import median_pitch
from talkover.records import Verdict, Word, to_samples, to_seconds

_FEW_WORDS = 3
_ENDING = to_samples(0.045)
"""Measured by its quietest third, so that a click after the speech does not count."""


class ChecksConfig(Config):
    """What a rendered utterance must pass."""

    max_doubt: float = Field(11, gt=0)
    """The evidence against any one English word, from the CTC model and, in doubtful cases, Whisper."""
    max_wrong_letters: float = Field(6, ge=0)
    """In Mandarin, the pinyin letters that Whisper may hear otherwise in any two neighbouring characters."""
    recogniser: str = "openai/whisper-base"
    """The Whisper model for those two checks."""
    max_uncovered_seconds: float = Field(0.15, ge=0)
    """How much sound, breaths aside, may lie outside every word."""
    pace_tolerance: float = Field(1.35, gt=1)
    """How many times faster or slower than its voice's pace an utterance may be. The limit is a fifth
    wider if that pace is not known, and twice as wide for up to three words."""
    rate_tolerance: float = Field(1.28, gt=1)
    """The same for pace and pitch together, as when a sample rate is misread. It needs three words."""
    max_last_db: float = -20
    """How loud the sound may be as it ends, against the words. Louder means that it was cut off."""
    min_similarity: float | None = Field(None, ge=-1, le=1)
    """If set, the least cosine similarity of a cloned voice to its reference. Needs the `pyannote` extra."""
    speaker_model: str = "pyannote/wespeaker-voxceleb-resnet34-LM"
    """The speaker embedding for that check."""


@dataclass(frozen=True)
class Expected:
    """What is known of the voice that a rendering should be in."""

    pace: float | None = None
    """Its usual speaking rate, where 1 is that of `pace.typical_seconds`."""
    reference: Wave | None = None
    """The recording that it was cloned from."""
    pitch: float | None = None
    """Its median pitch, in hertz."""


def signal_faults(
    wave: Wave, words: Sequence[Word], reading: Reading, voice: Expected, config: ChecksConfig
) -> Iterator[Verdict | None]:
    uncovered = to_seconds(reading.uncovered)
    yield above(
        "uncovered_speech", uncovered, config.max_uncovered_seconds, "there is sound outside the words"
    )

    speech = np.concatenate([wave[start:end] for start, end in reading.spans])
    pace = typical_seconds(words) / to_seconds(len(speech)) / (voice.pace or 1)
    slack = 1 if voice.pace else 1.2
    limit = config.pace_tolerance * slack * (2 if len(words) <= _FEW_WORDS else 1)
    yield below("too_slow", pace, round(1 / limit, 3), "the words take too long")
    yield above("too_fast", pace, round(limit, 3), "the words are rushed")
    limit = config.rate_tolerance * slack
    if voice.pitch and len(words) >= _FEW_WORDS and max(pace, 1 / pace) > sqrt(limit):
        rate = sqrt(pace * (median_pitch(wave) or voice.pitch) / voice.pitch)
        yield above("wrong_rate", max(rate, 1 / rate), round(limit, 3), "pace and pitch are off together")

    end = np.flatnonzero(np.abs(wave) > amplitude(level_db(speech) - 40))[-1] + 1
    last = min(map(level_db, np.array_split(wave[:end][-_ENDING:], 3))) - level_db(speech)
    yield above("cut_off", last, config.max_last_db, "the sound stops abruptly")
