from collections import defaultdict

import pytest

from talkover.config import TextFile
from talkover.errors import TalkoverError
from talkover.records import SPLITS
from talkover.speak.cast import Cast, CastConfig

CAST = CastConfig()


def with_line(line):
    return CastConfig(catalogue=TextFile(name="mine.yaml", text=f"{CAST.catalogue.text}\n{line}"))


def test_no_base_voice_crosses_a_split_or_plays_both_sides():
    parts = defaultdict(set)
    for voice in CAST.voices.values():
        parts[voice.base].add(voice.split)
    assert all(len(splits) == 1 for splits in parts.values())
    assert sum(len(CAST.pool("en", split)) for split in SPLITS) >= 40


@pytest.mark.parametrize("split", SPLITS)
def test_every_voice_of_the_split_is_cast_and_no_other(dialogue, split):
    speakers = ("user", "assistant", "bystander")
    samples = [dialogue(*"abc", id=str(n), split=split, cast=CAST, speakers=speakers) for n in range(200)]
    pool = {voice.name for voice in CAST.pool("en", split)}
    assert {sample.voices["user"].name for sample in samples} == pool
    assert all(s.voices["bystander"].name in pool - {s.voices["user"].name} for s in samples)


def test_a_new_voice_changes_only_the_samples_that_it_takes(dialogue):
    voice = "{name: new, base: en_US-john-medium, split: train, licence: CC0}"
    more = CastConfig.load(overrides=[f"more=[{voice}]"])
    assert more.voices == with_line(f"- {voice}").voices
    pairs = [
        [dialogue("Hi.", id=str(n), cast=cast).voices["user"] for cast in (CAST, more)] for n in range(200)
    ]
    changed = [after.name for before, after in pairs if before != after]
    assert set(changed) == {"new"}
    assert len(changed) < 20


def test_editing_a_voice_changes_its_credit():
    assert CAST.voices["linda"].credit != CAST.voices["linda"].replace(pace=1.5).credit


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("- {name: linda, base: x, licence: CC0}", "already a voice named 'linda'"),
        ("- {name: x, base: x}", "licence"),
        ("- {name: x, base: x, licence: CC0, pich: 2}", "did you mean 'pitch'"),
        ("- {name: x, base: x, licence: CC0, language: zh}", "does not speak zh"),
        ("- {name: x, backend: xtts, licence: CC0}", "needs a recording"),
    ],
)
def test_a_bad_catalogue_is_named(line, message):
    with pytest.raises(TalkoverError, match=f"mine.yaml.*{message}"):
        with_line(line)


def test_an_unknown_assistant_is_named():
    with pytest.raises(TalkoverError, match="no voice named 'nobody'"):
        CastConfig.load(overrides=["assistant.en=nobody"])


def test_a_split_without_voices_is_refused_before_the_job(context):
    alone = TextFile(name="mine.yaml", text="- {name: linda, base: en_US-john-medium, licence: CC0}")
    with pytest.raises(TalkoverError, match="train split needs two voices"):
        Cast(CastConfig(catalogue=alone), context).preflight(frozenset({"en"}))
