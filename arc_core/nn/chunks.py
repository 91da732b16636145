"""Row ranges small enough for their intermediate results to stay in the processor's cache."""

import torch

CPU_CELLS = 1 << 19
GPU_CELLS = 1 << 27  # here the cost is launching kernels, so chunks only bound the memory


def chunks(size: int, cells_per_row: int, device: torch.device) -> list[slice]:
    step = max(1, (CPU_CELLS if device.type == "cpu" else GPU_CELLS) // max(1, cells_per_row))
    return [slice(start, start + step) for start in range(0, size, step)]
