"""Why a node is flagged, in the analyst's own column names and units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from arc_core.detectors.result import Result


@dataclass(frozen=True)
class Reason:
    text: str  # a whole sentence; it contains the analyst's text, so show it literally
    feature: str
    column: str | None  # the analyst's column behind the feature
    view: str
    value: str  # these three are formatted in the feature's unit, and empty where they do not apply
    normal: str
    neighbours: str


@dataclass(frozen=True)
class Explanation:
    node: str
    shares: dict[str, float]  # each view's share of the score, largest first; they sum to 1
    reasons: list[Reason]

    def __str__(self) -> str:
        return " ".join(reason.text for reason in self.reasons)


class Explainer:
    def __init__(self, result: Result) -> None:
        self.result = result
        features = result.profile.features
        self.named = features.table + features.activity + features.structure
        self.scaled = features.scaled(self.named)

    def explain(self, positions: np.ndarray, limit: int = 5) -> list[Explanation]:
        found = []
        for position in positions:
            reasons = []
            for number in np.argsort(-np.abs(self.scaled[position]))[:limit]:
                feature = self.named[number]
                value = feature.show(feature.values[position])
                reasons.append(
                    Reason(f"{feature.name}: {value}.", feature.name, feature.column, "", value, "", "")
                )
            found.append(Explanation(self.result.graph.ids[position], {"residual": 1.0}, reasons))
        return found
