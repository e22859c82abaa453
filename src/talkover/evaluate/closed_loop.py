"""Runs the model through cases, feeding it its own outputs.

A dialogue's scripted history is read once. Its cases then grow from that one cache side by side, each
masked so that it sees only the history before its own hand-over and its own chunks.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from transformers import DynamicCache

from talkover.evaluate.cases import Case
from talkover.model.config import Decoding
from talkover.model.decide import decide, noise_for
from talkover.model.lesson import Lesson
from talkover.model.network import DuplexModel, Said
from talkover.model.reader import Reader, Step


@torch.inference_mode()
def run_cases(
    model: DuplexModel, lesson: Lesson, cases: Sequence[Case], decoding: Decoding
) -> list[list[Step]]:
    """The steps of each of a dialogue's cases."""
    window, by_origin = model.shape.window, defaultdict(list)
    for case in cases:  # In a long dialogue the history starts late enough for the case to fit the window.
        origin = max(0, -((window - case.last) // (window // 4)) * (window // 4))
        by_origin[min(origin, case.first)].append(case)
    steps: dict[int, list[Step]] = {}
    for origin, group in by_origin.items():
        steps.update(zip(map(id, group), _branch(model, lesson, origin, group, decoding), strict=True))
    return [steps[id(case)] for case in cases]


def _branch(
    model: DuplexModel, lesson: Lesson, origin: int, cases: Sequence[Case], decoding: Decoding
) -> list[list[Step]]:
    def tensor(values: object) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=model.device)

    span = slice(origin, max(case.last for case in cases))
    heard = model.hear(tensor(lesson.user_codes[span])[None])[0]
    script = Said(
        *(tensor(part[span])[None] for part in (lesson.control, lesson.anchor, lesson.action, lesson.left))
    )
    history = model.before(script).at(0)
    at, ends = tensor([c.first - origin for c in cases]), tensor([c.last - origin for c in cases])

    cache, known = DynamicCache(), slice(max(1, int(at.max())))
    past = heard[None, known], history.at((None, known))
    gists = model.state(model.backbone(model.embed(*past), cache), *past).gist[0]
    gist = torch.nn.functional.pad(gists, (0, 0, 1, 0))[at]
    visible = torch.arange(known.stop, device=model.device) < at[:, None]

    readers = [Reader(model.vocabulary, case.first) for case in cases]
    noise = [noise_for(decoding, case.sample, case.scenario, case.first) for case in cases]
    steps: list[list[Step]] = [[] for _ in cases]
    live, said = tensor(range(len(cases))), history.at(at)
    while len(live):
        visible = torch.cat([visible, torch.eye(len(live), dtype=torch.bool, device=model.device)], 1)
        mask = torch.where(visible, 0.0, torch.finfo(torch.float32).min)[None, None]
        inputs = model.embed(heard[at], said)[None]
        hidden = model.backbone(inputs, cache, attention_mask=mask, position_ids=at[None])[0]
        rows = live.tolist()
        state = model.state(hidden, heard[at], said, gist)
        said = decide(model, state, said, decoding, [noise[i] for i in rows])
        for row, *tokens in zip(
            rows, said.control.tolist(), said.anchor.tolist(), said.action.tolist(), strict=True
        ):
            steps[row].append(readers[row].read(*tokens))
        going = at + 1 < ends[live]
        live, at, said, visible = live[going], at[going] + 1, said.at(going), visible[going]
        gist = state.gist[going]
    return steps
