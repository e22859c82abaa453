"""Fills a draft with shards, checks them, and describes them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import Any

from talkover.encode.vocabulary import MARKERS, Vocabulary
from talkover.records import SPLITS
from talkover.release.columns import to_values
from talkover.release.config import ReleaseConfig
from talkover.release.draft import Draft
from talkover.release.facts import Facts
from talkover.release.manifest import LEDGER, TOKENIZER, Manifest, Parent, Shard, versions
from talkover.release.pages import card, report
from talkover.release.plan import LEDGER_SCHEMA, Plan
from talkover.release.reader import Release
from talkover.release.shards import read_shard, write_shard, write_tables
from talkover.release.survey import Survey
from talkover.release.validate import Validator
from talkover.store.run import Job


def assemble(draft: Draft, plan: Plan, job: Job, config: ReleaseConfig, content: str) -> Manifest:
    validator = Validator(config.suites.parsed())
    vocabulary = Vocabulary.load(job.recipe["labels"]["tokenizer"])
    history = [Release(f"{draft.releases}/v{n}") for n in versions(draft.releases) if n < draft.version]
    near_duplicates = plan.choose(history, config.near_duplicate)

    facts, survey, shards = Facts(plan.db, vocabulary, job.recipe.get("direct", {})), Survey(), []
    for shard in _shards(draft, plan, history[-1] if history else None, config.samples_per_shard):
        shards.append(shard)
        for row in read_shard(draft.folder, shard.path, audio=shard.since == draft.version, tensors=True):
            facts.add(row)
            survey.add(row)

    parent = history[-1].manifest if history else None
    manifest = Manifest(
        version=draft.version,
        content=content,
        parent=Parent(version=parent.version, content=parent.content) if parent else None,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        talkover=version("talkover"),
        job=job.stamp,
        models=_unlocated(job.models),
        tally=plan.tally,
        near_duplicates=near_duplicates,
        splits=survey.splits(),
        voices=survey.credits(),
        markers={marker: vocabulary.text_size + n for n, marker in enumerate(MARKERS)},
        expectations=validator.check(facts),
        shards=tuple(sorted(shards, key=lambda shard: SPLITS.index(shard.split))),
        recipe=_unlocated(job.recipe | {"release": config.model_dump()}) | {"encode": job.recipe["encode"]},
    )
    examples = [plan.sample(id) for *_, id in survey.examples]
    files = (
        draft.write("report.html", report(manifest, survey, examples, plan.run.blobs).encode()),
        draft.write(TOKENIZER, vocabulary.tokenizer_json.encode()),
        write_tables(draft.folder, LEDGER, LEDGER_SCHEMA, plan.ledger()),
        draft.write("README.md", card(manifest, survey).encode()),
    )
    return manifest.replace(files=files)


def _unlocated(setting: Any) -> Any:
    """A release travels, so it gives only the last part of a path or URL, and no server's address."""
    match setting:
        case {"name": _, "text": _}:
            return setting
        case dict():
            return {_unlocated(key): _unlocated(value) for key, value in setting.items()}
        case list() | tuple():
            return [_unlocated(value) for value in setting]
        case str() if re.match(r"https?://\S+$", setting):
            return "(a server)"
        case str() if re.match(r"(~?/|[A-Za-z]:\\|\w+://).*$", setting):
            return PureWindowsPath(setting).name
    return setting


def _shards(draft: Draft, plan: Plan, previous: Release | None, size: int) -> Iterator[Shard]:
    """Put each shard in the draft: the previous version's if unchanged and sound, then new ones."""
    if previous:
        for shard in previous.manifest.shards:
            if plan.unchanged(shard) and not shard.damage(previous.folder):
                draft.reuse(previous.folder, shard.path)
                plan.keep(shard)
                yield shard
    run = plan.run
    for new in plan.new_shards(size):
        rows = plan.fetch(lambda key: to_values(run.sample(key), run.blobs), new.keys)
        file = write_shard(draft.folder, new.path, rows)
        yield Shard(**file.model_dump(), split=new.split, samples=len(new.keys), since=draft.version)
