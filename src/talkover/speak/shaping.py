"""Making another speaker out of a base voice: its size, pitch and tone."""

from typing import Any

import numpy as np

from talkover.audio import Wave, resample
from talkover.pitch import track_pitch
from talkover.records import RATE
from talkover.speak.edges import trimmed
from talkover.speak.voice import Voice


def mel(hertz: Any) -> Any:
    """The mel scale, from 0 at 0 Hz to 1 at 8 kHz."""
    return np.log1p(hertz / 700) / np.log1p(8000 / 700)


def _repitched(wave: Wave, factor: float, melody: float) -> Wave:
    """By overlap-add of pitch periods, which leaves formants and timing as they are."""
    from parselmouth.praat import call

    sound, pitch, voiced = track_pitch(wave)
    if not len(voiced):
        return wave
    manipulation = call([sound, pitch], "To Manipulation")
    tier, middle = call(manipulation, "Extract pitch tier"), np.exp(np.median(voiced))
    # Praat takes pulses more than 20 ms apart for unvoiced sound, hence the floor.
    call(tier, "Formula", f"max(55, {middle * factor} * (self / {middle}) ^ {melody})")
    call([tier, manipulation], "Replace pitch tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0].astype(np.float32)


def _toned(wave: Wave, gains_db: tuple[float, ...]) -> Wave:
    from scipy import fft

    size = fft.next_fast_len(len(wave), real=True)
    curve = np.interp(mel(fft.rfftfreq(size, 1 / RATE)), np.linspace(0, 1, len(gains_db)), gains_db)
    return fft.irfft(fft.rfft(wave, size) * 10 ** (curve.astype(np.float32) / 20), size)[: len(wave)]


def shaped(wave: Wave, rate: int, voice: Voice) -> Wave:
    """A back end's audio as this voice, at 24 kHz. The one resampling also changes its size."""
    wave = trimmed(resample(wave, round(rate * voice.size)))
    if (voice.pitch, voice.melody) != (voice.size, 1):
        wave = _repitched(wave, voice.pitch / voice.size, voice.melody)
    return _toned(wave, voice.tone) if voice.tone else wave
