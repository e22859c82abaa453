"""Stages in a row, with each one's output stored under a fingerprint of all that decides it.

This one mechanism gives resume, and reruns only what a change affects.
"""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from talkover.hashing import digest
from talkover.records import Sample
from talkover.stage import Stage
from talkover.store.folder import Folder
from talkover.store.run import Shelf

Seconds = defaultdict[str, float]
"""The time spent inside each stage."""
_FIELDS: dict[str, TypeAdapter[Any]] = {
    name: TypeAdapter(field.rebuild_annotation()) for name, field in Sample.model_fields.items()
}


@dataclass(frozen=True)
class Step:
    stage: Stage[Any]
    shelf: Shelf

    @classmethod
    def of(cls, stage: Stage[Any], languages: frozenset[str]) -> Step:
        revisions = sorted({(model.name, model.revision) for model in stage.models(languages)})
        fingerprint = digest(stage.version, stage.context.seed, stage.settings(), revisions)
        return cls(stage, Shelf(stage=stage.name, fingerprint=fingerprint, reads=stage.reads))

    def apply(self, samples: Sequence[Sample], folder: Folder, spent: Seconds) -> list[Sample]:
        if not self.stage.stored:
            return list(map(_merged, samples, self._compute(samples, spent), strict=True))
        paths = [self.shelf.path(sample) for sample in samples]
        outputs = {path: _parse(data) for path in set(paths) if (data := folder.find(path))}
        missing = {path: sample for path, sample in zip(paths, samples, strict=True) if path not in outputs}
        for path, output in zip(missing, self._compute(list(missing.values()), spent), strict=True):
            folder.write(path, to_json(output))
            outputs[path] = output
        return [_merged(sample, outputs[path]) for sample, path in zip(samples, paths, strict=True)]

    def _compute(self, samples: Sequence[Sample], spent: Seconds) -> list[dict[str, Any]]:
        """The stage sees only the fields it declares, so nothing outside the fingerprint can affect it."""
        shown = [Sample.model_construct(**{f: getattr(s, f) for f in self.stage.reads}) for s in samples]
        kept = (*self.stage.writes, "verdicts")
        began = time.perf_counter()
        results = self.stage.process(shown) if shown else []
        spent[self.stage.name] += time.perf_counter() - began
        return [{field: getattr(result, field) for field in kept} for result in results]


def _parse(data: bytes) -> dict[str, Any]:
    return {name: _FIELDS[name].validate_python(value) for name, value in json.loads(data).items()}


def _merged(sample: Sample, output: dict[str, Any]) -> Sample:
    return sample.replace(**output | {"verdicts": sample.verdicts + output["verdicts"]})


def advance(samples: Sequence[Sample], steps: Sequence[Step], folder: Folder, spent: Seconds) -> list[Sample]:
    """Take samples through the steps. A rejected one goes no further."""
    results = list(samples)
    for step in steps:
        live = [index for index, sample in enumerate(results) if sample.status != "rejected"]
        for index, sample in zip(live, step.apply([results[i] for i in live], folder, spent), strict=True):
            results[index] = sample
    return results
