from unittest.mock import patch

import numpy as np
import pytest
import torch
from transformers import MimiModel

from talkover import winograd
from talkover.encode.codec import Codec, _elu
from talkover.hub import Model
from talkover.records import CHUNK, RATE


@pytest.fixture(scope="module", params=["direct", "winograd"])
def codec(request):
    with patch.object(winograd, "_WANTED", request.param == "winograd"):
        return Codec()


@pytest.fixture(scope="module")
def wave():
    """Twelve seconds, longer than Mimi's attention reaches, with a stretch of digital silence."""
    time = np.arange(75 * CHUNK) / RATE
    sound = np.sin(2 * np.pi * (120 + 40 * np.sin(3 * time)) * time) * np.abs(np.sin(5 * time))
    sound += np.random.default_rng(0).normal(0, 0.05, len(time))
    return (0.1 * sound * ((time < 3) | (time > 6.1))).astype(np.float32)


@pytest.fixture(scope="module")
def codes(codec, wave):
    return codec.encode(wave)[0]


def test_codes_equal_those_of_the_whole_clip_in_transformers(wave, codes):
    mimi = MimiModel.from_pretrained(Model("kyutai/mimi").path)
    with torch.inference_mode():
        whole = mimi.encode(torch.from_numpy(wave)[None, None], num_quantizers=8).audio_codes
    assert (codes == whole[0].T.reshape(-1, 2, 8).numpy()).mean() >= 0.99


def test_streaming_gives_the_same_codes(codec, wave, codes):
    stream = codec.stream()
    assert (np.concatenate([stream.push(chunk) for chunk in wave.reshape(-1, CHUNK)]) == codes).mean() >= 0.99


def test_a_batch_as_on_a_gpu_gives_each_wave_its_own_codes(codec, wave, codes, monkeypatch):
    waves = [wave[: 30 * CHUNK], wave[40 * CHUNK : 47 * CHUNK - 100], wave[: 3 * CHUNK]]
    alone = [codec.encode(each)[0] for each in waves]
    monkeypatch.setattr(codec, "streams", 2)
    for together, own in zip(codec.encode(*waves), alone, strict=True):
        assert together.shape == own.shape and (together == own).mean() >= 0.99


def test_bf16_keeps_most_first_codes(wave, codes):
    assert (Codec(bf16=True).encode(wave[: 16 * CHUNK])[0] == codes[:16])[..., 0].mean() >= 0.8


def test_later_audio_changes_no_earlier_code(codec, wave, codes):
    (changed,) = codec.encode(np.concatenate([wave[: 10 * CHUNK], wave[: 10 * CHUNK][::-1]]))
    assert np.array_equal(changed[:10], codes[:10]) and not np.array_equal(changed[10], codes[10])


def test_elu_is_pytorchs():
    x = torch.cat([torch.linspace(-30, 5, 10_000), torch.tensor([-1e30, -1e-20, 0, 1e30])])
    np.testing.assert_allclose(_elu(x.numpy()), torch.nn.functional.elu(x), rtol=1e-6)


def test_a_part_chunk_is_filled(codec, wave):
    assert [len(codec.encode(wave[:samples])[0]) for samples in (3839, 3840, 3841)] == [1, 1, 2]
