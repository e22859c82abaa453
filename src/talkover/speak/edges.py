"""Where a clip's sound starts and ends, and how loud it is."""

import numpy as np

from talkover.audio import Wave
from talkover.mix.levels import SPEECH_DB, amplitude
from talkover.records import RATE, to_samples, to_seconds

FRAME = RATE // 100
EDGE = to_samples(0.1)
"""What a clip keeps before and after its sound."""
PEAK_DB = -1
MAX_GAIN_DB = 60


def frame_amplitudes(wave: Wave) -> Wave:
    """The amplitude of each 10 ms."""
    padded = np.pad(wave, (0, FRAME - len(wave) % FRAME))
    return np.sqrt(np.square(padded).reshape(-1, FRAME).mean(axis=1))


def trimmed(wave: Wave) -> Wave:
    """With `EDGE` around whatever is within 40 dB of the loudest moment."""
    frames = frame_amplitudes(wave)
    first, last = np.flatnonzero(frames >= frames.max() * amplitude(-40))[[0, -1]]
    return np.pad(wave, (EDGE, EDGE + FRAME))[first * FRAME : (last + 1) * FRAME + 2 * EDGE]


def lingering(wave: Wave) -> float:
    """The seconds that a trimmed clip's sound goes on after it was last within 25 dB of its peak."""
    frames = frame_amplitudes(wave)
    return to_seconds(
        len(wave) - EDGE - FRAME * int(np.flatnonzero(frames >= frames.max() * amplitude(-25))[-1])
    )


def levelled(wave: Wave) -> Wave:
    """At the level of all rendered speech while it speaks, or as near as its peaks allow."""
    frames = frame_amplitudes(wave)
    level = np.square(frames[frames >= frames.max() * amplitude(-30)]).mean() ** 0.5
    peak = np.abs(wave).max()
    return wave / max(level / amplitude(SPEECH_DB), peak / amplitude(PEAK_DB), amplitude(-MAX_GAIN_DB))


def loud_seconds(wave: Wave) -> float:
    """How much of a levelled clip is loud enough to be speech."""
    return to_seconds(FRAME * int(np.sum(frame_amplitudes(wave) > amplitude(SPEECH_DB - 20))))
