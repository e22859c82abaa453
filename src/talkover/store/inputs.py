"""A job's inputs, stored in parts so that any worker can fetch one by its number."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import batched

from talkover.errors import TalkoverError
from talkover.records import Blob, Sample
from talkover.store.blobs import Blobs

_PART = 128


@dataclass
class Inputs:
    parts: list[Blob] = field(default_factory=list)
    count: int = 0
    languages: frozenset[str] = frozenset()
    _open: tuple[int, list[bytes]] = (-1, [])

    @classmethod
    def store(cls, samples: Iterable[Sample], blobs: Blobs) -> Inputs:
        inputs = cls()
        for part in batched(samples, _PART, strict=False):
            lines = (sample.model_dump_json(exclude_defaults=True).encode() for sample in part)
            inputs.parts.append(blobs.put(b"\n".join(lines)))
            inputs.count += len(part)
            inputs.languages |= {sample.language for sample in part}
        return inputs

    def get(self, index: int, blobs: Blobs) -> Sample:
        part, line = divmod(index, _PART)
        if self._open[0] != part:
            if (data := blobs.folder.find(blobs.name(self.parts[part]))) is None:
                raise TalkoverError(
                    f"a worker cannot see {blobs.folder}; on a cluster, --out must be shared storage"
                )
            self._open = part, data.split(b"\n")
        return Sample.model_validate_json(self._open[1][line])
