"""Memories side by side in one tensor, so that a GPU attends for all the sequences in one call."""

from itertools import count
from typing import Self
from weakref import WeakValueDictionary

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from talkover.llm.memory import Feed, Memory

_ROWS, _POSITIONS = 8, 128  # by which it grows


class Shelf:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.layers: dict[int, Tensor] = {}
        """[2, rows, heads, positions, head size] for each layer."""
        self.rows: WeakValueDictionary[int, Row] = WeakValueDictionary()

    def room(self, index: int, like: Tensor, positions: int) -> Tensor:
        """A layer, with a row for every memory and at least so many positions."""
        if (layer := self.layers.get(index)) is None:
            layer = like.new_zeros(2, 0, like.shape[1], 0, like.shape[3])
        rows = max(0, _whole(max(self.rows) + 1, _ROWS) - layer.shape[1])
        if (more := max(0, positions - layer.shape[3])) or rows:
            self.layers[index] = layer = pad(layer, (0, 0, 0, more, 0, 0, 0, rows))
        return layer


class Row(Memory):
    """It holds its row of the shelf until it is dropped."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.shelf, self.row = shelf, next(row for row in count() if row not in shelf.rows)
        shelf.rows[self.row] = self

    @torch.inference_mode()
    def _borrow(self, other: Self, count: int) -> None:
        for index, layer in self.shelf.layers.items():
            layer = self.shelf.room(index, layer[0], count)
            layer[:, self.row, :, :count] = layer[:, other.row, :, :count]


class Together:
    """One step's attention. Every row gets as many queries as the longest feed has."""

    def __init__(self, shelf: Shelf, feeds: list[Feed]) -> None:
        places = [
            (memory.row, at, len(memory.tokens) + at)
            for memory, tokens in feeds
            if isinstance(memory, Row)
            for at in range(len(tokens))
        ]
        rows, width, end = (max(column) + 1 for column in zip(*places, strict=True))
        self.shelf, self.size = shelf, (rows, width, _whole(end, _POSITIONS))
        self.row, self.at, self.position = torch.tensor(places, device=shelf.device).T.contiguous()
        self.mask: Tensor | None = None

    def __call__(self, index: int, query: Tensor, fresh: Tensor, scale: float) -> Tensor:
        rows, width, end = self.size
        layer = self.shelf.room(index, fresh, end)
        layer[:, self.row, :, self.position] = fresh.permute(2, 0, 1, 3)
        padded = query.new_zeros(rows, query.shape[1], width, query.shape[3])
        padded[self.row, :, self.at] = query[0].transpose(0, 1)
        grouped = padded.view(rows, fresh.shape[1], -1, query.shape[3])  # heads that share keys, in a row
        if self.mask is None:
            last = self.position.new_zeros(rows, width).index_put_((self.row, self.at), self.position)
            last = last.repeat(1, grouped.shape[2] // width)[:, None, :, None]
            self.mask = torch.where(torch.arange(end, device=last.device) > last, -torch.inf, 0).to(query)
        keys, values = layer[:, :rows, :, :end]
        mixed = scaled_dot_product_attention(grouped, keys, values, self.mask, scale=scale)
        return mixed.reshape(padded.shape)[self.row, :, self.at][None]


def _whole(size: int, unit: int) -> int:
    return size + -size % unit
