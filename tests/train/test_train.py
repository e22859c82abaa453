import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from duplex import tiny_release
from safetensors.torch import load, load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from talkover.config import SHIPPED
from talkover.errors import TalkoverError
from talkover.evaluate import evaluate
from talkover.evaluate.config import EvaluateConfig
from talkover.model.config import Decoding, TalkConfig
from talkover.model.talk import talk
from talkover.model.weights import load as load_network
from talkover.store.folder import Folder
from talkover.train import train
from talkover.train.config import Phase, TrainConfig
from talkover.train.loop import Trainer
from talkover.train.plan import Plan
from talkover.train.schedule import Schedule


def weights(folder):
    return load(Folder(folder).read("model.safetensors"))


def test_a_killed_run_resumes_to_the_same_weights(trained, tmp_path, monkeypatch, capsys):
    config, out = trained.config.replace(epochs=2, save_seconds=0), "memory://killed"
    train(trained.release, str(tmp_path), config)
    step, taken = Trainer._step, []

    def dying(self, shared, number):
        taken.append(number)
        if len(taken) == 3:
            raise KeyboardInterrupt
        return step(self, shared, number)

    monkeypatch.setattr(Trainer, "_step", dying)
    with pytest.raises(KeyboardInterrupt):
        train(trained.release, out, config)
    train(trained.release, out, config)
    assert taken == [0, 1, 2, 2, 3]
    torch.testing.assert_close(weights(out), weights(tmp_path), rtol=0, atol=0)
    assert not [name for name in Folder(out).names() if name.startswith("resume")]

    assert train(trained.release, out, config.replace(epochs=0.5)).steps == 1
    assert "will be replaced" in capsys.readouterr().err


def test_finished_work_returns_without_torch(trained, tmp_path):
    evaluate(trained.checkpoint, trained.release, str(tmp_path), EvaluateConfig(max_cases=1))
    script = f"""
import sys
from talkover.evaluate import EvaluateConfig, evaluate
from talkover.train import TrainConfig, train
train({trained.release!r}, {trained.checkpoint!r}, TrainConfig(**{trained.config.model_dump()}))
evaluate({trained.checkpoint!r}, {trained.release!r}, {str(tmp_path)!r}, EvaluateConfig(max_cases=1))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_channel_has_a_falling_curve(trained):
    curves = EventAccumulator(str(next(Path(trained.checkpoint, "tensorboard").iterdir()))).Reload()
    for channel in ("control", "anchor", "audio", "action", "activity", "length", "user_words", "intent"):
        points = curves.Scalars(f"train/{channel}")
        assert [point.step for point in points] == list(range(1, len(points) + 1))
        assert points[-1].value < points[0].value
    assert curves.Scalars("validation/control")


def test_lora_on_a_curriculum_with_no_assistant_audio(trained, tmp_path):
    first = tiny_release(tmp_path / "run", ("train",) * 3, "first", assistant_audio=False)
    config = trained.config.replace(lora_rank=2, epochs=1, batch_size=2, gradient_checkpointing=True)
    card = train(first, str(tmp_path / "mute"), config)
    assert not card.shape.voiced
    with pytest.raises(TalkoverError, match="learnt no audio tokens"):
        talk(str(tmp_path / "mute"), tmp_path / "in.wav", str(tmp_path), TalkConfig(voice="tokens"))

    base, tuned = load_file(f"{config.backbone}/model.safetensors"), weights(tmp_path / "mute")
    name = "model.layers.0.mlp.up_proj.weight"
    assert torch.linalg.matrix_rank(tuned[f"lm.{name}"] - base[name], rtol=1e-2) == 2
    assert torch.equal(tuned["lm.model.norm.weight"], base["model.norm.weight"])

    staged = config.replace(curriculum=(Phase(release=first, epochs=2),), batch_size=1)
    schedule = Schedule(Plan.make(trained.release, str(tmp_path), staged))
    voiced = [schedule.dialogues(step, 0)[0].assistant_codes is not None for step in range(schedule.steps)]
    assert voiced == [False] * 6 + [True] * 2
    assert schedule.groups == {"first0", "first1", "first2", "s0", "s1"}


def test_fewer_layers_on_a_share_of_the_scripts(trained, tmp_path):
    release = tiny_release(tmp_path / "run", ("train",) * 8)
    config = trained.config.replace(layers=1, epochs=1, share=0.7)
    card = train(release, str(tmp_path / "ckpt"), config)
    smaller = Schedule(Plan.make(release, str(tmp_path), config.replace(share=0.3)))
    assert smaller.groups < set(card.groups) and card.steps == len(card.groups) < 8
    assert smaller.seconds == pytest.approx(card.seconds * len(smaller.groups) / card.steps)
    assert len(load_network(Folder(tmp_path / "ckpt"), Decoding()).lm.model.layers) == 1


def test_a_format_1_checkpoint_opens_and_a_later_one_may_lack_nothing(trained, tmp_path):
    shutil.copytree(trained.checkpoint, tmp_path, dirs_exist_ok=True)
    old = {
        k: w
        for k, w in weights(tmp_path).items()
        if not k.startswith(("countdown", "length", "word_", "intent"))
    }
    save_file(old, tmp_path / "model.safetensors")
    with pytest.raises(TalkoverError, match="is damaged"):
        load_network(Folder(tmp_path), Decoding())
    card = json.loads((tmp_path / "checkpoint.json").read_text())
    (tmp_path / "checkpoint.json").write_text(json.dumps(card | {"format": 1}))
    model = load_network(Folder(tmp_path), Decoding(int8=False, device="cpu"))
    assert all(torch.equal(model.state_dict()[name], weight) for name, weight in old.items())
    assert not model.countdown.weight.any() and not model.intents.any()


def test_a_format_2_checkpoint_hears_as_an_ear_of_one_convolution(trained, tmp_path):
    shutil.copytree(trained.checkpoint, tmp_path, dirs_exist_ok=True)
    old = {name: weight for name, weight in weights(tmp_path).items() if not name.startswith("ear.layers")}
    save_file(old, tmp_path / "model.safetensors")
    card = json.loads((tmp_path / "checkpoint.json").read_text())
    (tmp_path / "checkpoint.json").write_text(json.dumps(card | {"format": 2}))
    model, codes = load_network(Folder(tmp_path), Decoding(device="cpu")), torch.randint(2048, (1, 20, 2, 8))
    heard = model.hear(codes)
    del model.ear.layers[:]
    assert torch.equal(heard, model.hear(codes))


def test_workers_share_out_each_epoch(trained, tmp_path):
    schedule = Schedule(
        Plan.make(trained.release, str(tmp_path), trained.config.replace(workers=2, window=32))
    )
    seen = [id(one) for step in range(4) for rank in range(2) for one in schedule.dialogues(step, rank)]
    assert len(set(seen)) == 8
    assert [schedule.ends_epoch(step) for step in range(4)] == [False, False, False, True]


def test_two_ray_workers_train_one_model(trained, tmp_path, capsys):
    card = train(trained.release, str(tmp_path), trained.config.replace(workers=2, epochs=3))
    assert card.steps == 3
    assert "3 steps" in capsys.readouterr().err
    assert card.validation_loss["control"] < 1.3
    assert not (tmp_path / "ray").exists()


def test_mistakes_are_named_before_training(trained, tmp_path):
    with pytest.raises(TalkoverError, match="not a release"):
        train(str(tmp_path), str(tmp_path), trained.config)
    with pytest.raises(TalkoverError, match="holds at most 2048 positions"):
        train(trained.release, str(tmp_path), trained.config.replace(window=4096))

    backbone = Folder(trained.config.backbone)
    backbone.fs.copy(backbone.root, str(other := tmp_path / "other"), recursive=True)
    tokenizer = json.loads(backbone.read("tokenizer.json"))
    words = tokenizer["model"]["vocab"]
    words["a"], words["b"] = words["b"], words["a"]
    (other / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(TalkoverError, match="does not use the release's tokenizer"):
        train(trained.release, str(tmp_path), trained.config.replace(backbone=str(other)))


@pytest.mark.parametrize("path", sorted((SHIPPED / "model").glob("*.yaml")), ids=lambda path: path.name)
def test_shipped_recipes_load(path):
    config = (TrainConfig if path.name.startswith("train") else EvaluateConfig).load(path)
    assert config.model_fields_set
