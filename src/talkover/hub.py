"""Pretrained models, from the Hugging Face hub or a local folder."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from talkover.errors import TalkoverError
from talkover.hashing import digest


@dataclass(frozen=True)
class Model:
    """Files that a back end needs. The job fetches them all before any long work starts."""

    name: str
    """A folder, or a hub id with an optional `@revision`."""
    files: tuple[str, ...] = ("config.json", "*.safetensors")
    """Glob patterns that must each match."""
    extras: tuple[str, ...] = ("*.json", "merges.txt", "*.jinja", "*.model")
    """Patterns fetched as well, where the repository has them."""

    @cached_property
    def path(self) -> Path:
        """The folder with the files. The hub is asked only for what the cache lacks."""
        folder = Path(self.name).expanduser()
        if not folder.is_dir():
            folder = self._download()
        if missing := self._missing(folder):
            raise TalkoverError(f"model {self.name} has no {missing[0]}")
        return folder

    @cached_property
    def revision(self) -> str:
        """The hub commit, or for a local folder a hash of its files' names, sizes and times."""
        if not Path(self.name).expanduser().is_dir():
            return self.path.name
        files = sorted(file for pattern in self.files for file in self.path.glob(pattern))
        return digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])

    def _missing(self, folder: Path) -> list[str]:
        return [pattern for pattern in self.files if not any(folder.glob(pattern))]

    def _download(self) -> Path:
        from huggingface_hub import constants, snapshot_download

        # Some mirrors advise setting this to decades, and the HTTP client overflows on more than 24 days.
        constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
        repo, _, revision = self.name.partition("@")

        def snapshot(cached: bool) -> Path:
            patterns = [*self.files, *self.extras]
            return Path(
                snapshot_download(
                    repo, revision=revision or None, allow_patterns=patterns, local_files_only=cached
                )
            )

        with suppress(OSError, ValueError):
            if not self._missing(folder := snapshot(cached=True)):
                return folder
        try:
            return snapshot(cached=False)
        except Exception as error:
            raise TalkoverError(
                f"could not download model {self.name}: {str(error).strip().splitlines()[0]} "
                "Check the name, the network and HF_TOKEN, or name a local folder in the recipe."
            ) from None
