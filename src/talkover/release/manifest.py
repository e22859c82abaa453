"""What a release says about itself."""

import hashlib
import json
import re
from typing import Any

from pydantic import ValidationError

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.records import Record, Split, VoiceCredit, to_seconds
from talkover.store.folder import Folder
from talkover.store.ledger import Tally

RELEASE_FORMAT = 1
MANIFEST = "manifest.json"
CHECKSUMS = "SHA256SUMS"
LEDGER = "ledger.parquet"
TOKENIZER = "tokenizer.json"


class File(Record):
    path: str
    """Relative to the release."""
    size: int
    sha256: str

    @classmethod
    def of(cls, path: str, data: bytes) -> File:
        return cls(path=path, size=len(data), sha256=hashlib.sha256(data).hexdigest())

    def damage(self, folder: Folder) -> str | None:
        """What is wrong with the folder's copy of this file, if anything."""
        found, size = hashlib.sha256(), 0
        try:
            with folder.fs.open(folder.path(self.path)) as file:
                while block := file.read(1 << 22):
                    found.update(block)
                    size += len(block)
        except FileNotFoundError:
            return "missing"
        if size != self.size:
            return f"damaged: {size:,} bytes, where {self.size:,} were published"
        return None if found.hexdigest() == self.sha256 else "damaged: its checksum has changed"


class Shard(File):
    split: Split
    samples: int
    since: int
    """The version that wrote it. Later ones reuse it for as long as its samples are unchanged."""


class SplitSize(Record):
    samples: int
    length: int

    @property
    def seconds(self) -> float:
        return to_seconds(self.length)


class Parent(Record):
    """The version that this one follows."""

    version: int
    content: str


class Manifest(Record):
    format: int = RELEASE_FORMAT
    version: int
    content: str
    """A hash of the accepted samples. A run publishes a new version only when it changes."""
    parent: Parent | None
    created: str
    talkover: str
    job: str
    """The stamp of the job that made the samples."""
    models: dict[str, str]
    tally: Tally
    """How every input ended, after review."""
    near_duplicates: int
    """Accepted samples that were left out, because another split has nearly the same script."""
    splits: dict[Split, SplitSize]
    voices: tuple[VoiceCredit, ...]
    markers: dict[str, int]
    """The ids that follow the tokenizer's own in the anchor and action channels."""
    expectations: dict[str, int]
    """How many expectations of each suite were checked. All were met."""
    shards: tuple[Shard, ...]
    files: tuple[File, ...] = ()
    """Everything else in the release, apart from this manifest and the list of checksums."""
    recipe: dict[str, Any]

    @classmethod
    def read(cls, folder: Folder) -> Manifest:
        origin = f"{folder}/{MANIFEST}"
        try:
            values = json.loads(folder.read(MANIFEST))
            if values["format"] != RELEASE_FORMAT:
                raise TalkoverError(
                    f"{origin}: release format {values['format']}; this Talkover reads {RELEASE_FORMAT}"
                )
            return cls.model_validate(values)
        except ValidationError as error:
            raise explain(error, f"{origin} is damaged") from None
        except ValueError, KeyError, TypeError:
            raise TalkoverError(f"{origin} is damaged, or is not a Talkover manifest") from None

    def checksums(self, stored: bytes) -> bytes:
        """The input of `sha256sum --check`, given this manifest's own bytes."""
        files = (File.of(MANIFEST, stored), *self.files, *self.shards)
        return "".join(f"{file.sha256}  {file.path}\n" for file in files).encode()


def versions(releases: Folder) -> list[int]:
    """The published versions, oldest first. A folder is one only once it has its manifest."""
    names = (name for name in releases.names() if re.fullmatch(r"v[1-9]\d*", name))
    return sorted(int(name[1:]) for name in names if releases.exists(f"{name}/{MANIFEST}"))
