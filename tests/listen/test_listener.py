import numpy as np
import pytest
from spoken import SENTENCE, say, silence

from talkover.audio import resample
from talkover.listen import AlignConfig, ChecksConfig, Expected, Listener
from talkover.listen.transcripts import letter_errors, slips
from talkover.pitch import median_pitch
from talkover.records import RATE
from talkover.stage import Hardware
from talkover.text.normalize import to_words

MANDARIN = "请问附近有什么好吃的餐厅？"


@pytest.fixture(scope="module")
def listener():
    return Listener(AlignConfig(), ChecksConfig(), Hardware())


def fault(listener, wave, text, language="en"):
    (hearing,) = listener.hear([wave], [to_words(text, language)], language, [Expected(pace=1)])
    return hearing.fault


@pytest.mark.parametrize(
    "text", [SENTENCE, "Mm-hmm.", "Uh-huh.", "Yes.", "Okay, send it to Khadija Nakahara at 7 pm, ref QX409."]
)
def test_clean_speech_passes_with_hums_names_and_codes(listener, text):
    assert fault(listener, say(text), text) is None


@pytest.mark.parametrize(
    "expected",
    [SENTENCE, SENTENCE.replace("two", "nine"), SENTENCE[:20], f"{SENTENCE}<|endoftext|>Thanks.", "No, no."],
)
def test_whisper_writes_what_it_hears_whatever_is_expected(listener, expected):
    clip = resample(say(SENTENCE), RATE, 16_000)
    assert listener.whisper.transcribe(clip, "en", 48_000, expected) == SENTENCE


@pytest.mark.parametrize(
    ("old", "new"), [(" station", ""), ("station", "station today"), ("two", "nine"), ("little ", "")]
)
def test_a_swallowed_added_or_swapped_word_is_caught(listener, old, new):
    found = fault(listener, say(SENTENCE.replace(old, new)), SENTENCE)
    assert found.code in ("wrong_words", "words_not_heard", "uncovered_speech")


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda wave: np.r_[wave, silence(0.2), wave[36_000:18_000:-1]], "uncovered_speech"),
        (lambda wave: resample(wave, 14_000, RATE), "too_slow"),
        (lambda wave: resample(wave, 36_000, RATE), "too_fast"),
        (lambda wave: np.r_[wave[: np.flatnonzero(np.abs(wave) > 0.05)[-1]], silence(0.1)], "cut_off"),
    ],
)
def test_spoilt_audio_is_named_with_value_and_threshold(listener, spoil, code):
    found = fault(listener, spoil(say(SENTENCE)), SENTENCE)
    assert found.code == code
    assert (found.value < found.threshold) == (code == "too_slow")


def test_a_misread_sample_rate_shows_in_pace_and_pitch_together(listener):
    wave, words = say("Book the table."), to_words("Book the table.", "en")
    voice = Expected(pace=1, pitch=median_pitch(wave))
    clean, slow = listener.hear([wave, resample(wave, 16_000, RATE)], [words] * 2, "en", [voice] * 2)
    assert (clean.fault, slow.fault.code) == (None, "wrong_rate")


def test_a_babbled_tail_on_one_word_is_caught(listener):
    assert fault(listener, np.r_[say("Yes."), say(SENTENCE)[36_000:12_000:-1], silence(0.1)], "Yes.")


def test_mandarin_passes_unless_a_word_is_far_off(listener):
    wave = say(MANDARIN, "lan")
    assert fault(listener, wave, MANDARIN, "zh") is None
    assert fault(listener, wave, MANDARIN.replace("附近", "广场"), "zh").code == "wrong_words"


def test_one_bad_clip_leaves_the_others_as_they_were(listener):
    words = [to_words(text, "en") for text in (SENTENCE, "Hello.", "Yes.")]
    first, bad, last = listener.hear([say(SENTENCE), silence(1), say("Yes.")], words, "en")
    assert (bad.spans, bad.fault.code) == ((), "no_speech")
    assert [first, last] == listener.hear([say(SENTENCE), say("Yes.")], words[::2], "en")


@pytest.mark.parametrize(
    ("text", "transcript", "language", "errors"),
    [
        ("at 7 pm", "At seven PM.", "en", [0, 0, 0, 0]),
        ("a red car", "a car", "en", [0, 3, 0]),
        ("烤鸭店", "考壓店", "zh", [0, 0, 0]),
    ],
)
def test_transcripts_are_compared_by_what_is_said(text, transcript, language, errors):
    assert letter_errors(to_words(text, language), to_words(transcript, language)).tolist() == errors


@pytest.mark.parametrize(
    ("transcript", "places"), [("send me the layover", [1]), ("send layover", [1]), ("send the lay over", [])]
)
def test_a_slip_is_a_whole_word_more_or_fewer(transcript, places):
    found = slips(to_words("send the layover", "en"), to_words(transcript, "en"))
    assert np.flatnonzero(found).tolist() == places
