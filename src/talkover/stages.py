"""The flow: which stages a recipe asks for, in order, and what each needs from the machine."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from talkover.direct.stage import Direct
from talkover.encode.labels import Label
from talkover.encode.stage import Encode
from talkover.engine.plan import Needs, Resources, local_cores
from talkover.gates.text import TextGates
from talkover.gates.timeline import TimelineGates
from talkover.judge.stage import Judge, JudgeGate
from talkover.listen.gates import AudioGates
from talkover.llm.config import LLMConfig
from talkover.mix.stage import Mix
from talkover.place.stage import Place
from talkover.recipe import Recipe
from talkover.recordings.stage import Transcribe
from talkover.speak.cast import Cast
from talkover.speak.stage import Speak
from talkover.stage import Context, Stage
from talkover.store.run import Run
from talkover.write.stage import Write

_GPU_BATCH = 16


def stages_of(recipe: Recipe, run: Run) -> Iterator[tuple[Stage[Any], Needs | None]]:
    """A stage with no needs runs wherever its neighbour does."""
    engine, light = recipe.engine, Context(recipe.seed, run.blobs)

    def needs(resources: Resources, llm: LLMConfig | None = None) -> Needs:
        if llm is None:
            default = Needs(batch=_GPU_BATCH if resources.gpus else 1)
        elif llm.endpoint:
            default = Needs(cpus=0.5, memory=1, workers=1, batch=4 * llm.concurrency)
        else:
            default = Needs(cpus=min(engine.cpus or local_cores(), 8), memory=5, batch=2 * llm.concurrency)
        return replace(default, **resources.model_dump(exclude_none=True))

    def on(need: Needs) -> Context:
        return replace(light, hardware=need.hardware)

    speaking, encoding = needs(engine.speak), needs(engine.encode)
    if recipe.recordings:
        yield Transcribe(recipe.transcribe, on(speaking)), speaking
    else:
        if recipe.seeds:
            writing = needs(engine.write, recipe.llm)
            limit = recipe.gates.max_seconds
            yield (
                Write(
                    recipe.write, on(writing), recipe.llm, run.meter, recipe.direct, recipe.discourse, limit
                ),
                writing,
            )
        profile, slots = recipe.timing.parsed(), recipe.labels.action_tokens
        yield Direct(recipe.direct, light, profile, recipe.lexicon, recipe.discourse, slots), None
        yield TextGates(recipe.gates, light, recipe.discourse, recipe.lexicon), None
        if recipe.judge.enabled:
            llm = recipe.judge.llm or recipe.llm
            judging = needs(engine.judge, llm)
            yield Judge(recipe.judge, on(judging), llm, run.meter), judging
            yield JudgeGate(recipe.judge, light, llm), None
        yield Cast(recipe.voices, light), None
        yield Speak(recipe.speak, on(speaking), recipe.voices, recipe.assistant_audio), speaking
        yield Place(recipe.place, light), None
        yield TimelineGates(recipe.gates, light), None
        yield Mix(recipe.acoustics, light), None
    yield Label(recipe.labels, light), None
    yield AudioGates(recipe.audio_gates, light), None
    yield Encode(recipe.encode, on(encoding)), encoding
