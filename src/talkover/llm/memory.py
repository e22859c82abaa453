"""The keys and values of the sequences in progress, and attention over them on a CPU.

In int8 a last bit of rounding can change a word, so a prompt's arithmetic is the same wherever it is cut
and whichever sequence read its start. A dialogue then does not depend on the others in its batch.
"""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

_GROWTH = 128  # positions by which a memory grows
_BLOCK = 32  # positions of a prompt that attend at once


class Memory:
    """One sequence."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.read = 0
        """How many of them came before any that it wrote. Those round differently, so they are not lent."""
        self.layers: dict[int, Tensor] = {}
        """[2, heads, capacity, head size] for each layer."""

    def shared(self, tokens: Sequence[int]) -> int:
        """How many of these tokens it has already. Two are left, so that they count as a prompt."""
        return sum(takewhile(bool, map(eq, self.tokens, tokens[:-2], strict=False)))

    def resume(self, tokens: Sequence[int], others: Sequence[Self]) -> list[int]:
        """Keep the longest start of `tokens` that this or another memory has, and return the rest."""
        kept = self.shared(tokens)
        if kept <= self.read:  # else its own words are part of it, and stay whoever else is in the batch
            offers = {other: min(other.shared(tokens), other.read) for other in (self, *others)}
            best = max(offers, key=offers.__getitem__)
            self.read = kept = offers[best]
            if best is not self:
                self._borrow(best, kept)
        self.tokens = list(tokens[:kept])
        return list(tokens[kept:])

    def add(self, tokens: Sequence[int]) -> None:
        if len(tokens) > 1 and self.read == len(self.tokens):
            self.read += len(tokens)
        self.tokens += tokens

    def _borrow(self, other: Self, count: int) -> None:
        self.layers = {index: layer[:, :, :count].clone() for index, layer in other.layers.items()}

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


def one_by_one(feeds: list[Feed], index: int, query: Tensor, fresh: Tensor, scale: float) -> Tensor:
    """Each sequence attends to its own memory of this layer, once its fresh keys and values are added."""
    sizes, results = [len(tokens) for _, tokens in feeds], []
    for (memory, _), queries, new in zip(feeds, query.split(sizes, 2), fresh.split(sizes, 2), strict=True):
        seen = memory.extend(index, new).to(query.dtype)
        results.append((_in_blocks if queries.shape[2] > 1 else _attention)(queries, seen, scale))
    return torch.cat(results, 2).transpose(1, 2)


def _in_blocks(queries: Tensor, seen: Tensor, scale: float) -> Tensor:
    """Padded out to whole blocks from position 0, so that a position always meets the same shapes."""
    count, end = queries.shape[2], seen.shape[2]
    before, after = (end - count) % _BLOCK, -end % _BLOCK
    seen, results = pad(seen, (0, 0, 0, after)), []
    for index, part in enumerate(pad(queries, (0, 0, before, after)).split(_BLOCK, 2)):
        first = end - count - before + index * _BLOCK
        causal = queries.new_ones(_BLOCK, first + _BLOCK, dtype=torch.bool).tril(first)
        results.append(_attention(part, seen[:, :, : first + _BLOCK], scale, causal))
    return torch.cat(results, 2)[:, :, before : before + count]


def _attention(queries: Tensor, seen: Tensor, scale: float, mask: Tensor | None = None) -> Tensor:
    return scaled_dot_product_attention(queries, seen[:1], seen[1:], mask, scale=scale, enable_gqa=True)
