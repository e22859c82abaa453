"""What a job would cost, worked out from its inputs without loading a model or touching its folder."""

from dataclasses import dataclass
from tempfile import TemporaryDirectory

from talkover.audio import read_channels
from talkover.direct.parts import turn_seconds
from talkover.intake import take_in
from talkover.recipe import Recipe
from talkover.records import Sample, to_seconds
from talkover.stages import stages_of
from talkover.store.run import Run

# For each second of dialogue, in English with the default models, from the jobs in docs/benchmarks.md.
_CORE_SECONDS = {"write": 0.16, "judge": 0.09, "speak": 0.1, "transcribe": 0.4, "encode": 0.066}
_ENDPOINT_TOKENS = {"write": 70, "judge": 30}  # reckoned from the length of the prompts
_BYTES = 95_000  # in the run folder, with one release
_WRITTEN_SECONDS = 42
_SAMPLED = 200  # inputs whose length is looked at


@dataclass(frozen=True)
class Forecast:
    inputs: int
    hours: float
    """Of dialogue, before any is rejected."""
    core_hours: dict[str, float]
    tokens: int
    gigabytes: float


def forecast(recipe: Recipe) -> Forecast:
    with TemporaryDirectory() as folder:
        run = Run(folder)
        inputs = take_in(recipe, run)
        sampled = range(0, inputs.count, -(-inputs.count // _SAMPLED))
        seconds = inputs.count * sum(_seconds(inputs.get(i, run.blobs), run) for i in sampled) / len(sampled)
        core_hours, tokens = {}, 0.0
        for stage, _ in stages_of(recipe, run):
            share = seconds / recipe.takes if stage.name == "write" else seconds
            if (llm := getattr(stage, "llm", None)) and llm.endpoint:
                tokens += _ENDPOINT_TOKENS[stage.name] * share
            elif stage.name in _CORE_SECONDS:
                core_hours[stage.name] = _CORE_SECONDS[stage.name] * share / 3600
    return Forecast(inputs.count, seconds / 3600, core_hours, round(tokens), seconds * _BYTES / 1e9)


def _seconds(sample: Sample, run: Run) -> float:
    if sample.recording:
        return to_seconds(read_channels(run.blobs.get(sample.recording)).shape[1])
    if sample.script:
        return sum(turn_seconds(turn, sample.language) for turn in sample.script.turns)
    return _WRITTEN_SECONDS
