"""The aligned features: their order, what they are made of, and their values. They are numbered from 1."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.inspection.queries import Groups

if TYPE_CHECKING:
    from arc_core.detectors.profile import Profile
    from arc_core.detectors.result import Result


class AlignedFeatures:
    def __init__(self, profile: Profile) -> None:
        alignment = profile.alignment
        self._ids, self._values = profile.graph.ids, alignment.values
        self.numbers = pd.RangeIndex(1, len(alignment.smoothness) + 1)
        self.smoothness = pd.Series(alignment.smoothness.cpu().numpy(), self.numbers)
        self._loadings = pd.DataFrame(alignment.loadings.cpu().numpy(), profile.input_names, self.numbers)
        # The features are centred, so this is their standard deviation.
        self._spread = (self._values.norm(dim=0).cpu().numpy() / np.sqrt(len(self._ids))).clip(min=1e-30)

    @property
    def main_inputs(self) -> pd.Series:
        """The name of the input that weighs most in each feature."""
        return self._loadings.abs().idxmax()

    def makeup(self, number: int, limit: int) -> pd.Series:
        """The weights of the inputs that count most in a feature, largest first. All squares sum to 1."""
        weights = self._loadings[number]
        return weights.iloc[np.argsort(-np.abs(weights.to_numpy()), kind="stable")[:limit]]

    def of_all_nodes(self, number: int) -> np.ndarray:
        """In standard deviations from the mean."""
        return self._values[:, number - 1].cpu().numpy() / self._spread[number - 1]

    def of_groups(self, groups: Groups) -> dict[str, pd.DataFrame]:
        """Nodes by features, in standard deviations from the mean."""
        return {
            name: pd.DataFrame(
                self._values[self._ids.get_indexer(nodes)].cpu().numpy() / self._spread, nodes, self.numbers
            )
            for name, nodes in groups.items()
        }


def evidence_of_groups(result: Result, groups: Groups) -> dict[str, pd.DataFrame]:
    """Nodes by sources of evidence: each source's part in the node's score."""
    positions = {name: result.graph.positions(nodes) for name, nodes in groups.items()}
    return {
        name: pd.DataFrame({source: parts[rows] for source, parts in result.evidence.items()}, groups[name])
        for name, rows in positions.items()
    }
