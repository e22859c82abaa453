"""Mimi, whole or streamed. Both run the same code, so they give the same tokens."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numba import vectorize
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import DynamicCache, MimiModel
from transformers.models.mimi.modeling_mimi import MimiConv1d, MimiResnetBlock

from talkover.audio import Wave
from talkover.hub import Model
from talkover.packed import PackedLinear, swap_linears
from talkover.records import CHUNK, chunk_count
from talkover.stage import Hardware
from talkover.winograd import Winograd, pays

Codes = NDArray[np.int16]
"""[chunks, 2, codebooks]"""

_BLOCK = 64  # chunks at a time, which bounds memory and gives the wide late layers enough rows
_WINDOW = 4  # chunks at a time in the early layers, whose activations then stay in the CPU's cache
_EARLY_LAYERS = 9
_TILED_LAYERS = 11  # that give whole `winograd.TILE`s a chunk, so that no later chunk touches their rounding
_GPU_STREAMS = 32  # a CPU takes one at a time, so that it can skip each one's silences
_NARROW = 128  # input features
_REACH = 3  # after this many silent chunks, the convolutions have forgotten all sound


class Codec:
    def __init__(
        self,
        name: str = "kyutai/mimi",
        codebooks: int = 8,
        hardware: Hardware = Hardware(),
        bf16: bool = False,
    ) -> None:
        self.codebooks, self.device = codebooks, torch.device(hardware.device)
        self.dtype = torch.bfloat16 if bf16 else torch.float32
        self.streams = 1 if hardware.device == "cpu" else _GPU_STREAMS
        self.mimi = MimiModel.from_pretrained(Model(name).path).to(self.device).eval().requires_grad_(False)
        encoder = self.mimi.encoder
        for weight in encoder.parameters():  # and not its buffers, as positions need all their bits
            weight.data = weight.data.to(self.dtype)
        swap_linears(encoder, PackedLinear)
        tiled = set(encoder.encoder_seanet.layers[:_TILED_LAYERS].modules())
        convolutions = (layer for layer in encoder.modules() if isinstance(layer, MimiConv1d))
        self.kernels = {layer: _kernel(layer, layer in tiled) for layer in convolutions}

    def stream(self) -> Encoder:
        return Encoder(self)

    def encode(self, *waves: Wave) -> list[Codes]:
        """The last chunk of each is filled with silence."""
        batches = (waves[at : at + self.streams] for at in range(0, len(waves), self.streams))
        return [codes for batch in batches for codes in self._together(batch)]

    def _together(self, waves: Sequence[Wave]) -> list[Codes]:
        """Mimi is causal, so padding the shorter ones changes none of their codes."""
        counts = [chunk_count(len(wave)) for wave in waves]
        padded = np.stack([np.pad(wave, (0, max(counts) * CHUNK - len(wave))) for wave in waves])
        encoder, step = self.stream(), _BLOCK * CHUNK
        blocks = [encoder.push(padded[:, at : at + step]) for at in range(0, padded.shape[1], step)]
        return [codes[:count] for codes, count in zip(np.concatenate(blocks, 1), counts, strict=True)]

    @torch.inference_mode()
    def decode(self, codes: Codes) -> Wave:
        frames = torch.as_tensor(codes.reshape(-1, codes.shape[-1]).T, dtype=torch.long, device=self.device)
        return self.mimi.decode(frames[None]).audio_values[0, 0, : len(codes) * CHUNK].cpu().numpy()


def _kernel(layer: MimiConv1d, tiled: bool) -> Callable[[Tensor], Tensor]:
    """The layer over [streams, time, features]. PyTorch lays a convolution's weights out afresh on each
    call, so a wide one is quicker as a product with its windows."""
    weight, bias = layer.conv.weight, layer.conv.bias
    (size,), (stride,), (dilation,) = layer.conv.kernel_size, layer.conv.stride, layer.conv.dilation
    folded = weight.unflatten(2, (-1, stride)).permute(0, 3, 1, 2).flatten(1, 2)  # a stride as one input
    if tiled and pays(folded):
        quick = Winograd(folded, bias, dilation)
        return lambda x: quick(x.reshape(len(x), -1, folded.shape[1]))
    if size > 1 and 1 < weight.shape[1] <= _NARROW:
        image = weight[:, :, None].contiguous(memory_format=torch.channels_last)
        convolve = partial(
            functional.conv2d, weight=image, bias=bias, stride=(1, stride), dilation=(1, dilation)
        )
        return lambda x: convolve(x[:, None].permute(0, 3, 1, 2))[:, :, 0].mT
    product = PackedLinear(weight.mT.flatten(1), bias)
    return lambda x: product(x.unfold(1, (size - 1) * dilation + 1, stride)[..., ::dilation].mT.flatten(2))


@vectorize(cache=True, fastmath=True)
def _elu(x: np.float32) -> np.float32:
    """PyTorch's takes a fifth of the encoder's time. This is the series for exp(x / 32) - 1, doubled back."""
    small = min(max(x, np.float32(-17)), np.float32(0)) / np.float32(32)
    y = np.float32(0)
    for term in (7, 6, 5, 4, 3, 2, 1):
        y = (y + np.float32(1)) * (small * np.float32(1 / term))
    for _ in range(5):
        y *= y + np.float32(2)
    return max(x, y)


class Encoder:
    """The state of a stream, or of several side by side. Memory stays flat however long it runs."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._tails: dict[nn.Module, Tensor] = {}
        self._cache = DynamicCache(config=codec.mimi.encoder.config)

    @torch.inference_mode()
    def push(self, wave: Wave) -> Codes:
        """The codes of the next whole chunks. Several streams have one more axis, in front."""
        codec, mimi = self._codec, self._codec.mimi
        chunks = torch.as_tensor(np.atleast_2d(wave)).to(codec.device, codec.dtype).unflatten(1, (-1, CHUNK))
        frames = mimi.encoder.encoder_transformer(self._convolve(chunks), cache=self._cache, use_cache=True)
        frames = self._layers([mimi.encoder.downsample], frames[0])
        codes = mimi.quantizer.encode(frames.mT.float(), codec.codebooks).permute(1, 2, 0)
        return codes.reshape(*wave.shape[:-1], -1, 2, codec.codebooks).cpu().numpy().astype(np.int16)

    def _convolve(self, chunks: Tensor) -> Tensor:
        """[streams, frames, features]. Deep in digital silence every chunk gives the same ones, so only the
        first is computed. The transformer still sees them all, since its state makes silent codes vary."""
        sounding = functional.pad(chunks.any(2).any(0).float(), (_REACH, 0), value=1.0)
        needed = sounding.unfold(0, _REACH + 1, 1).any(1)
        layers = list(self._codec.mimi.encoder.encoder_seanet.layers)
        windows = chunks[:, needed].split(_WINDOW if chunks.is_cpu else _BLOCK, 1)
        early = [self._layers(layers[:_EARLY_LAYERS], window.flatten(1)[..., None]) for window in windows]
        frames = self._layers(layers[_EARLY_LAYERS:], torch.cat(early, 1))
        return frames.unflatten(1, (int(needed.sum()), -1))[:, needed.cumsum(0) - 1].flatten(1, 2)

    def _layers(self, layers: Sequence[nn.Module], x: Tensor) -> Tensor:
        for layer in layers:
            if isinstance(layer, MimiResnetBlock):
                x = self._layers(list(layer.block), x).add_(x)
            elif isinstance(layer, MimiConv1d):
                x = self._codec.kernels[layer](self._after_tail(layer, x))
            elif isinstance(layer, nn.ELU) and x.is_cpu and x.dtype == torch.float32:
                x = torch.from_numpy(_elu(x.numpy()))
            else:
                x = layer(x)
        return x

    def _after_tail(self, layer: MimiConv1d, x: Tensor) -> Tensor:
        """The input, preceded by as much of the previous one as this convolution reaches back."""
        if not (reach := int(layer.padding_total)):
            return x
        if layer not in self._tails:
            first = x[:, :1].expand(-1, reach, -1)
            self._tails[layer] = first if layer.pad_mode == "replicate" else torch.zeros_like(first)
        x = torch.cat([self._tails[layer], x], 1)
        self._tails[layer] = x[:, -reach:].clone()
        return x
