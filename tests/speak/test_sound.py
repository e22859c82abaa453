from random import Random

import numpy as np
import onnx
import pytest
import torch

from talkover import winograd
from talkover.audio import resample, to_bytes
from talkover.errors import TalkoverError
from talkover.records import RATE
from talkover.speak import generator, vocoder
from talkover.speak.cast import CastConfig
from talkover.speak.edges import EDGE, FRAME, levelled, trimmed
from talkover.speak.envelopes import envelopes
from talkover.speak.graphs import session
from talkover.speak.shaping import shaped, track_pitch
from talkover.speak.studio import Studio
from talkover.stage import Hardware
from talkover.text.normalize import to_words

TEXT = "We all ran along the yellow wall in the morning."
MANDARIN = "我想找一家餐馆。"


def pitch(wave):
    return np.exp(np.median(track_pitch(wave)[2]))


@pytest.mark.parametrize("tiled", [False, True])
def test_the_vocoder_gives_what_pipers_own_graph_gives(studio, monkeypatch, tiled):
    monkeypatch.setattr(winograd, "_WANTED", tiled)
    (files,) = studio.models([studio.config.voices["linda"]])
    model = onnx.load(files.path / files.files[0])
    latent = np.random.default_rng(0).standard_normal((1, 192, 144), np.float32)
    inputs = {"/Add_output_0": latent, "/Cast_2_output_0": np.ones((1, 1, 144), np.float32)}
    graph = session(model, dict.fromkeys(inputs, onnx.TensorProto.FLOAT), ["output"], Hardware())
    monkeypatch.setattr(vocoder, "precision", lambda device: torch.float32)
    error = vocoder.Vocoder(model, Hardware())(latent) - graph.run(None, inputs)[0].ravel()
    assert np.abs(error[512:-512]).max() < 1e-4


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 48000])
def test_the_rate_travels_with_the_audio(recording, studio, rate):
    wave = shaped(resample(recording, RATE, rate), rate, studio.config.voices["linda"])
    assert len(wave) == pytest.approx(len(recording), rel=0.03)
    assert pitch(wave) == pytest.approx(pitch(recording), rel=0.02)


def test_edge_silence_is_cut_to_a_fixed_edge():
    sound = np.random.default_rng(0).standard_normal(RATE, np.float32)
    assert len(trimmed(np.pad(sound, 10_000))) == pytest.approx(RATE + 2 * EDGE, abs=2 * FRAME)


@pytest.mark.parametrize("length", [0, 1, 5000])
def test_silence_stays_silence(studio, length):
    voice = studio.config.voices["linda"].replace(pitch=1.2, tone=(3, -3))
    assert not levelled(shaped(np.zeros(length, np.float32), 22050, voice)).any()


def test_size_pitch_pace_and_tone_each_change_their_own_thing(say):
    plain = say(TEXT)
    higher, smaller = say(TEXT, pitch=1.25), say(TEXT, size=1.15)
    assert (pitch(higher) / pitch(plain), pitch(smaller) / pitch(plain)) == pytest.approx((1.25, 1), rel=0.05)
    assert (len(higher), len(smaller)) == pytest.approx((len(plain), len(plain)), rel=0.08)
    assert len(say(TEXT, pace=1.5)) < 0.85 * len(plain)
    tilt = (envelopes(say(TEXT, tone=(-6, 6))).mean(0) - envelopes(plain).mean(0)) * 20 / np.log(10)
    assert tilt[-1] - tilt[0] == pytest.approx(12, abs=2)


def test_a_matched_voice_takes_the_recordings_pitch_and_spectrum(folder, say, studio, context):
    recording = say(f"{TEXT} Then my sister came home with honey.", pitch=0.8, tone=(8, -8, 8, -8, 8))
    (folder / "ada.wav").write_bytes(to_bytes(recording, "WAV"))
    matching = Studio(CastConfig(folder=folder), context)
    matching.backends["match"].piper = studio.backends["piper"]
    matching.upload()
    text = "Please bring seven green apples from the market on your way back."
    matched = matching.render(to_words(text, "en"), matching.config.voices["ada"], Random(0))

    def distance(wave):
        return (envelopes(wave).mean(0) - envelopes(recording).mean(0)).std()

    assert pitch(matched) == pytest.approx(pitch(recording), rel=0.1)
    assert distance(matched) < distance(say(text)) / 2


def test_drawn_mandarin_speakers_speak_with_a_voice_and_differ(say):
    one, other = say(MANDARIN, "lan"), say(MANDARIN, "lan", base="drawn-other")
    for wave in (one, other):
        assert 1 < len(wave) / RATE < 3
        assert len(track_pitch(wave)[2]) * FRAME > len(wave) / 3
    assert (envelopes(one).mean(0) - envelopes(other).mean(0)).std() > 0.15


def test_kokoro_reads_voice_files_from_a_folder(say, studio, tmp_path, monkeypatch):
    kokoro, lan = studio.backends["kokoro"], studio.config.voices["lan"]
    drawn = say(MANDARIN, "lan")
    (tmp_path / "voices").mkdir()
    np.tile(kokoro.style(lan, 0), (510, 1)).tofile(tmp_path / "voices/mine.bin")
    (tmp_path / "voices/broken.bin").write_text("not a voice")
    monkeypatch.setattr(kokoro, "voice_files", str(tmp_path))
    assert np.array_equal(say(MANDARIN, "lan", base="mine"), drawn)
    for base, message in {"broken": "not a Kokoro voice file", "absent": "has no voices/absent.bin"}.items():
        with pytest.raises(TalkoverError, match=message):
            say(MANDARIN, "lan", base=base)


@pytest.mark.parametrize(("dtype", "decibels"), [(torch.float32, 55), (torch.bfloat16, 25)])
def test_the_generator_gives_what_kokoros_own_graph_gives(studio, monkeypatch, dtype, decibels):
    kokoro = studio.backends["kokoro"]
    model = onnx.load(kokoro.model.path / kokoro.model.files[0])
    inputs = {
        "input_ids": np.array([[0, 50, 83, 54, 57, 0]]),
        "style": kokoro.style(studio.config.voices["lan"], 0),
        "speed": np.array([2], np.float32),
    }
    kinds = {tensor.name: tensor.type.tensor_type.elem_type for tensor in model.graph.input}
    *given, own = session(model, kinds, [*generator.INPUTS, generator.OUTPUT], Hardware()).run(None, inputs)
    monkeypatch.setattr(generator, "precision", lambda device: dtype)
    monkeypatch.setattr(winograd, "_WANTED", True)
    error = generator.Generator(model, Hardware())(*given) - own
    assert 20 * np.log10(own.std() / error.std()) > decibels
