"""Writing and reading one Parquet shard."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from talkover.errors import TalkoverError
from talkover.release.columns import AUDIO, DESCRIPTION, SCHEMA, TENSORS, Row, to_rows, to_table
from talkover.release.manifest import File
from talkover.store.folder import Folder

GROUP = 16
"""Rows in a row group, the unit of reading. With audio, one is some tens of megabytes."""


class _Hashing(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.size, self.sha256 = file, 0, hashlib.sha256()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.size += len(data)
        self.sha256.update(data)
        return self.file.write(data)


def write_tables(folder: Folder, path: str, schema: pa.Schema, tables: Iterable[pa.Table]) -> File:
    """A Parquet file with a row group for each table, and a checksum on every page."""
    with folder.writing(path) as file:
        hashing = _Hashing(file)
        options = {"compression": "zstd", "write_page_checksum": True, "write_statistics": False}
        with pq.ParquetWriter(hashing, schema, **options) as writer:
            for table in tables:
                writer.write_table(table)
    return File(path=path, size=hashing.size, sha256=hashing.sha256.hexdigest())


def write_shard(folder: Folder, path: str, rows: Iterator[dict[str, Any]]) -> File:
    return write_tables(folder, path, SCHEMA, map(to_table, batched(rows, GROUP, strict=False)))


@contextmanager
def opened(folder: Folder, path: str) -> Iterator[pq.ParquetFile]:
    """A release's Parquet file. Nothing is read ahead, so columns that are not asked for stay untouched."""
    try:
        with folder.fs.open(folder.path(path), cache_type="none") as file:
            yield pq.ParquetFile(file, pre_buffer=not folder.local, page_checksum_verification=True)
    except FileNotFoundError:
        raise TalkoverError(f"{folder}/{path} is missing") from None
    except (OSError, pa.ArrowException) as error:
        raise TalkoverError(f"{folder}/{path} cannot be read: {str(error).splitlines()[0]}") from None


def read_groups(
    folder: Folder, path: str, columns: Sequence[str] | None = None, groups: Iterable[int] | None = None
) -> Iterator[pa.Table]:
    with opened(folder, path) as file:
        for group in range(file.num_row_groups) if groups is None else groups:
            yield file.read_row_group(group, columns, use_threads=False)


def read_shard(folder: Folder, path: str, *, audio: bool, tensors: bool) -> Iterator[Row]:
    columns = [*DESCRIPTION, *(TENSORS if tensors else ()), *(AUDIO if audio else ())]
    for table in read_groups(folder, path, columns):
        yield from to_rows(table)
