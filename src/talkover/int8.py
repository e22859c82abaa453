"""Int8 matrix products on the CPU, for any PyTorch model."""

from collections.abc import Callable

import numpy as np
import onnx
import torch
from numba import njit
from torch import Tensor, nn

from talkover.onnx_sessions import start
from talkover.packed import swap_linears

_TURNS = 5  # each value is spread over 32
_ROWS = 64  # of weights converted at a time, so that they stay in the cache
_FEW_THREADS = 4  # ONNX Runtime starts its own for every layer, and more would run to thousands
_VNNI = torch.cpu._is_vnni_supported()
# Without VNNI, x86 adds pairs of products in 16 bits, which full-range inputs would saturate.
_LEVELS = 127 if _VNNI else 63

Product = Callable[[Tensor], Tensor]
"""From rows of levels to their products with the weights, in float32."""


@njit
def _turn(x: np.ndarray, out: np.ndarray) -> None:
    """One round of a Hadamard transform, which doubles the squared length."""
    left, right = x[: len(x) // 2], x[len(x) // 2 :]
    for i in range(len(left)):
        a, b = left[i], right[i]
        out[2 * i], out[2 * i + 1] = a + b, a - b
    if len(x) % 2:
        out[-1] = x[-1] * 2**0.5


@njit
def _peak(x: np.ndarray) -> np.float32:
    """The largest magnitude, and never zero. Floats order as their bits do, which are quicker to compare."""
    bits, peak = x.view(np.int32), np.int32(1 << 28)
    for i in range(len(x)):
        peak = max(peak, np.int32(bits[i] & 0x7FFFFFFF))
    return np.int32(peak).view(np.float32)


@njit(nogil=True, cache=True)
def _quantized(rows: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row, turned, in levels from 1 to `2 * top + 1`, and the size of its levels.
    As PyTorch operations, these passes over memory would take as long as the product itself."""
    levels, steps = np.empty(rows.shape, np.uint8), np.empty((len(rows), 1), np.float32)
    buffers, zero = np.empty((2, rows.shape[1]), np.float32), np.float32(top + 1.5)
    for row in range(len(rows)):
        x, out = rows[row], levels[row]
        for turn in range(_TURNS):
            _turn(x, buffers[turn % 2])
            x = buffers[turn % 2]
        gain = np.float32(top) / _peak(x)
        for i in range(len(x)):
            out[i] = np.int32(x[i] * gain + zero)  # the cast truncates, hence the half in `zero`
        steps[row, 0] = 2 ** (-_TURNS / 2) / gain
    return levels, steps


def _quantize_rows(x: Tensor, top: int) -> tuple[Tensor, Tensor]:
    levels, steps = _quantized(x.detach().reshape(-1, x.shape[-1]).float().contiguous().numpy(), top)
    return torch.from_numpy(levels), torch.from_numpy(steps)


def _on_onednn(weights: Tensor, scales: Tensor) -> Product:
    packed, zeros = torch.ops.onednn.qlinear_prepack(weights, None), scales.new_zeros(len(scales)).long()
    return lambda levels: torch.ops.onednn.qlinear_pointwise(
        levels, 1.0, _LEVELS + 1, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _on_onnx_runtime(weights: Tensor, scales: Tensor) -> Product:
    """Without VNNI, oneDNN lays the weights out afresh on each call, which triples a decoding step's time."""
    model = onnx.parser.parse_model(
        f"""<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
        product (uint8[rows, {weights.shape[1]}] x) => (float[rows, {len(weights)}] y)
        <float one = {{1}}, uint8 zero = {{{_LEVELS + 1}}}>
        {{ y = com.microsoft.MatMulIntegerToFloat(x, weights, one, scales, zero) }}"""
    )
    for name, values in (("weights", weights.T.contiguous().numpy()), ("scales", scales.numpy())):
        kind = onnx.helper.np_dtype_to_tensor_dtype(values.dtype)
        model.graph.initializer.add(name=name, dims=values.shape, data_type=kind, raw_data=values.tobytes())
    session = start(model, torch.get_num_threads())
    return lambda levels: torch.from_numpy(session.run(None, {"x": levels.numpy()})[0])


class Int8Linear(nn.Module):
    """A linear layer with int8 weights, whose input is scaled row by row, so no row affects another.

    Transformers have a few huge activations that would leave no precision for the rest. Turning inputs
    and weights by the same orthogonal matrix spreads them out and leaves the product unchanged.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        parts = [_quantize_rows(rows, 127) for rows in weight.split(_ROWS)]
        levels, steps = map(torch.cat, zip(*parts, strict=True))
        library = _on_onednn if _VNNI or torch.get_num_threads() > _FEW_THREADS else _on_onnx_runtime
        self.product = library(levels.sub_(128).view(torch.int8), steps[:, 0])
        self.bias = None if bias is None else bias.detach().float()

    def forward(self, x: Tensor) -> Tensor:
        levels, steps = _quantize_rows(x, _LEVELS)
        out = self.product(levels)
        out = out.mul_(steps) if self.bias is None else torch.addcmul(self.bias, out, steps, out=out)
        return out.view(*x.shape[:-1], -1)


def quantize(model: nn.Module) -> None:
    """Swap the model's linear layers for int8 ones, which give float32."""
    swap_linears(model, Int8Linear)
