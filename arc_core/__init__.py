"""Graph anomaly detection from a few examples.

Names are imported on first use, so that reading a file or opening the app does not wait for torch.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arc_core.errors import InputError as InputError
    from arc_core.graph import Graph as Graph

# By default torch's idle threads spin for a long time. With a browser on the same cores that made a click
# fifty times slower. Torch reads these when it is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "2000")

_HOMES = {
    "ARC": "detectors.arc",
    "ARCPlus": "detectors.arc_plus",
    "Cancelled": "progress",
    "DeviceError": "errors",
    "Graph": "graph",
    "InputError": "errors",
    "LPGAD": "detectors.lp_gad",
    "Result": "detectors.result",
    "WeightsError": "errors",
    "read_graph": "io",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'arc_core' has no attribute {name!r}")
    return getattr(import_module(f"arc_core.{_HOMES[name]}"), name)
