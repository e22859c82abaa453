"""A user's recordings of the speakers to clone, with the terms on which each may be used."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, model_validator

from talkover.audio import to_bytes
from talkover.audio_files import audio_files, stream
from talkover.config import Config, locate
from talkover.errors import TalkoverError
from talkover.hashing import draws
from talkover.records import RATE, SPLITS, Blob, Language, Record, Split, to_seconds
from talkover.speak.edges import levelled, loud_seconds, trimmed
from talkover.store.blobs import Blobs

NOTES = "voices.yaml"
UNSTATED = "not stated"
SHORTEST, LONGEST = 2, 30
"""Seconds: the least speech that a reference must hold, and the most audio that is read."""


class Note(Config):
    licence: str = UNSTATED
    consent: str = UNSTATED
    language: Language = "en"
    split: Split | None = None
    transcript: str = ""

    @property
    def complete(self) -> bool:
        return UNSTATED not in (self.licence, self.consent)


class Notes(Note):
    """What holds for a whole folder, and the exceptions."""

    voices: dict[str | int, Note] = Field(default_factory=dict)


class Reference(Record):
    name: str
    files: tuple[Path, ...]
    audio: Blob
    note: Note

    @classmethod
    def read(cls, name: str, files: Sequence[Path], note: Note) -> Reference:
        split = note.split or draws("voice", name).choices(SPLITS, (8, 1, 1))[0]
        return cls(
            name=name, files=tuple(files), audio=Blobs.key(_flac(files)), note=note.replace(split=split)
        )

    def upload(self, blobs: Blobs) -> None:
        if blobs.put(_flac(self.files)) != self.audio:
            raise TalkoverError(f"{self.files[0]}: changed while it was being read; run the command again")


def _flac(files: Sequence[Path]) -> bytes:
    wave = np.zeros(0, np.float32)
    for file in files:
        if to_seconds(len(wave)) < LONGEST:
            channels = np.concatenate(list(stream(file, RATE, LONGEST)))
            wave = np.append(wave, trimmed(channels[:, channels.std(axis=0).argmax()]))
    wave = levelled(wave[: LONGEST * RATE])
    if (seconds := loud_seconds(wave)) < SHORTEST:
        raise TalkoverError(
            f"{files[0]}: holds {seconds:.1f} s of sound; a voice needs {SHORTEST} s of speech"
        )
    return to_bytes(wave)


class ReferenceFolder(Record):
    """Each file in the folder is one speaker, and so is each subfolder."""

    references: tuple[Reference, ...]

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        return {"references": _references(locate(value))} if isinstance(value, str | Path) else value


def _references(folder: Path) -> list[Reference]:
    files = defaultdict(list)
    for name, path in audio_files(folder).items():
        subfolder, inside, _ = name.partition("/")
        files[subfolder if inside else path.stem].append(path)
    notes = Notes.load(folder / NOTES) if (folder / NOTES).exists() else Notes()
    own = {str(name): note.model_dump(exclude_unset=True) for name, note in notes.voices.items()}
    if unknown := sorted(own.keys() - files.keys()):
        raise TalkoverError(f"{folder / NOTES}: no recording is named {unknown[0]!r} (leave out the suffix)")
    shared = notes.model_dump(exclude={"voices"})
    by_audio: dict[Blob, Reference] = {}
    for name, paths in files.items():
        reference = Reference.read(name, paths, Note(**shared | own.get(name, {})))
        if (first := by_audio.setdefault(reference.audio, reference)) is not reference:
            raise TalkoverError(f"{folder}: {first.name} and {name} are the same recording; remove one")
    return list(by_audio.values())
