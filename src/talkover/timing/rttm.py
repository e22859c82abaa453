"""Reading who speaks when from RTTM files."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from talkover.errors import TalkoverError
from talkover.text_files import read_text
from talkover.timing.measure import Activity, Span


def rttm_files(path: Path) -> list[Path]:
    return [path] if path.is_file() else sorted(p for p in path.rglob("*") if p.suffix.lower() == ".rttm")


def read_rttm(file: Path) -> Iterator[Activity]:
    """One activity for each recording that the file names."""
    recordings: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for number, line in enumerate(read_text(file).splitlines(), 1):
        fields = line.split()
        if not fields or fields[0].upper() != "SPEAKER":
            continue
        try:
            start, duration, speaker = float(fields[3]), float(fields[4]), fields[7]
            if not 0 <= duration < math.inf or not math.isfinite(start):
                raise ValueError
        except IndexError, ValueError:
            raise TalkoverError(
                f"{file}, line {number}: expected `SPEAKER file channel start duration <NA> <NA> speaker`"
            ) from None
        recordings[fields[1]][speaker].append((start, start + duration))
    if not recordings:
        raise TalkoverError(f"{file}: no SPEAKER lines")
    yield from recordings.values()
