import random
import sqlite3

from builders import build_sample, build_timeline, commit_samples
from publishing import cut

from talkover.records import Sample, Script, Turn
from talkover.release.duplicates import BANDS, BUCKET, SeenScripts, script_words, signature
from talkover.release.reader import Release
from talkover.store.run import Run


def seen():
    return SeenScripts(sqlite3.connect(":memory:"), 0.8)


def test_light_edits_are_found_and_half_rewritten_scripts_are_not():
    rng, scripts = random.Random(0), seen()
    for number in range(200):
        words = [f"w{rng.randrange(500)}" for _ in range(150)]
        edited, rewritten = words.copy(), words[:75] + [f"w{rng.randrange(500)}" for _ in range(75)]
        edited[40] = edited[90] = "other"
        assert scripts.admit(f"s{number}", "train", signature(words)) is None
        assert scripts.admit("take", "train", signature(edited)) is None
        assert scripts.admit("edited", "test", signature(edited)) == f"s{number}"
        assert scripts.admit("rewritten", "test", signature(rewritten)) is None


def test_formulaic_scripts_do_not_make_the_work_grow():
    scripts = seen()
    for number in range(100):
        scripts.admit(str(number), "train", signature(["hello", "there"]))
    assert scripts.db.execute("SELECT count(*) FROM bands").fetchone() == (BANDS * BUCKET,)


def test_words_ignore_case_and_punctuation_and_split_chinese():
    script = Script(id="a", turns=(Turn(speaker="user", text="OK, 好的wifi!"),))
    sample = Sample(id="a", group="a", split="train", language="zh", source="script", script=script)
    assert script_words(sample) == ["ok", "好", "的", "wifi"]


def test_the_published_twin_stays_or_else_the_training_one(tmp_path):
    run = Run(tmp_path)
    twins = [("a", "test", "x"), ("b", "train", "x"), ("c", "test", "y"), ("d", "train", "y")]
    samples = [build_sample(run.blobs, id, split, timeline=build_timeline(key)) for id, split, key in twins]
    assert cut(commit_samples(run, samples[:1])).near_duplicates == 0
    assert cut(commit_samples(run, samples)).near_duplicates == 2
    release = Release(tmp_path)
    assert sorted(row.id for row in release.rows()) == ["a", "d"]
    assert {f.id: f.reasons for f in release.fates() if f.status == "near_duplicate"} == {"b": "a", "c": "d"}
