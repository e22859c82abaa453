"""A tiny backbone, and releases that it can learn from in seconds."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from builders import build_sample, commit_samples, vocabulary
from transformers import AutoModelForCausalLM, LlamaConfig

from talkover.encode.tensors import Tensors, store_arrays
from talkover.model.checkpoint import Shape
from talkover.model.network import DuplexModel
from talkover.records import CHUNK
from talkover.release.config import ReleaseConfig
from talkover.release.publish import publish
from talkover.store.run import Run
from talkover.train import train
from talkover.train.config import TrainConfig


def tiny_lm(config=None):
    torch.manual_seed(0)
    config = config or LlamaConfig(
        vocab_size=vocabulary().text_size,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        initializer_range=0.3,
        tie_word_embeddings=True,
    )
    return AutoModelForCausalLM.from_config(config)


def tiny_backbone(folder):
    tiny_lm().save_pretrained(folder)
    (folder / "tokenizer.json").write_text(vocabulary().tokenizer_json, encoding="utf-8")
    return str(folder)


def tiny_model(window=128, config=None):
    """Untrained, with decisions that swing with its input."""
    shape = Shape(codec="kyutai/mimi", codebooks=8, action_slots=10, window=window, voiced=True)
    model = DuplexModel(tiny_lm(config), vocabulary(), shape).eval().requires_grad_(False)
    model.books.vectors.normal_()
    model.control_head[-1].weight.mul_(20)
    usual = model(torch.randint(2048, (1, 32, 2, 8)), model.quiet(1, 32))[1].summary[0]
    model.control_head[-1].bias.sub_(model.control_head(usual).mean(0))
    model.action_head[-1].bias[vocabulary().action_pad - vocabulary().text_size] += 0.5
    return model


def audible(sample, blobs):
    """The sample with user codes that tell speech, a backchannel and silence apart, and nothing else."""
    tensors = Tensors.load(sample, blobs)
    sound = tensors.user_activity.astype(np.int16)
    for segment in sample.timeline.segments:
        if segment.kind == "backchannel":
            sound[segment.start // CHUNK : segment.end // CHUNK + 1] *= 2
    codes = {name: array for name, array in tensors.arrays().items() if name.endswith("_codes")}
    codes["user_codes"] = np.broadcast_to(sound[:, None, None], tensors.user_codes.shape)
    return sample.replace(codes=store_arrays(codes, blobs))


def tiny_release(
    path, splits=("train", "train", "validation", "test"), name="s", assistant_audio=True, **recipe
):
    run = Run(path)
    samples = [
        audible(build_sample(run.blobs, f"{name}{i}", split, assistant_audio=assistant_audio), run.blobs)
        for i, split in enumerate(splits)
    ]
    commit_samples(run, samples, assistant_audio=assistant_audio, **recipe)
    return publish(run, run.entries(), ReleaseConfig()).folder.url


@cache
def _trained(folder):
    release, checkpoint = tiny_release(folder / "run"), str(folder / "checkpoint")
    config = TrainConfig(backbone=tiny_backbone(folder / "backbone"), epochs=60)
    train(release, checkpoint, config)
    return SimpleNamespace(release=release, checkpoint=checkpoint, config=config)


@pytest.fixture
def trained(tmp_path_factory):
    """A release, and a checkpoint trained on it once for all tests."""
    return _trained(tmp_path_factory.getbasetemp() / "trained")
