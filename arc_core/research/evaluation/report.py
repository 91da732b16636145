"""Moved to `measure` and `tables`."""

from arc_core.research.evaluation.measure import evaluate
from arc_core.research.evaluation.tables import GROUPS

__all__ = ["GROUPS", "evaluate"]
