"""Exact matrix products for inference, at the CPU's full speed."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_ROWS = 256  # that the weights' layout is chosen for. It serves any number.


class PackedLinear(nn.Module):
    """A linear layer that runs on oneDNN. PyTorch's own uses MKL, at half the speed on AMD's processors."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        native = weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
        self.weight = (
            torch.ops.mkldnn._reorder_linear_weight(weight, _ROWS) if weight.is_cpu and native else weight
        )
        self.bias = bias

    def forward(self, x: Tensor) -> Tensor:
        if not self.weight.is_mkldnn:
            return nn.functional.linear(x, self.weight, self.bias)
        return torch.ops.mkldnn._linear_pointwise(x.contiguous(), self.weight, self.bias, "none", [], "")


def swap_linears(model: nn.Module, kind: Callable[[Tensor, Tensor | None], nn.Module]) -> None:
    """Replace the model's linear layers in place. The new ones do not train."""
    for name, child in model.named_children():
        if isinstance(child, nn.Linear):
            setattr(model, name, kind(child.weight.detach(), child.bias))
        else:
            swap_linears(child, kind)
