"""Which split an input belongs to. It is settled before any voice is cast, and never changes."""

import json
from collections.abc import Sequence
from itertools import chain, repeat

from pydantic import Field

from talkover.config import Config
from talkover.hashing import draws
from talkover.records import Record, Split
from talkover.store.folder import Folder

SMALL_RUN = 40
"""With at most this many inputs, chance could leave a held-out split empty."""
_FILE = "splits.json"


class SplitConfig(Config):
    validation: float = Field(0.1, ge=0, le=0.5)
    """The share of inputs held out for validation. A run keeps the shares that it started with."""
    test: float = Field(0.1, ge=0, le=0.5)
    """The share held out for testing."""


class Splitter(Record):
    format: int = 1
    shares: SplitConfig
    pinned: dict[str, Split] = Field(default_factory=dict)

    @classmethod
    def open(cls, folder: Folder, shares: SplitConfig, first_groups: Sequence[str]) -> Splitter:
        """The run's own splitter or, for a new run, one that gives even a few inputs their shares."""
        if data := folder.find(_FILE):
            return cls.model_validate(json.loads(data))
        pinned: dict[str, Split] = {}
        if len(first_groups) <= SMALL_RUN:
            ranked = sorted(first_groups, key=_position)
            held: list[Split] = []
            for split in ("test", "validation"):
                if share := getattr(shares, split):
                    held += [split] * min(max(2, round(share * len(ranked))), len(ranked) // 3)
            pinned = dict(zip(ranked, chain(held, repeat("train")), strict=False))
        return cls(shares=shares, pinned=pinned)

    def save(self, folder: Folder) -> None:
        folder.write(_FILE, self.model_dump_json().encode())

    def split(self, group: str) -> Split:
        if group in self.pinned:
            return self.pinned[group]
        position = _position(group)
        if position < self.shares.test:
            return "test"
        return "validation" if position < self.shares.test + self.shares.validation else "train"


def _position(group: str) -> float:
    return draws("split", group).random()
