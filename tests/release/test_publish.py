import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile
from builders import build_run, build_sample, commit_samples, tones
from publishing import cut

from talkover.encode.tensors import Tensors
from talkover.errors import TalkoverError
from talkover.records import spoken_text
from talkover.release.config import ReleaseConfig
from talkover.release.diff import describe, diff
from talkover.release.publish import publish
from talkover.release.reader import Release
from talkover.store.run import Run


def files(folder):
    return {path: path.read_bytes() for path in Path(str(folder)).rglob("*") if path.is_file()}


def test_rows_are_the_accepted_samples(published):
    run, release = published
    samples = {e.id: run.sample(e.key) for e in run.entries() if e.status == "accepted"}
    rows = list(release.rows(audio=True))
    assert sorted(row.id for row in rows) == sorted(samples)
    for row in rows:
        sample = samples[row.id]
        assert (row.split, row.timeline, row.voices) == (sample.split, sample.timeline, sample.voices)
        for name, array in Tensors.load(sample, run.blobs).arrays().items():
            np.testing.assert_array_equal(row.arrays[name], array, strict=True)
        np.testing.assert_allclose(row.user_audio, tones(row.timeline, "user"), atol=0.01)
        np.testing.assert_allclose(row.assistant_audio, tones(row.timeline, "assistant"), atol=0.01)
    assert [fate.status for fate in release.fates()].count("rejected") == 2


def test_a_copy_stands_alone_and_decodes_its_own_tokens(published, tmp_path):
    copy = Release(shutil.copytree(published[1].url, tmp_path / "copy"))
    row = next(copy.rows())
    said = " ".join(spoken_text(s.words) for s in row.timeline.segments if s.speaker == "assistant")
    assert copy.vocabulary.text(row.tensors.anchor) == said
    assert copy.manifest.markers["<vad_silence>"] == row.tensors.anchor[0]
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=copy.url, check=True)


def test_pyarrow_and_soundfile_alone_read_a_row(published):
    release = published[1]
    row = pq.read_table(f"{release.url}/{release.shards()[0].path}").to_pylist()[0]
    wave, rate = soundfile.read(io.BytesIO(row["assistant_audio"]["bytes"]))
    first = next(word for word in row["words"] if word["speaker"] == "assistant")
    assert (first["start"], len(wave) / rate) == (3.2, row["duration"])
    assert not wave[: round(3.2 * rate)].any() and wave[round(3.2 * rate) :].any()
    assert row["tool_calls"][0]["arguments"] == '{"city": "Oslo"}'
    hidden = next(utterance for utterance in row["utterances"] if utterance["hidden"])
    assert f"assistant: {hidden['text']}\n" in row["transcript"]


def test_datasets_opens_releases_with_empty_splits_and_no_assistant(published, tmp_path):
    import datasets

    sparse = cut(build_run(tmp_path / "run", accepted=2, assistant_audio=False)).folder.url
    whole, sparse = (datasets.load_dataset(url, cache_dir=tmp_path) for url in (published[1].url, sparse))
    assert whole.num_rows == {"train": 4, "validation": 2, "test": 2}
    assert all(row["assistant_audio"]["bytes"].startswith(b"fLaC") for row in whole["test"])
    assert sparse.num_rows == {"train": 2}
    assert [(row["assistant_audio"], row["assistant_codes"]) for row in sparse["train"]] == [(None, None)] * 2


def test_shards_do_not_depend_on_ledger_order(published, tmp_path):
    run = build_run(tmp_path, accepted=8, flagged=1, rejected=2)
    again = publish(run, reversed(list(run.entries())), ReleaseConfig(samples_per_shard=3))
    assert again.manifest.shards == published[1].manifest.shards


def test_unchanged_content_is_not_published_again_and_loads_nothing_heavy(published):
    code = f"""
import sys
from talkover.release.config import ReleaseConfig
from talkover.release.publish import publish
from talkover.store.run import Run
run = Run({published[0].folder.url!r})
found = publish(run, run.entries(), ReleaseConfig())
print(found.version, found.fresh, {{"great_expectations", "torch"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 False set()\n"


def test_a_new_version_reuses_shards_and_differs_by_the_decisions(location):
    run = build_run(location, accepted=4, flagged=1)
    first = cut(run)
    second = cut(run, {"s4": "accepted", "s3": "rejected"})
    old, new = Release(first.folder.url), Release(location)
    assert (second.version, new.manifest.parent.content) == (2, old.manifest.content)
    assert [(s.split, s.since) for s in new.shards()] == [("train", 1), ("train", 2), ("validation", 1)]
    assert [(c.id, c.change, c.why) for c in diff(old, new)] == [
        ("s3", "removed", "now rejected for review_noise; review: rejected by ann"),
        ("s4", "added", "was flagged for naturalness; review: accepted by ann"),
    ]
    assert not list(old.damage())
    run.releases.remove("v1")
    assert not list(new.damage())
    assert sorted(row.id for row in new.rows(audio=True)) == ["s0", "s1", "s2", "s4"]


def test_diff_names_the_changed_part_and_setting_and_v1_is_untouched(tmp_path):
    run = build_run(tmp_path, accepted=3)
    first = cut(run)
    before = files(first.folder)
    samples = [run.sample(entry.key) for entry in run.entries()]
    samples[0] = samples[0].replace(scores={"naturalness": 1.0})
    second = cut(commit_samples(run, samples, seed=7))
    assert list(describe(Release(first.folder.url), Release(second.folder.url))) == [
        "setting  seed: 0 -> 7",
        "changed  s0: new scores",
        "v1 to v2: 0 added, 0 removed, 1 changed; 1 of 2 shards reused",
    ]
    assert files(first.folder) == before


def test_a_damaged_shard_is_written_afresh_rather_than_reused(tmp_path):
    run = build_run(tmp_path, accepted=1, flagged=1)
    first = cut(run)
    Path(first.folder.path(first.manifest.shards[0].path)).write_bytes(b"rot")
    release = Release(cut(run, {"s1": "accepted"}).folder.url)
    assert not list(release.damage()) and len(list(release.rows())) == 2


def test_nothing_accepted_says_why(tmp_path):
    with pytest.raises(TalkoverError, match=r"2 rejected for naturalness, 1 flagged .* review"):
        cut(build_run(tmp_path, accepted=0, flagged=1, rejected=2))


def test_pages_keep_users_text_as_text_and_say_when_the_judge_was_off(tmp_path):
    run = Run(tmp_path)
    sample = build_sample(run.blobs, "<script>alert(1)</script>{{ 7*7 }}")
    voice = sample.voices["user"].replace(licence="a | <b>\nc")
    commit_samples(run, [sample.replace(voices={"user": voice})], judge={"enabled": False})
    folder = cut(run).folder
    report, card = folder.read("report.html").decode(), folder.read("README.md").decode()
    assert "&lt;script&gt;alert(1)&lt;/script&gt;{{ 7*7 }}" in report and "<script>alert" not in report
    assert r"| a \| \<b\> c |" in card
    assert "The judge was off" in report and "The judge was off" in card


def test_the_card_gives_each_model_its_licence_or_says_that_it_is_unknown(tmp_path):
    run = build_run(tmp_path, accepted=1)
    models = {"kyutai/mimi@abc": "abc", "coqui/XTTS-v2": "def", "someone/aligner": "123"}
    run.adopt(run.job().replace(models=models))
    card = cut(run).folder.read("README.md").decode()
    assert "| kyutai/mimi@abc | abc | CC BY 4.0 |" in card
    assert "| def | Coqui Public Model License: **non-commercial" in card
    assert "| someone/aligner | 123 | unknown" in card


def test_a_release_names_no_server_or_folder(tmp_path):
    run, prompt = Run(tmp_path), {"name": "prompt.txt", "text": "/slash/first"}
    places = {
        "llm": {"endpoint": "http://private-host:8000/v1", "model": "/home/private/writer"},
        "acoustics": {"noise": {"folder": "C:\\private\\cafe"}, "file": prompt},
        "train": {"curriculum": [{"release": "s3://private/turns"}]},
    }
    folder = cut(commit_samples(run, [build_sample(run.blobs, "s")], **places)).folder
    assert not [
        name for name in ("manifest.json", "README.md", "report.html") if b"private" in folder.read(name)
    ]
    recipe = Release(folder.url).manifest.recipe
    assert recipe["llm"]["model"] == "writer"
    assert recipe["acoustics"] == {"noise": {"folder": "cafe"}, "file": prompt}
