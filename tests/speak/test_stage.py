from dataclasses import replace

import numpy as np
import pytest

from talkover.audio import read_mono
from talkover.errors import SampleError
from talkover.mix.levels import SPEECH_DB, level_db
from talkover.records import RATE
from talkover.speak.cast import CastConfig
from talkover.speak.edges import EDGE, trimmed
from talkover.speak.stage import BANK_SIZE, Line, Speak, SpeakConfig
from talkover.stage import Hardware
from talkover.text.normalize import to_words

TEXTS = ("Could you book a table for two?", "It comes to $12.50 at 7:05pm.", "Mm-hmm.")


@pytest.fixture(scope="module")
def speak(context, studio):
    speak = Speak(SpeakConfig(), context, studio.config, assistant_audio=True)
    speak.studio = studio
    return speak


def babbling(monkeypatch, speak, times, on=""):
    """Make the voice go on and on, the first so many times that it is asked."""
    piper, calls = speak.studio.backends["piper"], []
    say = piper.say

    def babble(*arguments):
        calls.append(arguments)
        wave, rate = say(*arguments)
        return np.tile(wave, 8 if len(calls) <= times and on in arguments[0][0].text else 1), rate

    monkeypatch.setattr(piper, "say", babble)
    return calls


def test_words_are_timed_inside_levelled_clips(speak, dialogue, context):
    sample = speak.process_one(dialogue(*TEXTS))
    audio = read_mono(context.blobs.get(sample.speech.audio))
    assert sum(clip.length for clip in sample.speech.clips) == len(audio)
    for utterance, clip in zip(sample.utterances, sample.speech.clips, strict=True):
        edges = np.ravel(clip.spans)
        assert len(clip.spans) == len(utterance.words)
        assert (np.diff([0, *edges, clip.length]) >= 0).all()
        assert max(edges[0], clip.length - edges[-1]) < 0.45 * RATE
        assert level_db(audio[clip.offset :][edges[0] : edges[-1]]) == pytest.approx(SPEECH_DB, abs=3)


def test_audio_depends_on_the_seed_and_the_sample_alone(speak, dialogue, context):
    sample = dialogue(*TEXTS)
    *_, after_others = speak.process([dialogue("Something else first.", id="other"), sample])
    fresh = Speak(SpeakConfig(), replace(context, hardware=Hardware(threads=3)), CastConfig(), True)
    assert fresh.process_one(sample).speech == after_others.speech
    assert speak.process_one(sample.replace(id="other")).speech.audio != after_others.speech.audio


def test_a_line_that_cannot_be_rendered_costs_its_own_dialogue_alone(speak, dialogue, monkeypatch):
    piper = speak.studio.backends["piper"]
    say = piper.say

    def fussy(words, *rest):
        if words[0].text == "Never":
            raise SampleError("voice_failed", "it will not")
        return say(words, *rest)

    monkeypatch.setattr(piper, "say", fussy)
    bad, good = speak.process([dialogue("Never mind.", id="bad"), dialogue("That is good to hear.")])
    assert [verdict.code for verdict in bad.verdicts] == ["voice_failed"] and good.speech


def test_an_unrendered_assistant_gets_times_near_its_real_ones(speak, dialogue, monkeypatch):
    sample = dialogue(
        "Any news?", "I found three hotels near the station, and all of them have free parking."
    )
    user, rendered = speak.process_one(sample).speech.clips
    monkeypatch.setattr(speak, "assistant_audio", False)
    same_user, estimated = speak.process_one(sample).speech.clips
    assert (same_user, estimated.offset) == (user, None)
    assert estimated.length == pytest.approx(rendered.spans[-1][1] - rendered.spans[0][0], rel=0.2)


def test_only_the_failed_utterance_is_rendered_again(speak, dialogue, monkeypatch):
    calls = babbling(monkeypatch, speak, times=1)
    sample = speak.process_one(dialogue("Yes.", "That is good to hear."))
    assert [words[0].text for words, *_ in calls] == ["Yes", "That", "Yes"]
    assert sample.speech.clips[0].length < RATE


def test_a_voice_that_always_babbles_costs_only_its_dialogue(speak, dialogue, monkeypatch):
    babbling(monkeypatch, speak, times=100, on="Yes")
    given_up, next_one = speak.process([dialogue("Yes."), dialogue("Right.", id="next")])
    (verdict,) = given_up.verdicts
    assert (verdict.code, given_up.status, next_one.status) == ("too_long", "rejected", "accepted")
    assert verdict.value > verdict.threshold


def test_a_cloned_voice_reuses_checked_short_takes(speak, dialogue, folder, context):
    cast = CastConfig(folder=folder)
    cloning = Speak(SpeakConfig(), context, cast, assistant_audio=True)
    cloning.listener, cloning.studio.backends["match"].piper = speak.listener, speak.studio.backends["piper"]
    cloning.preflight(frozenset({"en"}))
    (folder / "ada.wav").unlink()
    samples = cloning.process([dialogue("Yes.", id=str(n), cast=cast) for n in range(30)])
    assert 1 < len({sample.speech.audio for sample in samples}) <= BANK_SIZE
    assert cloning.settings() == speak.settings()


def test_an_unclear_line_is_retaken_slower_and_kept_only_within_the_tolerance(speak, dialogue, monkeypatch):
    piper, paces = speak.studio.backends["piper"], []
    say, said = piper.say, dialogue("Please bring the yellow basket home.").utterances[0].words

    def mishear(words, voice, noise):
        paces.append(voice.pace)
        return say(said, voice, noise)

    monkeypatch.setattr(piper, "say", mishear)
    sample = dialogue("Please bring the yellow monkey home.")
    monkeypatch.setattr(speak, "config", speak.config.replace(attempts=2, unclear_words=1))
    assert speak.process_one(sample).status == "rejected" and paces[1] < paces[0]
    monkeypatch.setattr(speak, "config", speak.config.replace(unclear_words=1000))
    assert speak.process_one(sample).speech


def test_a_backchannel_that_lingers_is_retaken(speak):
    line = Line(to_words("Right.", "en"), speak.cast.voices["kristin-3"], "lingering")
    (take,) = speak.record([line])
    murmur = np.random.default_rng(0).normal(0, take.wave.std() / 30, RATE * 2 // 5).astype(np.float32)
    (hearing,) = speak.hear([line], [trimmed(np.concatenate([take.wave[:-EDGE], murmur]))])
    assert (take.hearing.fault, hearing.fault.code) == (None, "trails_off")


def test_a_drawn_speaker_passes_the_english_word_check(dialogue, context):
    voice = {"name": "new", "base": "drawn-39", "backend": "kokoro", "licence": "Apache-2.0"}
    cast = CastConfig(more=[voice], assistant={"en": "new", "zh": "lan"})
    speak = Speak(SpeakConfig(unclear_words=1), context, cast, assistant_audio=True)
    sample = speak.process_one(dialogue(TEXTS[0], cast=cast, speakers=("assistant",)))
    assert sample.voices["assistant"].backend == "kokoro"
    assert len(sample.speech.clips[0].spans) == 7
