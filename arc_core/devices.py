"""Which processor the detectors run on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from arc_core.errors import DeviceError

USE_THE_CPU = "The same run works on the CPU: choose the device cpu."


def choose_device(name: str = "auto") -> torch.device:
    """The device of this `name`: auto, cpu, cuda or cuda:N. One that is absent is a `DeviceError`."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name != "cpu" and (kind != "cuda" or not (number or "0").isdecimal()):
        raise DeviceError(f"There is no device {name!r}. Choose auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and not torch.backends.cuda.is_built():
        raise DeviceError(
            f"This torch ({torch.__version__}) was built without CUDA, so it cannot use a GPU. "
            f"Install a CUDA build of torch to change that. {USE_THE_CPU}"
        )
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise DeviceError(f"No GPU was found as {name}. Check the card and its NVIDIA driver. {USE_THE_CPU}")
    return torch.device(name)


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"


@contextmanager
def reporting_full_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        torch.cuda.empty_cache()
        raise DeviceError(f"The GPU ran out of memory on this graph. {USE_THE_CPU}") from error
