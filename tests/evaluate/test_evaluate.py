import pytest
import torch
from builders import build_timeline, vocabulary
from duplex import tiny_model
from typer.testing import CliRunner

from talkover.cli import build_app
from talkover.evaluate import closed_loop, evaluate
from talkover.evaluate.cases import cases_in
from talkover.evaluate.config import EvaluateConfig
from talkover.evaluate.scoring import score
from talkover.model.config import Decoding
from talkover.model.decide import decide, noise_for
from talkover.model.lesson import Lesson
from talkover.model.network import Said, speaking
from talkover.model.reader import Reader, Step
from talkover.release.reader import Release
from talkover.store.folder import Folder


def test_training_teaches_turn_taking_in_closed_loop(trained):
    report = evaluate(trained.checkpoint, trained.release, "memory://learnt", EvaluateConfig())
    assert report.dialogues == 2
    assert report.systems[0].mean_error <= 1 / 8  # One miss in eight, as CPUs round differently.
    assert "trained on 0.5 minutes" in report.summary() and "learns very little" in report.summary()
    assert Folder("memory://learnt").names() == ["report.html", "report.json"]


@pytest.mark.parametrize("window", [128, 64])
def test_cases_run_side_by_side_as_each_would_alone_on_its_own_outputs(trained, window):
    model, row, decoding = tiny_model(window), next(Release(trained.release).rows("test")), Decoding()
    cases = cases_in(row.id, row.timeline, row.tensors.control.tolist())
    codes = torch.tensor(row.tensors.user_codes).long()
    lesson = Lesson.of(row.timeline, row.tensors)
    for case, steps in zip(cases, closed_loop.run_cases(model, lesson, cases, decoding), strict=True):
        said = Said(*(torch.tensor(getattr(lesson, name)).long() for name in Said._fields))
        said.left[~speaking(said.control)] = 0
        origin = next(start for start in range(0, 200, window // 4) if case.last - start <= window)
        noise, reader = (
            [noise_for(decoding, row.id, case.scenario, case.first)],
            Reader(vocabulary(), case.first),
        )
        for chunk, step in zip(range(case.first, case.first + 10), steps, strict=False):
            previous = model.before(said.at((None, slice(origin, chunk + 1))))
            state = model(codes[None, origin : chunk + 1], previous)[1]
            own = decide(model, state.at((0, [-1])), previous.at((0, [-1])), decoding, noise).at(0)
            assert reader.read(*(part.tolist() for part in own[:3])) == step
            for part, value in zip(said, own, strict=True):
                part[chunk] = value


def test_it_resumes_and_never_serves_a_stale_report(trained, tmp_path, monkeypatch):
    run_cases, ran = closed_loop.run_cases, []

    def dying(model, tensors, cases, decoding):
        ran.append(cases[0].sample)
        if len(ran) == 2:
            raise KeyboardInterrupt
        return run_cases(model, tensors, cases, decoding)

    monkeypatch.setattr(closed_loop, "run_cases", dying)
    paths = (trained.checkpoint, trained.release, str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        evaluate(*paths, EvaluateConfig())
    assert evaluate(*paths, EvaluateConfig()) == evaluate(*paths, EvaluateConfig())
    assert ran == ["s2", "s3", "s3"]
    assert evaluate(*paths, EvaluateConfig(split="test")).dialogues == 1


def test_trained_dialogues_are_never_cases(trained, tmp_path):
    command = ["eval", trained.checkpoint, "--out", str(tmp_path), "--set", "evaluate.split=all"]
    assert "on 2 unseen dialogues" in CliRunner().invoke(build_app(), command).stdout


def test_the_page_shows_misses_as_text_and_says_when_nothing_was_scored(trained, tmp_path):
    report = evaluate(trained.checkpoint, trained.release, str(tmp_path), EvaluateConfig(max_cases=1))
    case = cases_in("<i>id</i>", build_timeline(), [0] * 200)[0]
    report.write(Folder(tmp_path), [score(case, [Step(time=0, control=1, text="<script>{{ 1 + 1 }}")])])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<svg" in page and "&lt;script&gt;{{ 1 + 1 }}" in page
    assert "<script>" not in page and "<i>" not in page

    empty = report.replace(dialogues=0, systems=(report.systems[0].of("model", {}, []),))
    empty.write(Folder(tmp_path), [])
    assert "Nothing was scored" in (tmp_path / "report.html").read_text(encoding="utf-8")
