"""The upsampling blocks of a Kokoro network, run by PyTorch from the ONNX file's weights.

They are most of Kokoro's work, and are run here for the same reason as Piper's vocoder.
"""

from collections.abc import Callable
from functools import partial

import onnx
import torch
from torch import Tensor
from torch.nn import functional

from talkover.audio import Wave
from talkover.speak.vocoder import convolution, one_thread, precision
from talkover.stage import Hardware

_NODES, _WEIGHTS = "/decoder/decoder/generator/", "decoder.decoder.generator."
INPUTS = (
    "/decoder/Slice_output_0",
    "/decoder/decoder/decode.3/Div_4_output_0",
    *(f"{_NODES}noise_convs.{stage}/Conv_output_0" for stage in (0, 1)),
)
"""The tensors of the ONNX graph that it takes: the timbre, the frames, and the pitch source at two rates."""
OUTPUT = f"{_NODES}Div_4_output_0"
_LAST = torch.channels_last


class Generator:
    def __init__(self, model: onnx.ModelProto, hardware: Hardware) -> None:
        self.cast = partial(Tensor.to, device=hardware.device, dtype=precision(hardware.device))
        tensors = {tensor.name: tensor for tensor in model.graph.initializer}
        self.weights = {
            name.removeprefix(_WEIGHTS): torch.tensor(onnx.numpy_helper.to_array(tensor)).to(hardware.device)
            for name, tensor in tensors.items()
            if name.startswith(_WEIGHTS) and (".adain" in name or ".alpha" in name)
        }
        self.layers: dict[str, Callable[[Tensor], Tensor]] = {
            node.name.removeprefix(_NODES).rpartition("/")[0]: convolution(node, tensors, self.cast)
            for node in model.graph.node
            if node.name.startswith(_NODES) and node.op_type in ("Conv", "ConvTranspose")
        }

    def __call__(self, timbre: Wave, *signals: Wave) -> Wave:
        with one_thread():
            x, *sources = (
                self.cast(torch.from_numpy(s))[:, :, None].contiguous(memory_format=_LAST) for s in signals
            )
            block = partial(self._block, torch.from_numpy(timbre[0]).to(x.device))
            for stage, source in enumerate(sources):
                x = self.layers[f"ups.{stage}"](functional.leaky_relu(x, 0.1))
                x = functional.pad(x, (stage, 0, 0, 0), "reflect").add_(block(f"noise_res.{stage}", source))
                first, *rest = (block(f"resblocks.{3 * stage + index}", x) for index in range(3))
                x = sum(rest, first).div_(3)
            return x[:, :, 0].float().contiguous().cpu().numpy()

    def _block(self, timbre: Tensor, name: str, x: Tensor) -> Tensor:
        for index in range(3):
            y = x
            for part in (f"1.{index}", f"2.{index}"):
                y = self.layers[f"{name}/convs{part}"](self._snake(timbre, name, part, y))
            x = y.add_(x)
        return x

    def _snake(self, timbre: Tensor, name: str, part: str, x: Tensor) -> Tensor:
        """Each channel takes the timbre's mean and spread, and then x becomes x + sin(a x)² / a."""
        weight, bias = (self.weights[f"{name}.adain{part}.fc.{kind}"] for kind in ("weight", "bias"))
        gain, shift = functional.linear(timbre, weight, bias).chunk(2)
        a = self.weights[f"{name}.alpha{part}"].ravel()
        x = torch.batch_norm(x, a * (1 + gain), a * shift, None, None, True, 0, 1e-5, False)
        sine = x.sin()
        return x.addcmul_(sine, sine).div_(self.cast(a)[:, None, None])
