"""What a training run is to do, checked before any of it starts."""

import json
from dataclasses import dataclass

from talkover.encode.vocabulary import Vocabulary
from talkover.errors import TalkoverError
from talkover.hashing import digest
from talkover.hub import Model
from talkover.model.checkpoint import Shape, extends, token_format
from talkover.release.reader import Release
from talkover.store.folder import Folder
from talkover.train.config import Phase, TrainConfig

VERSION = 5
"""Raised when a change in the code changes the weights that training gives."""


@dataclass(frozen=True)
class Plan:
    config: TrainConfig
    phases: tuple[Phase, ...]
    """The curriculum, then the main release."""
    out: str
    shape: Shape
    fingerprint: str

    @classmethod
    def make(cls, release: str, out: str, config: TrainConfig) -> Plan:
        asked = (*config.curriculum, Phase(release=release, epochs=config.epochs))
        releases = [Release(phase.release) for phase in asked]
        main = releases[-1]
        voiced = config.loss.audio > 0 and any(one.manifest.recipe["assistant_audio"] for one in releases)
        shape = Shape(**token_format(main), window=config.window, voiced=voiced)
        for one in releases:
            if not one.manifest.splits["train"].samples:
                raise TalkoverError(
                    f"{one.folder}: the train split is empty, so there is nothing to train on"
                )
            shape.check(one, main.vocabulary)
        check_backbone(config, main.vocabulary)
        settings = config.model_dump(exclude={"curriculum", "save_seconds", "gradient_checkpointing", "gpu"})
        data = [(one.manifest.shards, phase.epochs) for one, phase in zip(releases, asked, strict=True)]
        return cls(
            config=config,
            phases=tuple(p.replace(release=r.folder.url) for p, r in zip(asked, releases, strict=True)),
            out=Folder(out).url,
            shape=shape,
            fingerprint=digest(VERSION, settings, data, Model(config.backbone).revision),
        )


def check_backbone(config: TrainConfig, vocabulary: Vocabulary) -> None:
    """Refuse a backbone that would read this vocabulary's ids as other words."""
    if not extends(vocabulary, Vocabulary.load(config.backbone)):
        raise TalkoverError(
            f"train.backbone: {config.backbone} does not use the release's tokenizer. "
            "Make the release with labels.tokenizer set to this model."
        )
    backbone = json.loads((Model(config.backbone).path / "config.json").read_bytes())
    if config.window > (limit := backbone.get("max_position_embeddings", config.window)):
        raise TalkoverError(f"train.window: {config.backbone} holds at most {limit} positions")
