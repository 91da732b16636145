"""The detectors, behind one interface. Importing this package does not load torch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import arc_core

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector

# Method, as the command line spells it, to title. The first is the default.
DETECTORS = {"arc+": "ARC+", "arc": "ARC", "lp-gad": "LP-GAD"}
_CLASSES = {"arc+": "ARCPlus", "arc": "ARC", "lp-gad": "LPGAD"}


def make_detector(method: str, **settings: Any) -> Detector:
    """The detector for a `method` in `DETECTORS`, made with these arguments."""
    return getattr(arc_core, _CLASSES[method])(**settings)
