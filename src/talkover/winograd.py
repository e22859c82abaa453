"""Convolutions over time with about half the multiplications, for float32 on the CPU.

A kernel and a stretch of its input are both polynomials, which can be multiplied at a few points instead of
term by term (Toom and Cook, or Winograd). Eight outputs of a kernel of size k then take k + 7 matrix products
instead of 8k. The result differs from the direct one by rounding alone.
"""

import numpy as np
import torch
from numba import njit, uintp
from torch import Tensor
from torch.nn import functional

TILE = 8
"""Outputs made together. Each one's rounding depends on the inputs of them all."""
_FEWEST_WEIGHTS = 7000  # with fewer, the passes over memory cost what the products save
_LONGEST = 11  # precision falls as the kernel grows, to 2e-4 at this size
# With AVX-512, these products would leave oneDNN for MKL, which runs at half speed on AMD's processors.
_WANTED = torch.backends.cpu.get_cpu_capability() == "AVX2"

Steps = tuple[int, int, int]
"""The rows from one tile to the next, from one phase of a dilation to the next, and within a tile."""


def pays(weight: Tensor) -> bool:
    """Whether it beats the direct way for this [outputs, inputs, size]."""
    suited = _WANTED and weight.is_cpu and weight.dtype == torch.float32
    return suited and 1 < weight.shape[2] <= _LONGEST and weight.numel() >= _FEWEST_WEIGHTS


def _powers(points: int, terms: int) -> np.ndarray:
    """Evaluates a polynomial. Points spread round a half circle, as cosine and sine, keep precision."""
    angles, power = np.pi * np.arange(points)[:, None] / points, np.arange(terms)
    return np.cos(angles) ** power[::-1] * np.sin(angles) ** power


@njit(nogil=True, cache=True, fastmath={"contract"})
def _combine(
    columns: tuple[int, ...],
    matrix: np.ndarray,
    source: np.ndarray,
    reads: Steps,
    target: np.ndarray,
    writes: Steps,
) -> None:
    """Each tile of the target is the matrix times that of the source. `columns` only counts the matrix's:
    a tuple's length is known to the compiler, which then keeps each sum in a register."""
    for tile in range(len(target) // writes[0]):
        for phase in range(writes[0] // len(matrix)):
            first, to = tile * reads[0] + phase * reads[1], tile * writes[0] + phase * writes[1]
            for row in range(len(matrix)):
                for feature in range(source.shape[1]):
                    total = np.float32(0)
                    for column in range(len(columns)):
                        total += matrix[row, column] * source[uintp(first + column * reads[2]), feature]
                    target[uintp(to + row * writes[2]), feature] = total


class Winograd:
    """`conv1d` with a stride of 1, over [streams, time, features]."""

    def __init__(self, weight: Tensor, bias: Tensor | None, dilation: int = 1, padding: int = 0) -> None:
        self.size, self.bias, self.dilation, self.padding = weight.shape[2], bias, dilation, padding
        points = self.size + TILE - 1
        self.spread = np.linalg.inv(_powers(points, points)).T.astype(np.float32, "C")
        self.gather = _powers(points, TILE).T.astype(np.float32, "C")
        self.weight = torch.tensordot(
            torch.tensor(_powers(points, self.size)).float(), weight.permute(2, 1, 0), 1
        )

    def __call__(self, x: Tensor) -> Tensor:
        return self._one(x[0])[None] if len(x) == 1 else torch.stack(list(map(self._one, x)))

    def _one(self, x: Tensor) -> Tensor:
        length, hop = len(x) + 2 * self.padding - (self.size - 1) * self.dilation, TILE * self.dilation
        if (spare := -length % hop) or self.padding:
            x = functional.pad(x, (0, 0, self.padding, self.padding + spare))
        tiles, (points, inputs, outputs) = (length + spare) // TILE, self.weight.shape
        in_time, at_points = (hop, 1, self.dilation), (points * self.dilation, points, 1)
        values, products = torch.empty(tiles, points, inputs), torch.empty(tiles, points, outputs)
        y, columns = torch.empty(length + spare, outputs), (0,) * points
        _combine(columns, self.spread, _rows(x), in_time, _rows(values), at_points)
        torch.bmm(values.transpose(0, 1), self.weight, out=products.transpose(0, 1))
        _combine(columns, self.gather, _rows(products), at_points, _rows(y), in_time)
        return y[:length] if self.bias is None else y[:length].add_(self.bias)


def _rows(x: Tensor) -> np.ndarray:
    return x.contiguous().numpy().reshape(-1, x.shape[-1])
