"""The whole flow with real models, through the command line, and what its audio and tensors show."""

import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from builders import WORDS, vocabulary
from chat_server import chat_server

import talkover
from talkover.encode.codec import Codec
from talkover.encode.tensors import Control
from talkover.records import CHUNK, RATE, SPLITS, spoken_text
from talkover.release.reader import Release
from talkover.store.run import Run

TOPICS = [("the trains", "bistro"), ("the buses", "tavern"), ("the ferries", "cafe")]
CALL = {"id": "1", "type": "function", "function": {"name": "check", "arguments": '{"what": "times"}'}}
SETTINGS = [
    *(f"direct.{event}=1" for event in ("interrupt", "backchannel", "hesitate")),
    "llm.model=HuggingFaceTB/SmolLM2-135M-Instruct",
    *(f"judge.{name}={{reject: 0, flag: 0}}" for name in talkover.Recipe.load().judge.dimensions()),
    "train.epochs=1",
]


def messages(transport, place):
    lines = [
        ("user", f"I would like to find a quiet {place} for dinner tonight."),
        ("assistant", f"There is a small {place} by the river, with a garden that people seem to love."),
        ("user", f"Sounds good to me, I like a {place}."),
        ("assistant", f"The {place} also sells marmalade, porcelain and umbrellas on Sundays."),
        ("user", f"Can you check {transport}?"),
    ]
    chat = [{"role": role, "content": text} for role, text in lines]
    chat += [
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "1", "content": "ok"},
    ]
    return [*chat, {"role": "assistant", "content": f"All of {transport} leave at 7:05pm."}]


def talkover_cli(*arguments, status=0, cwd=None):
    done = subprocess.run(
        [sys.executable, "-m", "talkover", *map(str, arguments)], capture_output=True, text=True, cwd=cwd
    )
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    rows = [{"id": place, "messages": messages(transport, place)} for transport, place in TOPICS]
    rows.append({"id": "bad", "messages": messages("it", "[Cafe name]")})
    (folder / "scripts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = [
        "run",
        "--scripts",
        folder / "scripts.jsonl",
        "--out",
        folder / "run",
        *(f"--set={s}" for s in SETTINGS),
    ]
    return folder, command, talkover_cli(*command).stdout


@pytest.fixture(scope="module")
def rows(job):
    return list(Release(job[0] / "run/releases/v1").rows(audio=True))


def events(rows, kind):
    found = [(row, event) for row in rows for event in row.timeline.events if event.kind == kind]
    assert found
    return found


def level(wave):
    return float(np.sqrt(np.mean(wave**2)))


def test_it_ends_with_a_release_a_checkpoint_and_a_report(job):
    folder, _, summary = job
    status = json.loads(talkover_cli("status", folder / "run", "--json").stdout)
    assert [status[key] for key in ("inputs", "accepted", "flagged", "rejected")] == [4, 3, 0, 1]
    assert "1 (markup 1)" in summary and f"{status['accepted_hours']:.2f} hours" in summary
    talkover_cli("verify", folder / "run/releases/v1")
    assert list((folder / "run/checkpoints/v1").rglob("*.safetensors"))
    assert (folder / "run/reports/v1/report.html").exists()
    assert str(folder) not in (folder / "run/releases/v1/manifest.json").read_text()
    assert sum(len(talkover.load_release(folder / "run/releases/v1", split)) for split in SPLITS) == 3


def test_a_hidden_continuation_is_inaudible(rows):
    for row, event in events(rows, "interruption"):
        stopped, resumed = row.timeline.segments[event.target], event.end + RATE
        assert stopped.hidden and level(row.assistant_audio[event.start : event.end]) > 0.005
        assert not row.assistant_audio[event.end : resumed].any()
        assert level(row.user_audio[event.start : event.start + RATE // 2]) > 0.005


def test_a_backchannel_lies_inside_the_others_speech(rows):
    for row, event in events(rows, "backchannel"):
        turn = row.timeline.segments[event.target]
        own, other = (row.user_audio, row.assistant_audio)[:: 1 if event.speaker == "user" else -1]
        assert level(own[event.start : event.end]) > 0.005
        assert level(other[turn.start : event.start]) > 0.005 < level(other[event.end : turn.end])


def test_a_pause_is_room_tone_and_the_assistant_waits(rows):
    for row, event in events(rows, "pause"):
        middle = slice(event.start + RATE // 8, event.end - RATE // 8)
        assert 0 < level(row.user_audio[middle]) < 0.01 and not row.assistant_audio[middle].any()
        assert row.tensors.control[middle.start // CHUNK] == Control.LISTEN
    assert all(np.abs(row.user_audio.reshape(-1, CHUNK)).max(1).all() for row in rows)


def test_nothing_depends_on_later_user_audio(rows):
    row, event = events(rows, "interruption")[0]
    chunks = event.start // CHUNK
    for wave, codes in (
        (row.user_audio, row.tensors.user_codes),
        (row.assistant_audio, row.tensors.assistant_codes),
    ):
        assert (Codec().encode(wave[: chunks * CHUNK])[0] == codes[:chunks]).mean() > 0.99
    for row in rows:
        heard = np.flatnonzero(np.abs(row.user_audio.reshape(-1, CHUNK)).max(1) > 0.02)
        for chunk in np.flatnonzero(row.tensors.control >= Control.INTERRUPT):
            assert any(chunk - 6 <= heard[heard <= chunk])
    for row, event in events(rows, "tool_call"):
        called = np.flatnonzero((row.tensors.action == vocabulary().call_begin).any(1))
        assert (called[0] + 1) * CHUNK >= row.timeline.segments[event.segment].end


def test_the_tensors_decode_to_the_text_and_the_calls(job, rows):
    tokens = Release(job[0] / "run/releases/v1").vocabulary
    for row in rows:
        said = " ".join(spoken_text(s.words) for s in row.timeline.segments if s.speaker == "assistant")
        assert tokens.text(row.tensors.anchor) == said and "seven oh five" in said
        (call,) = tokens.actions(row.tensors.action.ravel()).calls
        assert (call.name, call.arguments) == ("check", {"what": "times"})
        assert len(row.user_audio) == len(row.assistant_audio) == CHUNK * len(row.tensors.control)


def stored(folder):
    return {path: path.stat().st_mtime_ns for path in (folder / "run/stages").rglob("*.json")}


def test_the_same_command_again_does_nothing(job):
    folder, command, summary = job
    before, again = stored(folder), talkover_cli(*command)
    assert again.stdout == summary and "job_started" not in again.stderr and stored(folder) == before
    assert os.listdir(folder / "run/releases") == ["v1"]


def test_beam_gives_the_same_samples_as_ray(job):
    folder, command, _ = job
    talkover_cli(
        *command,
        "--set=engine.name=beam",
        "--set=judge.enabled=false",
        "--out",
        folder / "beam",
        "--until=encode",
    )

    def content(run):
        samples = (run.sample(entry.key) for entry in run.entries())
        return {sample.id: (sample.content, sample.labels, sample.codes) for sample in samples}

    assert content(Run(folder / "beam")) == content(Run(folder / "run"))


def test_a_new_threshold_reruns_no_model(job, tmp_path):
    folder, command, _ = job
    subprocess.run(["cp", "-r", folder / "run", tmp_path / "run"], check=True)
    before = stored(tmp_path)
    settings = ["--set=judge.naturalness.flag=1", "--set=engine.name=beam"]
    summary = talkover_cli(*command, *settings, "--out", tmp_path / "run", "--until=encode").stdout
    assert "flagged     3 (naturalness 3)" in summary and stored(tmp_path) == before


def test_seeds_with_takes_and_no_assistant_audio(tmp_path):
    (tmp_path / "seeds.txt").write_text("making tea\n")

    def line(request):
        return "Put the {} by the {}.".format(*random.Random(request.get("seed", 0)).sample(WORDS.split(), 2))

    with chat_server(line) as server:
        settings = [
            f"llm.endpoint={server.url}",
            "direct.interrupt=0",
            "judge.enabled=false",
            "engine.name=beam",
        ]
        recipe = talkover.Recipe.load(
            overrides=[f"seeds={tmp_path / 'seeds.txt'}", "takes=2", "assistant_audio=false", *settings]
        )
        result = talkover.run(recipe, tmp_path / "run", until="release")
    first, second = Release(result.release).rows(audio=True)
    assert result.tokens > 0 and first.split == second.split and first.timeline != second.timeline
    assert first.assistant_audio is None and first.tensors.assistant_codes is None
    assert Control.SPEAK in first.tensors.control
    run = Run(result.folder)
    assert len({run.sample(entry.key).script.model_dump_json() for entry in run.entries()}) == 1
    assert Release(result.release).manifest.recipe["judge"]["enabled"] is False


@pytest.mark.parametrize(
    ("seeds", "flags", "message"),
    [
        ("id,subject\na,tea\n", [], "topic"),
        ("", [], "seeds.csv"),
        ("id,topic\na,tea\na,coffee\n", [], "line 3"),
        ("topic\ntea\n", ["--set=judg.enabled=false"], "did you mean 'judge'"),
        ("topic\ntea\n", ["--until=spek"], "the stages of this recipe are write, direct"),
        ("topic\ntea\n", ["--set=llm.endpoint=CLOSED", "--set=llm.retries=0"], "cannot be reached"),
        ("topic\ntea\n", ["--set=llm.model=nobody/nothing"], "could not download model nobody/nothing"),
    ],
)
def test_bad_input_gets_one_message_before_any_work(tmp_path, monkeypatch, seeds, flags, message):
    with chat_server(str) as server:
        flags = [flag.replace("CLOSED", server.url) for flag in flags]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1" if "nobody" in message else "0")
    (tmp_path / "seeds.csv").write_text(seeds)
    done = talkover_cli("run", "--seeds", "seeds.csv", "--until=release", *flags, status=2, cwd=tmp_path)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout


def test_init_copies_files_whose_edits_count(tmp_path):
    talkover_cli("init", tmp_path)
    (tmp_path / "pipelines/seeds.csv").write_text("topic\ntea\ncoffee\n")
    assert "kept" in talkover_cli("init", tmp_path).stdout
    forecast = talkover_cli("run", "pipelines/default.yaml", "--dry-run", cwd=tmp_path).stdout
    assert forecast.startswith("inputs      2 ") and not (tmp_path / "runs").exists()
