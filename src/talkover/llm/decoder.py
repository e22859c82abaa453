"""One forward pass over many sequences of different lengths, with no padding.

In int8 a last bit of rounding can change a word, so a prompt's arithmetic is the same wherever it is cut
and whichever sequence read its start. A dialogue then does not depend on the others in its batch.
"""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from operator import eq
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import AttentionInterface, AutoModelForCausalLM

from talkover.hub import Model
from talkover.int8 import quantize
from talkover.packed import PackedLinear, swap_linears
from talkover.stage import Hardware

_GROWTH = 128  # positions by which a memory grows
_BLOCK = {"cpu": 32, "cuda": 512}  # positions of a prompt that attend at once


class Memory:
    """The keys and values of one sequence."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.read = 0
        """How many of them were a prompt's. The rest came one at a time, which rounds differently."""
        self.layers: dict[int, Tensor] = {}
        """[2, heads, capacity, head size] for each layer."""

    def shared(self, tokens: Sequence[int]) -> int:
        """How many of these tokens it has read already. Two are left, so that they too count as a prompt."""
        return sum(takewhile(bool, map(eq, self.tokens[: self.read], tokens[:-2])))

    def resume(self, tokens: Sequence[int], others: Sequence["Memory"]) -> list[int]:
        """Keep the longest start of `tokens` that this or another memory has, and return the rest."""
        best = max([self, *others], key=lambda memory: memory.shared(tokens))
        kept = best.shared(tokens)
        if best is not self:
            self.layers = {index: layer[:, :, :kept].clone() for index, layer in best.layers.items()}
        self.tokens, self.read = list(tokens[:kept]), kept
        return list(tokens[kept:])

    def extend(self, index: int, fresh: Tensor) -> Tensor:
        start = len(self.tokens)
        end = start + fresh.shape[2]
        layer = self.layers.get(index)
        if layer is None or layer.shape[2] < end:
            grown = fresh.new_empty(*fresh.shape[:2], end + _GROWTH, fresh.shape[3])
            if layer is not None:
                grown[:, :, :start] = layer[:, :, :start]
            layer = self.layers[index] = grown
        layer[:, :, start:end] = fresh
        return layer[:, :, :end]


Feed = tuple[Memory, list[int]]


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, *, feeds: list[Feed], **options: Any
) -> tuple[Tensor, None]:
    """The sequences lie end to end in one row. Each attends to its own memory alone."""
    sizes = [len(tokens) for _, tokens in feeds]
    fresh = torch.cat([key, value]).to(options["memory_dtype"]).split(sizes, 2)
    results = []
    for (memory, _), queries, new in zip(feeds, query.split(sizes, 2), fresh, strict=True):
        seen = memory.extend(module.layer_idx, new).to(query.dtype)
        results.append(
            (_in_blocks if queries.shape[2] > 1 else _attention)(queries, seen, options["scaling"])
        )
    return torch.cat(results, 2).transpose(1, 2), None


def _in_blocks(queries: Tensor, seen: Tensor, scale: float) -> Tensor:
    """Padded out to whole blocks from position 0, so that a position always meets the same shapes."""
    block, count, end = _BLOCK[queries.device.type], queries.shape[2], seen.shape[2]
    before, after = (end - count) % block, -end % block
    seen, results = pad(seen, (0, 0, 0, after)), []
    for index, part in enumerate(pad(queries, (0, 0, before, after)).split(block, 2)):
        first = end - count - before + index * block
        causal = queries.new_ones(block, first + block, dtype=torch.bool).tril(first)
        results.append(_attention(part, seen[:, :, : first + block], scale, causal))
    return torch.cat(results, 2)[:, :, before : before + count]


def _attention(queries: Tensor, seen: Tensor, scale: float, mask: Tensor | None = None) -> Tensor:
    return scaled_dot_product_attention(queries, seen[:1], seen[1:], mask, scale=scale, enable_gqa=True)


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
        if self.device.type == "cpu" and int8:
            quantize(self.model)
            for parameter in self.model.parameters():  # lets go of the mapped weights file
                parameter.data = parameter.data.clone()
            self.model.set_input_embeddings(_Widened(self.model.get_input_embeddings()))
        elif exact:
            swap_linears(self.model, PackedLinear)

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
            feeds=feeds,
            memory_dtype=self.memory_dtype,
        ).logits
        for memory, tokens in feeds:
            memory.tokens += tokens
            if len(tokens) > 1:
                memory.read = len(memory.tokens)
        return logits[0].float().cpu().split(list(tails))
