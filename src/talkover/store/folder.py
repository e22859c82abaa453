"""A folder on a local disk or any fsspec store, where every write is atomic."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from talkover.errors import TalkoverError


class Folder:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        try:
            self.fs, self.root = url_to_fs(os.fspath(location))
        except (ImportError, ValueError) as error:
            raise TalkoverError(f"{location}: {error}") from None
        self.local = isinstance(self.fs, LocalFileSystem)
        self.url: str = self.root if self.local else os.fspath(location).rstrip("/")

    def __str__(self) -> str:
        return self.url

    def __truediv__(self, name: str) -> Folder:
        return Folder(f"{self.url}/{name}")

    def path(self, name: str) -> str:
        """The path of a file, as `self.fs` knows it."""
        return f"{self.root}/{name}"

    def exists(self, name: str) -> bool:
        self.fs.invalidate_cache()
        return bool(self.fs.exists(self.path(name)))

    def read(self, name: str) -> bytes:
        return self.fs.cat_file(self.path(name))

    def find(self, name: str) -> bytes | None:
        """The file's bytes, or None if there is no such file."""
        try:
            return self.read(name)
        except FileNotFoundError, NotADirectoryError:
            return None

    def names(self, name: str = "") -> list[str]:
        """What is directly inside a subfolder, sorted."""
        self.fs.invalidate_cache()
        try:
            paths = self.fs.ls(self.path(name), detail=False)
        except FileNotFoundError, NotADirectoryError:
            return []
        return sorted(path.rstrip("/").rpartition("/")[2] for path in paths)

    def write(self, name: str, data: bytes) -> None:
        with self.writing(name) as file:
            file.write(data)

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        """A file that appears whole when the block ends, or not at all."""
        path = self.path(name)
        if not self.local:
            file = self.fs.open(path, "wb")
            try:
                yield file
            except BaseException:
                file.discard()
                raise
            file.close()
            return
        draft = f"{path}.{uuid.uuid4().hex}.tmp"
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(draft, "wb") as file:
                yield file
            os.replace(draft, path)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise TalkoverError(f"the disk that holds {self} is full; free some space") from None
            raise
        finally:
            with suppress(OSError):
                os.remove(draft)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm(self.path(name), recursive=True)
