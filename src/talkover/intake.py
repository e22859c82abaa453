"""From a user's seeds, scripts or recordings to the samples that a job starts with."""

from collections.abc import Iterator
from itertools import chain, groupby, islice
from pathlib import Path

from talkover.direct.parts import parts
from talkover.errors import TalkoverError
from talkover.inputs import read_scripts, read_seeds
from talkover.recipe import Recipe
from talkover.recordings import read_recordings
from talkover.records import Sample
from talkover.splits import SMALL_RUN, Splitter
from talkover.store.inputs import Inputs
from talkover.store.run import Run


def take_in(recipe: Recipe, run: Run) -> Inputs:
    """Reads and stores every input, so that a bad one is found before any model loads."""
    groups = islice(_groups(recipe, run), recipe.limit)
    first = list(islice(groups, SMALL_RUN + 1))
    splitter = Splitter.open(run.folder, recipe.splits, [group[0].group for group in first])
    if splitter.shares != recipe.splits:
        raise TalkoverError(
            f"splits: {run.folder} was started with {splitter.shares}, and its samples keep their splits; "
            "use those shares or a new run folder"
        )

    def samples() -> Iterator[Sample]:
        for sample in chain.from_iterable(chain(first, groups)):
            for take in range(1, (1 if sample.recording else recipe.takes) + 1):
                id = f"{sample.id}~t{take}" if take > 1 else sample.id
                yield sample.replace(id=id, split=splitter.split(sample.group))

    inputs = Inputs.store(samples(), run.blobs)
    splitter.save(run.folder)
    return inputs


def _groups(recipe: Recipe, run: Run) -> Iterator[list[Sample]]:
    """The samples of each input. Their split is filled in later."""
    if recipe.scripts:
        for script in read_scripts(Path(recipe.scripts)):
            called = {call.name for turn in script.turns for call in turn.calls}
            if recipe.only_tools is not None and not called.issubset(recipe.only_tools):
                continue
            yield [
                Sample(
                    id=p.id, group=script.id, split="train", language=p.language, source="script", script=p
                )
                for p in parts(script, recipe.gates.max_seconds)
            ]
    elif recipe.recordings:
        found = read_recordings(Path(recipe.recordings), run.blobs, recipe.transcribe)
        sample = Sample(
            id="", group="", split="train", language=recipe.transcribe.language, source="recording"
        )
        for group, cut in groupby(found, lambda part: part.group):
            yield [sample.replace(id=part.id, group=group, recording=part.audio) for part in cut]
    elif recipe.seeds:
        for seed in read_seeds(Path(recipe.seeds)):
            yield [
                Sample(
                    id=seed.id, group=seed.id, split="train", language=seed.language, source="seed", seed=seed
                )
            ]
    else:
        raise TalkoverError("the recipe names no inputs; give --seeds, --scripts or --recordings")
