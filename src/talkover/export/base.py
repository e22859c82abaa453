"""What an export format is, and the ways of writing files that several share."""

import io
import re
import tarfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import Any, ClassVar, get_args

import numpy as np

from talkover.audio import to_bytes
from talkover.config import Config
from talkover.records import EventKind, Segment, Speaker, TimedWord
from talkover.release.columns import Row, to_json
from talkover.release.reader import Release
from talkover.store.folder import Folder

TAR_SAMPLES = 500
TRANSCRIPTS = frozenset(f"{speaker} transcripts" for speaker in get_args(Speaker))
EVENT_LABELS = frozenset(f"{kind} labels" for kind in get_args(EventKind))
TOOL_USE = frozenset({"tool calls", "tool results"})


class Export[OptionsT: Config]:
    Options: ClassVar[type[Config]] = Config
    """What `--set` may change."""
    holds: ClassVar[frozenset[str]]
    """The names in `contents` that the format keeps. The export reports the rest as left out."""
    needs_assistant: ClassVar[bool] = False
    """Whether to pass over samples whose assistant was not rendered."""

    def __init__(self, release: Release, options: OptionsT, out: Folder) -> None:
        self.release, self.options, self.out = release, options, out
        self.left_out: Counter[str] = Counter()

    def write_split(self, split: str, rows: Iterator[Row]) -> None:
        raise NotImplementedError

    def write_lines(self, path: str, lines: Iterable[str]) -> None:
        with self.out.writing(path) as file:
            for line in lines:
                file.write(f"{line}\n".encode())

    def write_jsonl(self, path: str, records: Iterable[dict[str, Any]]) -> None:
        self.write_lines(path, map(to_json, records))

    def write_stereo(self, path: str, row: Row, left: str) -> None:
        """A WAV file with the `left` speaker on its first channel. An unrendered assistant is silent."""
        assistant = np.zeros_like(row.user_audio) if row.assistant_audio is None else row.assistant_audio
        channels = [row.user_audio, assistant] if left == "user" else [assistant, row.user_audio]
        self.out.write(path, to_bytes(np.stack(channels), "WAV"))

    @contextmanager
    def tar(self, path: str) -> Iterator[tarfile.TarFile]:
        with self.out.writing(path) as file, tarfile.open(fileobj=file, mode="w|") as tar:
            yield tar


def contents(row: Row) -> dict[str, int]:
    """How much a sample has of each thing that some format cannot hold."""
    segments, events = row.timeline.segments, row.timeline.events
    return {
        "audio channels": 1 + row.has_assistant,
        "codec token streams": 1 + row.has_assistant,
        **Counter(f"{segment.speaker} transcripts" for segment in segments),
        "word times": sum(len(segment.words) for segment in segments),
        "hidden continuations": sum(bool(segment.hidden) for segment in segments),
        "tool results": sum(event.call.result is not None for event in events if event.call),
        **Counter(f"{event.kind} labels" if event.call is None else "tool calls" for event in events),
    }


def sentences(segment: Segment) -> Iterator[tuple[TimedWord, ...]]:
    start = 0
    for end, word in enumerate(segment.words, 1):
        if word.after in tuple(".?!。？！") or end == len(segment.words):
            yield segment.words[start:end]
            start = end


def stem(id: str) -> str:
    """An id as a file name. What a path, an RTTM field or a spreadsheet would act on is %-escaped."""
    return re.sub(r"[^\w.-]|^[.-]", lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), id)


def tar_shards(rows: Iterator[Row]) -> Iterator[tuple[str, Iterator[Row]]]:
    """Rows in numbered runs, each to be used up before the next."""
    for number, first in zip(count(), rows):
        yield f"{number:06d}", chain([first], islice(rows, TAR_SAMPLES - 1))


def add_file(tar: tarfile.TarFile, name: str, data: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size = len(data)
    tar.addfile(member, io.BytesIO(data))
