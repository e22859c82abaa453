"""Files to streams of seeds or scripts whose ids are unique and safe as file names."""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.hashing import digest
from talkover.inputs.files import Row, read_rows
from talkover.inputs.scripts import is_script, parse_script, script_row
from talkover.inputs.seeds import SEED_FIELDS, parse_seed, seed_row
from talkover.inputs.tools import Toolbox
from talkover.records import Script, Seed

MAX_ID_BYTES = 120
log = logging.getLogger(__name__)


def read_seeds(path: str | Path) -> Iterator[Seed]:
    """The seeds in a CSV, TSV, JSONL, JSON, YAML or text file."""
    return _seeds(Path(path), read_rows(Path(path), SEED_FIELDS))


def read_scripts(path: str | Path) -> Iterator[Script]:
    """The dialogues in a JSONL file in OpenAI's chat format."""
    return _scripts(Path(path), read_rows(Path(path), SEED_FIELDS))


def normalised_rows(path: Path) -> Iterator[dict[str, Any]]:
    """The seeds or scripts in a file, whichever it holds, as JSON objects that read as the same again."""
    rows = read_rows(path, SEED_FIELDS)
    head = list(islice(rows, 1))
    if head and is_script(head[0][1]):
        return map(script_row, _scripts(path, chain(head, rows)))
    return map(seed_row, _seeds(path, chain(head, rows)))


def _seeds(path: Path, rows: Iterable[Row]) -> Iterator[Seed]:
    return _records(path, rows, partial(parse_seed, toolbox=Toolbox(path.parent), origin=str(path)))


def _scripts(path: Path, rows: Iterable[Row]) -> Iterator[Script]:
    return _records(path, rows, partial(parse_script, toolbox=Toolbox(path.parent)))


def _records[Input: (Seed, Script)](
    path: Path, rows: Iterable[Row], parse: Callable[[Any], Input]
) -> Iterator[Input]:
    with closing(_Ids()) as ids:
        for place, row in rows:
            try:
                record = ids.claim(parse(row), place)
            except ValidationError as error:
                raise explain(error, place) from None
            except (ValueError, TalkoverError) as error:
                raise TalkoverError(f"{place}: {error}") from None
            yield record
        if not ids.count:
            raise TalkoverError(f"{path}: the file is empty: it holds no seed or script")


class _Ids:
    """The ids seen so far. They are kept in a temporary database, so memory stays flat."""

    def __init__(self) -> None:
        self.count = 0
        self._warned = False
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY COLLATE NOCASE, place) WITHOUT ROWID")

    def claim[Input: (Seed, Script)](self, record: Input, place: str) -> Input:
        """The record under a safe id that no earlier one has. One with no id is named by its content."""
        name = self._safe(record.id, place) or digest(record.model_dump(exclude_defaults=True))[:16]
        try:
            self._seen.execute("INSERT INTO seen VALUES (?, ?)", (name, place.rpartition(", ")[2]))
        except sqlite3.IntegrityError:
            (first,) = self._seen.execute("SELECT place FROM seen WHERE id = ?", (name,)).fetchone()
            if record.id:
                raise ValueError(f"duplicate id {name!r}, first used at {first}") from None
            raise ValueError(f"a duplicate of {first}; remove one, or give each an id") from None
        self.count += 1
        return record.replace(id=name)

    def _safe(self, given: str, place: str) -> str:
        if len(given.encode()) > MAX_ID_BYTES:
            raise ValueError(f"an id may be {MAX_ID_BYTES} bytes long; this one starts {given[:40]!r}")
        name = re.sub(r"[^\w.-]|^[.-]|\.(?=\.|$)", "_", given)
        if name != given and not self._warned:
            log.warning("%s: ids name files, so %r becomes %r; later ids likewise", place, given, name)
            self._warned = True
        return name

    def close(self) -> None:
        self._seen.close()
