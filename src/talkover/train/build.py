"""The untrained network, its optimiser and its arithmetic."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from transformers import AutoModelForCausalLM, MimiModel

from talkover.encode.vocabulary import Vocabulary
from talkover.errors import TalkoverError
from talkover.hub import Model
from talkover.model.network import DuplexModel
from talkover.train.config import TrainConfig
from talkover.train.plan import Plan

_WIDE = 1024


def build(plan: Plan, vocabulary: Vocabulary) -> tuple[DuplexModel, Callable[[], object]]:
    """The network, and what to call after training to fold any adapters into its backbone."""
    config = plan.config
    torch.manual_seed(config.seed)
    lm = _language_model(config)
    # The word vectors stay as they are: few words are seen, and the rest would be left behind.
    lm.get_input_embeddings().requires_grad_(False)
    lm.get_output_embeddings().requires_grad_(False)
    if config.gradient_checkpointing:
        lm.activation_checkpointing_enable({"use_reentrant": False})
    model = DuplexModel(lm, vocabulary, plan.shape)
    model.books.adopt(MimiModel.from_pretrained(Model(plan.shape.codec).path))
    if not config.lora_rank:
        return model, lambda: None

    from peft import LoraConfig, get_peft_model

    lora = LoraConfig(r=config.lora_rank, lora_alpha=config.lora_rank, target_modules="all-linear")
    return model, get_peft_model(lm, lora).merge_and_unload


def _language_model(config: TrainConfig) -> Any:
    try:
        lm = AutoModelForCausalLM.from_pretrained(Model(config.backbone).path, dtype=torch.float32)
    except ValueError as error:
        cause = str(error).splitlines()[0]
        raise TalkoverError(f"train.backbone: {config.backbone} is not a causal LM: {cause}") from None
    if config.layers and config.layers < (depth := lm.config.num_hidden_layers):
        stack = next(part for part in lm.modules() if isinstance(part, nn.ModuleList) and len(part) == depth)
        del stack[config.layers :]
        if kinds := vars(lm.config).get("layer_types"):
            del kinds[config.layers :]
        lm.config.num_hidden_layers = config.layers
    return lm


def optimizer_for(model: DuplexModel, config: TrainConfig) -> torch.optim.Optimizer:
    pretrained = set() if config.lora_rank else set(model.lm.parameters())
    rates = defaultdict(list)
    for weight in (weight for weight in model.parameters() if weight.requires_grad):
        # Adam moves a layer's output in proportion to its inputs, so a wide one would drown the others.
        inputs = weight.shape[1:].numel()
        rate = config.new_learning_rate * min(1, _WIDE / inputs)
        rates[config.learning_rate if weight in pretrained else rate].append(weight)
    groups = [{"params": weights, "peak": rate} for rate, weights in rates.items()]
    return torch.optim.AdamW(groups, betas=(0.9, 0.95), weight_decay=0.4, fused=True)


def mixed_precision(config: TrainConfig, device: torch.device) -> bool:
    """Emulated bf16, as on a CPU with AVX2 alone, is many times slower than fp32."""
    if config.precision != "auto":
        return config.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
