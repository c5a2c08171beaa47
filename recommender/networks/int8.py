"""An int8 linear layer for x86 processors, with SmoothQuant-style scaling of its inputs."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

# Without VNNI, x86 adds pairs of products in 16 bits, and 2 * 255 * 63 is the most that fits.
WEIGHT_LEVELS = 63


def int8_is_supported() -> bool:
    """False off x86, and if torch has dropped these deprecated calls. The model then runs in fp32."""
    return (
        torch.backends.quantized.engine in ("x86", "fbgemm")
        and hasattr(torch, "quantize_per_channel")
        and hasattr(torch.ops.quantized, "linear_prepack")
        and hasattr(torch.ops.quantized, "linear_with_input_q_dq_qweight_dq_output_fp32")
    )


class Dense(nn.Linear):
    """A linear layer that records each input channel's mean and largest deviation, for `Int8Linear`."""

    centre: Tensor
    spread: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.register_buffer("centre", torch.zeros(inputs, device="cpu"))
        self.register_buffer("spread", torch.ones(inputs, device="cpu"))


@contextmanager
def measuring_inputs(network: nn.Module) -> Iterator[None]:
    """Within this block, every `Dense` layer records the statistics of its inputs."""

    def measure(layer: nn.Module, arguments: tuple[Tensor]) -> None:
        x = arguments[0].flatten(0, -2).float()
        layer.centre = x.mean(0)
        layer.spread = (x - layer.centre).abs().amax(0).clamp(min=1e-2)

    with ExitStack() as hooks:
        for layer in network.modules():
            if isinstance(layer, Dense):
                hooks.enter_context(layer.register_forward_pre_hook(measure))
        yield


class Int8Linear(nn.Module):
    """Inputs are quantised per token, so a text's result does not depend on the rest of its batch."""

    def __init__(self, weight: Tensor, bias: Tensor, centre: Tensor, spread: Tensor) -> None:
        super().__init__()
        # A few input channels are far larger than the rest and would use up the 8-bit range. As in
        # SmoothQuant (alpha 0.5), each channel is divided by a factor and its weights multiplied by it.
        smoothing = (spread / weight.square().mean(0).sqrt()).sqrt()
        self.gain, self.shift, self.bias = 1 / smoothing, -centre / smoothing, bias + weight @ centre
        weight = weight * smoothing
        scales = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LEVELS
        # Deprecated, but on a short sentence FBGEMM takes two thirds of the time of oneDNN's kernel.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            levels = torch.quantize_per_channel(
                weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8
            )
        self.packed = torch.ops.quantized.linear_prepack(levels, None)

    def forward(self, x: Tensor) -> Tensor:
        x = torch.addcmul(self.shift, x, self.gain)
        step = torch.maximum(x.amax(-1, keepdim=True), -x.amin(-1, keepdim=True)).clamp_(min=1e-8).div_(127)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        product = multiply(x.div_(step), 1.0, 128, self.packed)
        return torch.addcmul(self.bias, product, step, out=product)
