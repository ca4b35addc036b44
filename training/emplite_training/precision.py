"""Fewer bits where that is quicker on this machine."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from emplite_training.device import DEVICE, ON_GPU


def mixed_precision(wanted: bool) -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=wanted and _has_bfloat16())


def lower_for_inference(module: nn.Module, run_sample: Callable[[], object]) -> None:
    if _has_bfloat16():
        module.bfloat16()
    elif not ON_GPU and torch.cpu.get_capabilities().get("avx512_vnni"):
        use_int8(module, run_sample)


def use_int8(module: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the linear layers. `run_sample` runs the module, to show their typical inputs."""
    layers = {layer: name for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
    squares: dict[nn.Module, list[Tensor]] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        squares.setdefault(layer, []).append(inputs[0].flatten(0, -2).square().mean(0))

    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    run_sample()
    for hook in hooks:
        hook.remove()
    for layer, name in layers.items():
        if layer in squares:
            module.set_submodule(name, _Int8Linear(layer, torch.stack(squares[layer]).mean(0)))


def _has_bfloat16() -> bool:
    """Without these instructions PyTorch emulates bfloat16, which is slower than float32."""
    if ON_GPU:
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


class _Int8Linear(nn.Module):
    """Each token has its own scale, so that no text's result depends on its batch mates."""

    def __init__(self, layer: nn.Linear, mean_squares: Tensor) -> None:
        super().__init__()
        # A few inputs are huge and would use up the range, so the weights take half of their size.
        self._damping = (mean_squares + 0.01) ** -0.25
        self._weights, scales = _rounded(layer.weight.detach() / self._damping)
        self._scales = scales.T
        self._bias = torch.zeros(()) if layer.bias is None else layer.bias.detach()

    def forward(self, values: Tensor) -> Tensor:
        rows, scales = _rounded(values.flatten(0, -2) * self._damping)
        products = torch._int_mm(rows, self._weights.T).float().mul_(scales)
        return products.mul_(self._scales).add_(self._bias).reshape(*values.shape[:-1], -1)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """int8 values and each row's scale. Overwrites `rows`."""
    scales = torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-6)[:, None] / 127
    return rows.mul_(scales.reciprocal()).round_().to(torch.int8), scales
