import shutil

import numpy as np
import pytest
import soundfile

from talkover.audio import read_mono, resample
from talkover.errors import TalkoverError
from talkover.pitch import track_pitch
from talkover.records import RATE
from talkover.speak.cast import Cast, CastConfig
from talkover.speak.studio import Studio


def pitch(wave):
    return np.exp(np.median(track_pitch(wave)[2]))


def test_any_rate_and_format_gives_the_same_speaker(folder, recording, context):
    for name, rate in {"a.wav": 8000, "b.flac": 16000, "c.ogg": 22050, "d.MP3": 48000}.items():
        soundfile.write(folder / name, resample(recording, RATE, rate), rate)
    soundfile.write(folder / "e.wav", resample(np.c_[0 * recording, recording], RATE, 44100), 44100)
    cast = CastConfig(folder=folder)
    Studio(cast, context).upload()
    assert len(cast.references) == 6
    for reference in cast.references:
        wave = read_mono(context.blobs.get(reference.audio))
        assert len(wave) == pytest.approx(len(recording), rel=0.05)
        assert pitch(wave) == pytest.approx(pitch(recording), rel=0.03)


def test_a_subfolder_is_one_speaker_with_its_own_terms(folder, recording):
    (folder / "103").mkdir()
    for name in "ab":
        soundfile.write(folder / f"103/{name}.wav", recording, RATE)
    with (folder / "voices.yaml").open("a") as notes:
        notes.write("voices:\n  103: {consent: by email, split: test}\n")
    cast = CastConfig(folder=folder)
    terms = {
        name: (v.credit.licence, v.credit.consent, v.split) for name, v in cast.voices.items() if v.reference
    }
    assert terms == {"ada": ("CC0", "form 7", "train"), "103": ("CC0", "by email", "test")}


def test_recorded_voices_play_the_users_and_gaps_are_told(folder, context, dialogue, caplog):
    (folder / "voices.yaml").write_text("split: train")
    cast = CastConfig(folder=folder)
    Cast(cast, context).preflight(frozenset({"en"}))
    assert {dialogue("Hi.", id=str(n), cast=cast).voices["user"].name for n in range(20)} == {"ada"}
    assert dialogue("Hi.", cast=cast, split="test").voices["user"].backend == "piper"
    assert "test split" in caplog.text
    assert "no licence" in caplog.text


def test_settings_hold_no_audio_and_need_no_folder(folder):
    cast = CastConfig(folder=folder)
    shutil.rmtree(folder)
    assert CastConfig.model_validate_json(cast.model_dump_json()).voices == cast.voices
    assert len(cast.folder.model_dump_json()) < 1000


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "b.wav").write_text("words"), "b.wav: cannot be read as audio"),
        (lambda folder: soundfile.write(folder / "b.wav", np.zeros(RATE * 5), RATE), "b.wav: holds 0.0 s"),
        (lambda folder: soundfile.write(folder / "b.wav", np.ones(480) / 2, RATE), "b.wav: holds 0.0 s"),
        (lambda folder: shutil.copy(folder / "ada.wav", folder / "b.wav"), "ada and b are the same"),
        (
            lambda folder: (folder / "voices.yaml").write_text("voices: {bob: {}}"),
            "no recording is named 'bob'",
        ),
        (lambda folder: (folder / "voices.yaml").write_text("license: CC0"), "did you mean 'licence'"),
        (lambda folder: (folder / "ada.wav").unlink(), "holds no audio files"),
    ],
)
def test_a_bad_folder_is_named(folder, spoil, message):
    spoil(folder)
    with pytest.raises(TalkoverError, match=message):
        CastConfig(folder=folder)
