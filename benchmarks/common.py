"""Running stages in this process, for benchmarks that look at samples rather than at the engine."""

from collections import defaultdict

from talkover.engine.flow import Step, advance
from talkover.intake import take_in
from talkover.recipe import Recipe
from talkover.stages import stages_of
from talkover.store.run import Run


def steps_and_samples(folder, *overrides):
    """{stage name: step} and the inputs of a recipe. Outputs are stored in `folder`, so a rerun resumes."""
    recipe, run = Recipe.load(overrides=["engine.cpus=1", *overrides]), Run(folder)
    inputs = take_in(recipe, run)
    steps = {}
    for stage, _ in stages_of(recipe, run):
        stage.preflight(inputs.languages)
        steps[stage.name] = Step.of(stage, inputs.languages)
    return steps, [inputs.get(index, run.blobs) for index in range(inputs.count)]


def through(samples, steps, names, folder):
    chosen = [steps[name] for name in names.split()]
    batches = (samples[at : at + 32] for at in range(0, len(samples), 32))
    return [
        sample
        for batch in batches
        for sample in advance(batch, chosen, Run(folder).folder, defaultdict(float))
    ]
