"""A teacher with 8-bit weights, which labels about 1.6 times as fast on a CPU.

An encoder's states have outliers in a few dimensions and at a few tokens. On one scale, these
would leave the other values only a bit or two. So each dimension shares its range with its
weights, as in SmoothQuant (Xiao et al., 2023), and each token has a scale of its own.
"""

import warnings
from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

from .teacher import Teacher

_SMOOTHING = 0.6
"""The share of a dimension's range that its weights take over."""
_SMALLEST = 1e-5


def quantised(teacher: Teacher, sample: Sequence[Sequence[str]]) -> Teacher:
    """A copy whose scales suit the sentences of tokens in `sample`."""
    quick = deepcopy(teacher)
    for name, ranges in _input_ranges(quick, sample).items():
        owner, _, own_name = name.rpartition(".")
        layer = _EightBitLinear(quick.encoder.get_submodule(name), ranges)
        setattr(quick.encoder.get_submodule(owner), own_name, layer)
    return quick


def _input_ranges(teacher: Teacher, sample: Sequence[Sequence[str]]) -> dict[str, Tensor]:
    """For each linear layer of the encoder, the largest input in each dimension."""
    names = {each: name for name, each in teacher.encoder.named_modules()}
    ranges: dict[str, Tensor] = {}

    def record(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].flatten(0, -2).abs().amax(dim=0)
        ranges[names[layer]] = largest.maximum(ranges.get(names[layer], largest))

    hooks = [each.register_forward_pre_hook(record) for each in names if type(each) is nn.Linear]
    teacher.label(sample)
    for hook in hooks:
        hook.remove()
    return ranges


class _EightBitLinear(nn.Module):  # type: ignore[misc]
    def __init__(self, layer: nn.Linear, input_ranges: Tensor) -> None:
        super().__init__()
        weight_ranges = layer.weight.detach().abs().amax(dim=0).clamp(min=_SMALLEST)
        scales = input_ranges.clamp(min=_SMALLEST) ** _SMOOTHING / weight_ranges ** (1 - _SMOOTHING)
        self._inverse_scales = 1 / scales
        self._bias = torch.zeros(()) if layer.bias is None else layer.bias.detach()
        smoothed = nn.Linear(layer.in_features, layer.out_features, bias=False)
        smoothed.weight.data = layer.weight.detach() * scales
        per_channel = {nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        with warnings.catch_warnings(action="ignore"):  # of a later move to another package
            self._product = torch.ao.quantization.quantize_dynamic(
                nn.Sequential(smoothed), per_channel
            )

    def forward(self, states: Tensor) -> Tensor:
        states = states * self._inverse_scales
        largest = states.amax(dim=-1, keepdim=True).maximum(-states.amin(dim=-1, keepdim=True))
        product = self._product(states.mul_(1 / largest.clamp_(min=_SMALLEST)))
        return torch.addcmul(self._bias, product, largest, out=product)
