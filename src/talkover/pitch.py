"""The pitch of speech, by Praat."""

from typing import Any

import numpy as np

from talkover.audio import Wave
from talkover.records import RATE


def track_pitch(wave: Wave) -> tuple[Any, Any, Wave]:
    """Praat's sound and pitch objects, and the log pitch of the voiced frames."""
    import parselmouth

    sound = parselmouth.Sound(wave.astype(float), RATE)
    pitch = sound.to_pitch_ac(time_step=0.01, pitch_floor=60, pitch_ceiling=500)
    hertz = pitch.selected_array["frequency"]
    return sound, pitch, np.log(hertz[hertz > 0])


def median_pitch(wave: Wave) -> float | None:
    """In hertz. A whisper has none."""
    voiced = track_pitch(wave)[2]
    return float(np.exp(np.median(voiced))) if len(voiced) else None
