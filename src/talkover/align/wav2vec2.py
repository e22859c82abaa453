"""The forward pass of a wav2vec2 CTC model, written as matrix products over clips packed end to end.

It reads the checkpoints that `transformers` saves. Going without that library saves seconds of start-up,
lets the convolutions run in int8 too, and leaves no padding by which one clip could affect another.
"""

import json
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from talkover.align.aligner import FIELD, FRAME
from talkover.audio import Wave
from talkover.errors import TalkoverError
from talkover.int8 import Int8Linear
from talkover.packed import PackedLinear
from talkover.stage import Hardware

Layer = Callable[[Tensor], Tensor]
_TILE = 32
_NARROWEST_INT8 = 32
_POSITIONS = "encoder.pos_conv_embed.conv"
"""Its weight is stored as lengths and directions, whose names sort in that order."""
_PRODUCT = re.compile(r"(.*(?:\d\.conv|\.projection|q_proj|out_proj|_dense))\.weight")


class Wav2Vec2:
    def __init__(self, folder: Path, hardware: Hardware, int8: bool) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.device = hardware.device
        cpu = self.device == "cpu"
        if not (cpu or torch.cuda.is_available()):
            raise TalkoverError("the aligner was told to use a GPU, and PyTorch finds none")
        self.dtype = torch.float32 if cpu else torch.bfloat16
        self.int8 = int8 and cpu
        # A batch to each core beats sharing out such small products, and no result depends on the count.
        self.pool = ThreadPoolExecutor(
            hardware.threads if cpu else 1, "wav2vec2", torch.set_num_threads, (1,)
        )
        stored = load_file(folder / "model.safetensors", self.device)
        if self.config.get("model_type") != "wav2vec2" or "lm_head.weight" not in stored:
            raise TalkoverError(f"{folder}: not a wav2vec2 CTC model")
        self.weights = {name.removeprefix("wav2vec2."): w.to(self.dtype) for name, w in stored.items()}
        length, direction = (
            self.weights[k] for k in sorted(self.weights) if _POSITIONS in k and "weight" in k
        )
        kernel = direction.float() * (length / direction.float().norm(dim=(0, 1), keepdim=True))
        spectra = torch.fft.rfft(kernel.flip(2), 2 * kernel.shape[2])
        self.spectra = spectra.unflatten(0, (-1, kernel.shape[1])).permute(3, 0, 2, 1).contiguous()
        """The positional convolution, as [frequencies, groups, inputs, outputs]."""
        self.convolutions = list(zip(self.config["conv_kernel"], self.config["conv_stride"], strict=True))
        names = [found[1] for key in self.weights if (found := _PRODUCT.fullmatch(key))]
        self.products = dict(zip(names, self.pool.map(self._product, names), strict=True))

    def _product(self, name: str) -> Layer:
        """A layer as one matrix product. Attention's three inputs share one, and a convolution takes its
        windows as rows."""
        parts = [name.replace("q_proj", f"{part}_proj") for part in "qkv"] if "q_proj" in name else [name]
        weight = torch.cat([self.weights[f"{part}.weight"] for part in parts]).transpose(1, -1).flatten(1)
        bias = None
        if f"{name}.bias" in self.weights:
            bias = torch.cat([self.weights[f"{part}.bias"] for part in parts])
        wide = weight.shape[1] >= _NARROWEST_INT8
        return (Int8Linear if self.int8 and wide else PackedLinear)(weight, bias)

    @torch.inference_mode()
    def __call__(self, waves: Sequence[Wave]) -> list[Wave]:
        """Log probabilities as [frames, tokens] for each 16 kHz clip."""
        clips = [self._front_end(torch.tensor(wave, device=self.device)) for wave in waves]
        lengths = [len(clip) for clip in clips]
        x = self._norm("feature_projection.layer_norm", torch.cat(clips))
        x = self.products["feature_projection.projection"](x)
        x = x + torch.cat([self._positions(clip) for clip in x.split(lengths)])
        norm_first = self.config["do_stable_layer_norm"]
        if not norm_first:
            x = self._norm("encoder.layer_norm", x)
        for index in range(self.config["num_hidden_layers"]):
            name = f"encoder.layers.{index}"
            for norm, block in (
                (f"{name}.layer_norm", partial(self._attention, f"{name}.attention", lengths)),
                (f"{name}.final_layer_norm", partial(self._feed_forward, f"{name}.feed_forward")),
            ):
                x = block(self._norm(norm, x)).add_(x) if norm_first else self._norm(norm, block(x).add_(x))
        if norm_first:
            x = self._norm("encoder.layer_norm", x)
        scores = F.linear(x, *self._pair("lm_head")).float().log_softmax(-1).cpu()
        return [clip.numpy() for clip in scores.split(lengths)]

    def _front_end(self, wave: Tensor) -> Tensor:
        """The convolutions, a tile at a time so that their wide outputs stay in the processor's cache."""
        wave = F.pad(F.layer_norm(wave, wave.shape, eps=1e-7), (0, max(0, FIELD - len(wave))))
        first = self._first_convolution(wave)
        step = (_TILE if self.device == "cpu" else len(wave)) * FRAME
        tiles = []
        for start in range(0, len(wave) - FIELD + 1, step):
            x = wave[start : start + step + FIELD - FRAME, None].to(self.dtype)
            for index, (size, stride) in enumerate(self.convolutions):
                name = f"feature_extractor.conv_layers.{index}"
                windows = x.flatten().unfold(0, size * x.shape[1], stride * x.shape[1])
                x = self.products[f"{name}.conv"](windows) if index else first(windows)
                if self.config["feat_extract_norm"] == "layer":
                    x = self._norm(f"{name}.layer_norm", x)
                x = torch.ops.aten.gelu_(x)
            tiles.append(x)
        return torch.cat(tiles)

    def _first_convolution(self, wave: Tensor) -> Layer:
        """A group norm scales each channel by its spread over the whole clip. That follows from the
        covariance of the input windows, and is folded into the weights."""
        name = "feature_extractor.conv_layers.0"
        if self.config["feat_extract_norm"] == "layer":
            return self.products[f"{name}.conv"]
        windows = wave.unfold(0, *self.convolutions[0]).double()
        weight = self.weights[f"{name}.conv.weight"][:, 0].double()
        gain, shift = self._pair(f"{name}.layer_norm")
        variance = (weight @ windows.T.cov(correction=0) * weight).sum(1)
        weight = weight * (gain / (variance + 1e-5).sqrt())[:, None]
        bias = shift - weight @ windows.mean(0)
        return partial(F.linear, weight=weight.to(self.dtype), bias=bias.to(self.dtype))

    def _positions(self, x: Tensor) -> Tensor:
        """So long a kernel is four times as quick by FFT, over blocks that overlap by its length."""
        size, groups = len(self.spectra) - 1, self.spectra.shape[1]
        padded = F.pad(x.float(), (0, 0, size // 2, size - size // 2 + -len(x) % size))
        blocks = torch.fft.rfft(padded.unfold(0, 2 * size, size)).unflatten(1, (groups, -1))
        product = (blocks.permute(3, 1, 0, 2).contiguous() @ self.spectra).permute(2, 1, 3, 0).flatten(1, 2)
        mixed = torch.fft.irfft(product)[..., size - 1 : -1].mT.flatten(0, 1)[: len(x)]
        return F.gelu(mixed.to(self.dtype) + self.weights[f"{_POSITIONS}.bias"])

    def _attention(self, name: str, lengths: list[int], x: Tensor) -> Tensor:
        packed = self.products[f"{name}.q_proj"](x)
        heads = packed.view(1, len(x), 3, self.config["num_attention_heads"], -1).permute(2, 0, 3, 1, 4)
        mixed = [F.scaled_dot_product_attention(*clip)[0].transpose(0, 1) for clip in heads.split(lengths, 3)]
        return self.products[f"{name}.out_proj"](torch.cat(mixed).flatten(1))

    def _feed_forward(self, name: str, x: Tensor) -> Tensor:
        wide = torch.ops.aten.gelu_(self.products[f"{name}.intermediate_dense"](x))
        return self.products[f"{name}.output_dense"](wide)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return F.layer_norm(x, x.shape[1:], *self._pair(name))

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
