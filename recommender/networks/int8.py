"""A linear layer in 8-bit integers, for x86 processors."""

import platform

import torch
from torch import Tensor, nn

# Without VNNI, x86 adds pairs of products in 16 bits, and 2 * 255 * 63 is the most that fits.
WEIGHT_LEVELS = 63


def int8_is_supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()


class Int8Linear(nn.Module):
    """Each token is scaled by its own range, so a text's result does not depend on its neighbours."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.bias = bias
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LEVELS
        levels = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)

    def forward(self, x: Tensor) -> Tensor:
        step = x.abs().amax(-1, keepdim=True).clamp_(min=1e-8).div_(127)
        levels = (x / step).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, self.packed, self.scales, self.zero_points, None, 1.0, 0, torch.float32,
            "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self.bias, product, step, out=product)
