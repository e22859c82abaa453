"""The flow and decoder of a Piper network, run by PyTorch from the ONNX file's weights.

They are nine tenths of Piper's work. ONNX Runtime has no fast path for one-dimensional convolutions;
PyTorch has one if they are written as two-dimensional ones with the channels last.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import onnx
import torch
from torch import Tensor
from torch.nn import functional

from talkover.audio import Wave
from talkover.stage import Hardware
from talkover.winograd import Winograd, pays

_STEP = 16
"""Lengths are rounded up to this many frames, as each new length has its kernels compiled afresh."""
_TILE, _HALO = 512, 10
"""The last two stages run on tiles that fit the CPU's cache, with context enough to leave no seam."""
_LAST = torch.channels_last


@contextmanager
def one_thread() -> Iterator[None]:
    """PyTorch rounds differently with each number of threads, and audio must not depend on that."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def precision(device: str) -> torch.dtype:
    return torch.bfloat16 if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32


def convolution(
    node: onnx.NodeProto, weights: Mapping[str, onnx.TensorProto], cast: Callable[[Tensor], Tensor]
) -> Callable[[Tensor], Tensor]:
    """The node as a function of [1, channels, 1, time]."""
    kernel, *biases = (
        cast(torch.tensor(onnx.numpy_helper.to_array(weights[name]))) for name in node.input[1:]
    )
    sizes = {attribute.name: attribute.ints for attribute in node.attribute}
    stride, padding, dilation = (sizes[name][0] for name in ("strides", "pads", "dilations"))
    bias, plain = biases[0] if biases else None, node.op_type == "Conv"
    if plain and stride == 1 and pays(kernel):
        return partial(_by_time, Winograd(kernel, bias, dilation, padding))
    if not plain and kernel.shape[2] == 2 * stride:
        # Each input and the one before it give the next `stride` outputs, side by side.
        pairs = kernel.unflatten(2, (2, stride)).flip(2).permute(3, 1, 0, 2).flatten(0, 1)
        if pays(pairs):
            wide = Winograd(pairs, None if bias is None else bias.repeat(stride), padding=1)
            width, kept = kernel.shape[1], slice(padding, -padding or None)
            return partial(_by_time, lambda x: wide(x).view(1, -1, width)[:, kept])
    return partial(
        functional.conv2d if plain else functional.conv_transpose2d,
        weight=kernel[:, :, None].contiguous(memory_format=_LAST),
        bias=bias,
        stride=(1, stride),
        padding=(0, padding),
        dilation=(1, dilation),
    )


def _by_time(layer: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    return layer(x[:, :, 0].mT)[None].permute(0, 3, 1, 2)


class Vocoder:
    def __init__(self, model: onnx.ModelProto, hardware: Hardware) -> None:
        self.cast = partial(Tensor.to, device=hardware.device, dtype=precision(hardware.device))
        weights = {tensor.name: tensor for tensor in model.graph.initializer}
        self.layers = {
            node.name.rpartition("/")[0]: convolution(node, weights, self.cast)
            for node in model.graph.node
            if node.name.startswith(("/flow/", "/dec/")) and node.op_type in ("Conv", "ConvTranspose")
        }

    def __call__(self, latent: Wave) -> Wave:
        """From [1, channels, frames] drawn from the prior."""
        frames = latent.shape[-1]
        x = functional.pad(torch.from_numpy(latent), (0, -frames % _STEP), "replicate")[:, :, None]
        with one_thread():
            x = self.layers["/dec/conv_pre"](self._flow(self.cast(x).contiguous(memory_format=_LAST)))
            x = self._upsample(0, x)
            tiles = functional.pad(x, (_HALO, _HALO))
            pieces = []
            for start in range(0, x.shape[-1], _TILE):
                tile = tiles[..., start : start + _TILE + 2 * _HALO].clone(memory_format=_LAST)
                y = self._upsample(2, self._upsample(1, tile))
                y = self.layers["/dec/conv_post"](functional.leaky_relu_(y))
                pieces.append(y.ravel()[32 * _HALO : -32 * _HALO])
            return torch.cat(pieces)[: 256 * frames].float().tanh().cpu().numpy()

    def _flow(self, x: Tensor) -> Tensor:
        for coupling in (f"/flow/flows.{index}" for index in (6, 4, 2, 0)):
            kept, moved = x.flip(1).chunk(2, dim=1)
            hidden = self.layers[f"{coupling}/pre"](kept)
            width, skips = hidden.shape[1], []
            for index in range(4):
                signal, gate = self.layers[f"{coupling}/enc/in_layers.{index}"](hidden).chunk(2, dim=1)
                both = self.layers[f"{coupling}/enc/res_skip_layers.{index}"](signal.tanh() * gate.sigmoid())
                hidden = hidden + both[:, :width]
                skips.append(both[:, -width:])
            x = torch.cat([kept, moved - self.layers[f"{coupling}/post"](sum(skips[1:], skips[0]))], dim=1)
        return x

    def _upsample(self, stage: int, x: Tensor) -> Tensor:
        x = self.layers[f"/dec/ups.{stage}"](functional.leaky_relu(x, 0.1))
        active, branches = functional.leaky_relu(x, 0.1), []
        for block in (f"/dec/resblocks.{3 * stage + index}" for index in range(3)):
            half = self.layers[f"{block}/convs.0"](active).add_(x)
            branches.append(self.layers[f"{block}/convs.1"](functional.leaky_relu(half, 0.1)).add_(half))
        return branches[0].add_(branches[1]).add_(branches[2]).div_(3)
