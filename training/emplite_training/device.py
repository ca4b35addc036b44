"""Where training runs, and in how many bits: on a CUDA GPU if PyTorch sees one, or else the CPU."""

import torch

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")

# With cuDNN's attention kernel, some runs of RoBERTa-large collapse to a random score.
torch.backends.cuda.enable_cudnn_sdp(False)


def use_threads(count: int) -> None:
    torch.set_num_threads(count)
    torch.set_flush_denormal(True)  # a CPU is many times slower on numbers that close to zero


def mixed_precision(wanted: bool = True) -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=wanted and has_bfloat16())


def has_bfloat16() -> bool:
    """Without these instructions PyTorch emulates bfloat16, which is slower than float32."""
    if ON_GPU:
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
