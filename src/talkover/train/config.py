"""The `train` section of a recipe."""

from typing import Literal

from pydantic import Field

from talkover.config import Config
from talkover.hub import Model


class LossWeights(Config):
    control: float = Field(2.0, ge=0)
    """Listen, speak, interrupt or backchannel."""
    anchor: float = Field(0.3, ge=0)
    """The assistant's text."""
    audio: float = Field(0.1, ge=0)
    """The assistant's codec tokens. At 0, or with no assistant audio, the model has no voice of its own."""
    action: float = Field(0.3, ge=0)
    """Planning, tool calls and transcripts."""
    activity: float = Field(1.0, ge=0)
    """Whether the user speaks now and over the next two seconds. It teaches, and decides nothing."""
    length: float = Field(0.05, ge=0)
    """How long the turn that it starts will be."""
    user_words: float = Field(0.2, ge=0)
    """Which word the user has just said. It teaches the ear, and decides nothing."""
    intent: float = Field(0.2, ge=0)
    """Which function it will call next. Asked at every chunk, it is learnt far sooner than from calls."""
    look_ahead: float = Field(0.1, ge=0)
    """The guess at the user's next chunk, which stands in for one that arrives late."""


class Phase(Config):
    release: str
    """A release folder or URL, with the same tokenizer and codec as the main one."""
    epochs: float = Field(1, gt=0)
    """Passes over its train split."""


class TrainConfig(Config):
    backbone: str = "HuggingFaceTB/SmolLM2-135M"
    """A Hugging Face causal LM, by name or folder, that uses the release's tokenizer."""
    layers: int | None = Field(None, ge=1)
    """Keep only this many of its first layers, which trains faster and says poorer words."""
    lora_rank: int = Field(0, ge=0)
    """Train LoRA adapters of this rank on the backbone. 0 trains its layers in full."""
    window: int = Field(768, ge=32)
    """The most chunks that the model sees at once, in training and when streaming. 750 is two minutes."""
    curriculum: tuple[Phase, ...] = ()
    """Releases to train on first, in order."""
    epochs: float = Field(4.0, gt=0)
    """Passes over the release's train split."""
    share: float = Field(1.0, gt=0, le=1)
    """The share of that split's scripts to use, for a curve over data sizes. Smaller shares lie in larger."""
    batch_size: int = Field(1, ge=1)
    """Dialogues a step on each worker."""
    learning_rate: float = Field(1e-4, gt=0)
    """The peak rate for the backbone, when it is trained in full."""
    new_learning_rate: float = Field(1e-3, gt=0)
    """The peak rate for weights that start untrained: inputs, heads and LoRA adapters."""
    loss: LossWeights = Field(default_factory=LossWeights)
    transition_weight: float = Field(3.0, ge=1)
    """How much more the control loss counts where the model must start, wait, or is being spoken over."""
    hold: float = Field(0.6, ge=0, le=1)
    """The share of starts, stops and calls shown to the model late, so that it makes up for a missed cue."""
    false_calls: float = Field(0.4, ge=0, le=1)
    """The share of the user's mid-turn silences in which it is shown a call of its own made too soon."""
    splice: float = Field(0.4, ge=0, le=1)
    """About this share of the user's turns gets a copy of one of their dialogue's pauses, at a new place."""
    drill: int = Field(3, ge=0)
    """More dialogues a step on each worker, whose user turns only the ear and the small heads hear."""
    text_dropout: float = Field(0.2, ge=0, le=1)
    """The share of its own words hidden from the model, so that it does not lean on the script."""
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    """`auto` mixes in bf16 where the hardware computes it natively."""
    workers: int = Field(1, ge=1)
    """Ray Train workers, each with a copy of the model. One local worker runs in this process."""
    gpu: bool = False
    """Give each worker a GPU."""
    gradient_checkpointing: bool = False
    """Recompute activations, to save memory."""
    save_seconds: float = Field(120, ge=0)
    """How often to save the state that an interrupted run resumes from."""
    seed: int = 0
    """Seeds the new weights, the order of the data and every other draw."""

    def models(self) -> list[Model]:
        return [Model(self.backbone)]
