"""What reasons are drawn from, and what they are."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from arc_core.features import Feature, GraphFeatures, Kind, Peers

SAMPLE = 2_000  # nodes on which rarities, usual gaps and correlations are estimated
RARE = 0.05  # on each side, this share of the nodes lies outside the normal range


@dataclass(frozen=True, eq=False)
class Grounds:
    """All that a detector's scores rest on, as plain values. Nodes are given by position."""

    features: GraphFeatures
    inputs: Collection[Feature]  # those that ARC's encoder saw
    peers: Peers
    examples: Mapping[Kind, np.ndarray]  # the normal examples
    anomalous: np.ndarray  # the anomalous marks
    evidence: Mapping[str, np.ndarray]  # each source's part in each node's score


@dataclass(frozen=True)
class Reason:
    text: str  # a whole sentence; it contains the analyst's text, so show it literally
    feature: str
    column: str | None  # the analyst's column behind the feature
    view: str
    strength: float  # roughly, in standard deviations
    nodes: tuple[str, ...] = ()  # the other nodes that the text names


@dataclass(frozen=True)
class Explanation:
    node: str
    shares: dict[str, float]  # each view's share of the score, largest first; they sum to 1
    reasons: list[Reason]  # strongest first; there is always one

    def __str__(self) -> str:
        return " ".join(reason.text for reason in self.reasons)


def sample_of(kind: Kind) -> np.ndarray:
    """The positions of an even selection of the nodes that set the kind's norm."""
    active = kind.positions[kind.active]
    return active[:: -(-len(active) // SAMPLE)]
