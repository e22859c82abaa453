"""One forward pass over many sequences of different lengths, which lie end to end in one row."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AutoModelForCausalLM

from talkover.hub import Model
from talkover.int8 import quantize
from talkover.llm.memory import Feed, Memory, one_by_one
from talkover.llm.shelf import Row, Shelf, Together
from talkover.packed import PackedLinear, swap_linears
from talkover.stage import Hardware


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, **options: Any
) -> tuple[Tensor, None]:
    fresh = torch.cat([key, value]).to(options["memory_dtype"])
    return options["attention"](module.layer_idx, query, fresh, options["scaling"]), None


AttentionInterface.register("talkover_packed", _attend)


class _Widened(nn.Module):
    """Keeps the large embedding table in 16 bits under a float32 model."""

    def __init__(self, table: nn.Module) -> None:
        super().__init__()
        self.table = table

    def forward(self, ids: Tensor) -> Tensor:
        return self.table(ids).float()


class Decoder:
    def __init__(self, model: Model, hardware: Hardware, int8: bool) -> None:
        self.device = torch.device(hardware.device)
        exact = self.device.type == "cpu" and not int8
        dtype = torch.float32 if exact else torch.bfloat16
        self.model: Any = AutoModelForCausalLM.from_pretrained(
            model.path, dtype=dtype, attn_implementation="talkover_packed"
        )
        self.model.to(self.device).eval().requires_grad_(False)
        self.memory_dtype = dtype
        self.shelf = None if self.device.type == "cpu" else Shelf(self.device)
        if self.device.type == "cpu" and int8:
            quantize(self.model)
            for parameter in self.model.parameters():  # lets go of the mapped weights file
                parameter.data = parameter.data.clone()
            self.model.set_input_embeddings(_Widened(self.model.get_input_embeddings()))
        elif exact:
            swap_linears(self.model, PackedLinear)

    def memory(self) -> Memory:
        return Row(self.shelf) if self.shelf else Memory()

    @torch.inference_mode()
    def step(self, feeds: list[Feed], tails: Sequence[int]) -> tuple[Tensor, ...]:
        """Add each feed's tokens to its memory. Returns for each the [tail, vocabulary] logits of what
        comes after each of its last tokens."""
        ids = [token for _, tokens in feeds for token in tokens]
        positions = [len(memory.tokens) + i for memory, tokens in feeds for i in range(len(tokens))]
        ends = accumulate(len(tokens) for _, tokens in feeds)
        lasts = [at for end, tail in zip(ends, tails, strict=True) for at in range(end - tail, end)]
        logits = self.model(
            input_ids=torch.tensor([ids], device=self.device),
            position_ids=torch.tensor([positions], device=self.device),
            logits_to_keep=torch.tensor(lasts, device=self.device),
            use_cache=False,
            attention=Together(self.shelf, feeds) if self.shelf else partial(one_by_one, feeds),
            memory_dtype=self.memory_dtype,
        ).logits
        for memory, tokens in feeds:
            memory.add(tokens)
        return logits[0].float().split(list(tails))
