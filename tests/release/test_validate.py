import pytest
from builders import build_run, build_sample, commit_samples, segment
from publishing import cut

from talkover.encode.tensors import Tensors, store_arrays
from talkover.errors import TalkoverError
from talkover.records import CHUNK, Habits, Seed, Timeline
from talkover.release.config import ReleaseConfig
from talkover.store.run import Run


def test_each_broken_expectation_is_named_and_nothing_is_published(tmp_path):
    run = Run(tmp_path)
    a, b, c, d = (build_sample(run.blobs, *args) for args in [("a",), ("b", "test"), ("c",), ("d",)])
    cut(commit_samples(run, [d]))
    codes = Tensors.load(c, run.blobs).user_codes[1:] + 2048
    broken = [
        a,
        b.replace(voices=a.voices, group="a"),
        c.replace(codes=store_arrays({"user_codes": codes}, run.blobs)),
        d.replace(split="validation", voices={}),
    ]
    with pytest.raises(TalkoverError) as error:
        cut(commit_samples(run, broken))
    assert {line.strip().split(" (")[0] for line in str(error.value).splitlines()[1:]} == {
        "schema.yaml: audio, tensors and timeline are equally long",
        "schema.yaml: a synthetic user has a named voice",
        "ranges.yaml: codes fit Mimi's codebooks",
        "split_hygiene.yaml: no user voice is in two splits",
        "split_hygiene.yaml: takes and parts of one input are in one split",
        "split_hygiene.yaml: a published sample keeps its split; to split differently, use a new run folder",
    }
    assert "equally long (c: 3840)" in str(error.value)
    assert run.releases.names() == ["v1"]


def test_missing_events_fail_only_if_they_were_asked_for(tmp_path):
    run = Run(tmp_path)
    turns = tuple(segment(("user", "assistant")[n % 2], n * 0.32, "yes") for n in range(8))
    plain = build_sample(run.blobs, timeline=Timeline(length=17 * CHUNK, segments=turns, events=()))
    samples = [plain.replace(id=f"s{n}") for n in range(100)]
    with pytest.raises(TalkoverError, match=r"asks for are present \(interruption: 0\)"):
        cut(commit_samples(run, samples, direct={"interrupt": 1, "hesitate": 0}))
    patient = Seed(id="s", topic="t", habits=Habits(interrupt=0))
    assert cut(commit_samples(run, [s.replace(seed=patient) for s in samples], direct={"interrupt": 1})).fresh


@pytest.mark.parametrize(
    ("expectation", "message"),
    [
        ("{type: expect_column_values_to_be_between, kwargs: {column: seconds, max_value: 9}}", "s0: 15.84"),
        ("{type: expect_column_max_to_be_between, kwargs: {column: seconds, max_value: 9}}", "found 15.84"),
        ("{type: expect_column_values_to_not_be_null, kwargs: {column: secs}}", '"secs"'),
    ],
)
def test_a_users_own_suite(tmp_path, expectation, message):
    (suite := tmp_path / "mine.yaml").write_text(f"table: samples\nexpectations: [{expectation}]")
    with pytest.raises(TalkoverError, match=message):
        cut(build_run(tmp_path / "run", accepted=1), suites={"ranges": suite})


@pytest.mark.parametrize(
    ("table", "expectation", "message"),
    [
        ("rows", "", "table"),
        ("samples", "{type: expect_miracles, kwargs: {}}", "expect_miracles"),
        ("samples", "{type: expect_column_values_to_not_be_null, kwargs: {colum: id}}", "colum"),
        ("samples", "{kwargs: {column: id}}", "type"),
    ],
)
def test_a_malformed_suite_is_refused_before_any_work(tmp_path, table, expectation, message):
    (suite := tmp_path / "mine.yaml").write_text(f"table: {table}\nexpectations: [{expectation}]")
    with pytest.raises(TalkoverError, match=f"mine.yaml: .*{message}"):
        ReleaseConfig(suites={"ranges": suite}).check()
