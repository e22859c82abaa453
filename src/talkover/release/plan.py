"""Decides which samples a version holds, and in which shards. It works in a database on disk."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import batched

import pyarrow as pa

from talkover.hashing import digest
from talkover.records import SPLITS, Blob, Sample, Split
from talkover.release.duplicates import SeenScripts, script_words, signature
from talkover.release.manifest import RELEASE_FORMAT, Shard
from talkover.release.reader import Fate, Release
from talkover.release.shards import GROUP
from talkover.store.ledger import ROWS_PER_GROUP, Entry, Tally
from talkover.store.run import Run

LEDGER_SCHEMA = pa.schema(dict.fromkeys(Fate.model_fields, pa.string()))


@dataclass(frozen=True)
class NewShard:
    path: str
    split: Split
    keys: list[Blob]


class Plan:
    def __init__(self, db: sqlite3.Connection, run: Run, entries: Iterable[Entry], inputs: int) -> None:
        self.db, self.run = db, run
        self.tally = Tally(inputs=inputs)
        db.execute("CREATE TABLE entries (id PRIMARY KEY, split, status, reasons, review, key) WITHOUT ROWID")
        for e in entries:
            self.tally = self.tally.counting(e)
            row = (e.id, e.split, e.status, " ".join(e.reasons), e.review, e.key)
            db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)

    def content(self, threshold: float) -> str:
        """A hash of everything that decides which samples are released."""
        keys = hashlib.sha256()
        for (key,) in self.db.execute("SELECT key FROM entries WHERE status = 'accepted' ORDER BY id"):
            keys.update(key.encode())
        return digest(RELEASE_FORMAT, threshold, keys.hexdigest())

    def choose(self, history: Iterable[Release], threshold: float) -> int:
        """Leave out near-duplicates across splits, and say how many. Of two, the one that is already
        published stays, or else the one in training."""
        db = self.db
        for table in ("published", "chosen", "twins", "seen", "bands", "facts"):  # after a lost race
            db.execute(f"DROP TABLE IF EXISTS {table}")
        db.executescript("""
            CREATE TABLE published (id PRIMARY KEY, split, shard, parts) WITHOUT ROWID;
            CREATE TABLE chosen (id PRIMARY KEY, split, key, parts, script, habits, shard) WITHOUT ROWID;
            CREATE TABLE twins (id PRIMARY KEY, twin) WITHOUT ROWID;
        """)
        for release in history:
            released = ((f.id, f.split, f.shard, f.parts) for f in release.fates() if f.shard)
            db.executemany("REPLACE INTO published VALUES (?, ?, ?, ?)", released)
        seen = SeenScripts(db, threshold)
        by_priority = db.execute("""
            SELECT key FROM entries e LEFT JOIN published p USING (id) WHERE status = 'accepted'
            ORDER BY p.id IS NULL, e.split != 'train', e.split = 'test', id
        """)
        for key, sample in self.fetch(
            lambda key: (key, self.run.sample(key)), (key for (key,) in by_priority)
        ):
            words = script_words(sample)
            if (twin := seen.admit(sample.id, sample.split, signature(words))) is not None:
                db.execute("INSERT INTO twins VALUES (?, ?)", (sample.id, twin))
            else:
                habits = sample.seed.habits.model_dump_json() if sample.seed else None
                row = (sample.id, sample.split, key, _parts(sample), digest(words), habits)
                db.execute("INSERT INTO chosen VALUES (?, ?, ?, ?, ?, ?, NULL)", row)
        db.execute("CREATE INDEX by_shard ON published (shard)")
        return db.execute("SELECT count(*) FROM twins").fetchone()[0]

    def unchanged(self, shard: Shard) -> bool:
        """Whether every sample in a shard of the previous version is still wanted just as it is."""
        query = "SELECT count(*) FROM published p JOIN chosen USING (id, split, parts) WHERE p.shard = ?"
        return self.db.execute(query, (shard.path,)).fetchone()[0] == shard.samples

    def keep(self, shard: Shard) -> None:
        query = "UPDATE chosen SET shard = :path WHERE id IN (SELECT id FROM published WHERE shard = :path)"
        self.db.execute(query, {"path": shard.path})

    def new_shards(self, size: int) -> Iterator[NewShard]:
        """Shards for the samples that no kept one holds. Ordering by hash mixes them."""
        for split in SPLITS:
            query = "SELECT id, key, parts FROM chosen WHERE split = ? AND shard IS NULL ORDER BY key"
            rows = self.db.execute(query, (split,))
            while members := rows.fetchmany(size):
                path = f"data/{split}-{digest([(id, parts) for id, _, parts in members])[:16]}.parquet"
                self.db.executemany(
                    "UPDATE chosen SET shard = ? WHERE id = ?", [(path, m[0]) for m in members]
                )
                yield NewShard(path, split, [key for _, key, _ in members])

    def ledger(self) -> Iterator[pa.Table]:
        rows = self.db.execute("""
            SELECT id, e.split,
                iif(twin NOTNULL, 'near_duplicate', iif(shard NOTNULL, 'released', status)),
                ifnull(twin, reasons), review, ifnull(shard, ''), ifnull(parts, '')
            FROM entries e LEFT JOIN chosen USING (id) LEFT JOIN twins USING (id) ORDER BY id
        """)
        while group := rows.fetchmany(ROWS_PER_GROUP):
            yield pa.table(list(zip(*group, strict=True)), schema=LEDGER_SCHEMA)

    def sample(self, id: str) -> Sample:
        return self.run.sample(*self.db.execute("SELECT key FROM chosen WHERE id = ?", (id,)).fetchone())

    def fetch[T](self, read: Callable[[Blob], T], keys: Iterable[Blob]) -> Iterator[T]:
        """Read in order: from an object store, several at a time."""
        if self.run.folder.local:
            yield from map(read, keys)
            return
        with ThreadPoolExecutor(GROUP) as pool:
            for batch in batched(keys, GROUP, strict=False):
                yield from pool.map(read, batch)


def _parts(sample: Sample) -> str:
    parts = {
        "script": (sample.group, sample.language, sample.source, sample.seed, sample.script),
        "voices": sorted(sample.voices.items()),
        "timeline": sample.timeline,
        "audio": sample.audio,
        "labels": sample.labels,
        "codes": sample.codes,
        "scores": sorted(sample.scores.items()),
    }
    return " ".join(f"{name}:{digest(value)[:12]}" for name, value in parts.items())
