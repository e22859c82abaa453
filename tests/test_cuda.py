"""Each CUDA path beside the CPU's exact one, on real architectures with random weights."""

import json

import numpy as np
import pytest
import soundfile
import torch
from duplex import tiny_backbone, tiny_release
from exchanges import one
from safetensors.torch import load_file
from untrained import untrained

from talkover.align.config import AlignConfig
from talkover.align.recogniser import Recogniser
from talkover.encode.codec import Codec
from talkover.evaluate import evaluate
from talkover.evaluate.config import EvaluateConfig
from talkover.listen.whisper import Whisper
from talkover.llm import Line, Pick, Question, Surprise
from talkover.llm.config import LLMConfig
from talkover.llm.embedded import Embedded
from talkover.model.config import Decoding, TalkConfig
from talkover.model.talk import talk
from talkover.records import CHUNK, RATE
from talkover.stage import Hardware
from talkover.train import train
from talkover.train.config import TrainConfig
from talkover.train.loop import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")
CPU, GPU = Hardware(), Hardware(device="cuda")
TEXT = "The capital of France is Paris, and the capital of Italy is Rome. The capital of Spain is"


def noises(*lengths):
    return [np.random.default_rng(length).normal(0, 0.1, length).astype(np.float32) for length in lengths]


@pytest.fixture(scope="module")
def mimi(tmp_path_factory):
    return untrained("kyutai/mimi", "MimiModel", tmp_path_factory.mktemp("mimi") / "model")


@pytest.fixture(scope="module")
def release(mimi, tmp_path_factory):
    return tiny_release(tmp_path_factory.mktemp("run"), encode={"codec": mimi, "codebooks": 8})


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return TrainConfig(backbone=tiny_backbone(tmp_path_factory.mktemp("backbone")), gpu=True)


def test_the_language_model_answers_every_kind_of_request(tmp_path):
    changes = {"num_hidden_layers": 2, "initializer_range": 0.05}
    folder = untrained("HuggingFaceTB/SmolLM2-135M-Instruct", "LlamaForCausalLM", tmp_path / "m", **changes)
    requests = [Surprise(TEXT * (1 + 3 * n), " Madrid, of course.") for n in range(12)]
    requests += [Question(TEXT), Pick(TEXT, "", ("Madrid", "Madras")), Line(TEXT, "", 0)]
    config = LLMConfig(model=folder, concurrency=10, quantize=False)
    exact, found = (Embedded(config, on).run(list(map(one, requests))) for on in (CPU, GPU))
    np.testing.assert_allclose(found[:12], exact[:12], atol=0.15)
    assert found[12] == pytest.approx(exact[12], abs=0.03) and found[13] in requests[13].options


def test_the_aligner_scores_clips_of_any_length(tmp_path):
    config = AlignConfig(
        model=untrained("facebook/wav2vec2-base-960h", "Wav2Vec2ForCTC", tmp_path / "m"), int8=False
    )
    waves = noises(100, 400, 10_319, 10_320, 48_000, 300_000)
    for exact, found in zip(*(Recogniser(config, on).scores(waves) for on in (CPU, GPU)), strict=True):
        np.testing.assert_allclose(found, exact, atol=0.1)


def test_whisper_writes_words_and_no_digits(tmp_path):
    folder = untrained("openai/whisper-tiny", "WhisperForConditionalGeneration", tmp_path / "m")
    text = Whisper(folder, GPU).transcribe(*noises(16_000), "en", padding=16_000)
    assert text and not set(text) & set("0123456789")


@pytest.mark.parametrize(("bf16", "share"), [(False, 0.99), (True, 0.8)])
def test_the_codec_gives_each_channel_of_a_batch_its_codes(mimi, bf16, share):
    waves = noises(70 * CHUNK, 7 * CHUNK - 100, 30 * CHUNK)
    exact, found = Codec(mimi).encode(*waves), Codec(mimi, hardware=GPU, bf16=bf16).encode(*waves)
    assert [codes.shape for codes in found] == [codes.shape for codes in exact]
    exact, found = np.concatenate(exact)[..., 0], np.concatenate(found)[..., 0]
    assert len(np.unique(exact)) > 20 and (found == exact).mean() >= share


@pytest.mark.parametrize("changes", [{}, {"lora_rank": 2, "batch_size": 2, "gradient_checkpointing": True}])
def test_a_killed_run_resumes_to_the_same_weights(release, config, changes, tmp_path, monkeypatch):
    config, step = config.replace(epochs=4, save_seconds=0, **changes), Trainer._step
    train(release, str(tmp_path / "whole"), config)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Trainer, "_step", lambda *given: step(*given) if given[2] < 2 else 1 / 0)
        train(release, str(tmp_path / "resumed"), config)
    train(release, str(tmp_path / "resumed"), config)
    whole, resumed = (load_file(tmp_path / name / "model.safetensors") for name in ("whole", "resumed"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_a_model_learns_and_then_decides_as_on_a_cpu(release, config, tmp_path):
    card = train(release, checkpoint := str(tmp_path / "checkpoint"), config.replace(epochs=60))
    assert card.validation_loss["control"] < 0.5
    soundfile.write(tmp_path / "in.wav", *noises(2 * RATE), RATE)
    results = []
    for device in ("cpu", "cuda"):
        out, decoding = tmp_path / device, Decoding(device=device, int8=False)
        evaluate(checkpoint, release, str(out), EvaluateConfig(decoding=decoding))
        eager = decoding.replace(start_threshold=1e-9)
        talk(checkpoint, tmp_path / "in.wav", str(out), TalkConfig(voice="tokens", late=1, decoding=eager))
        events = map(json.loads, (out / "events.jsonl").read_text().splitlines())
        systems = json.loads((out / "report.json").read_text())["systems"]
        results.append((systems, [event["control"] for event in events]))
        assert soundfile.read(out / "output.wav")[0].any()
    assert results[0] == results[1]
