"""ARC (Liu et al., 2024): a node's score is its drift from the normal context in the residual view."""

from __future__ import annotations

import numpy as np

from arc_core.detectors.base import Detector
from arc_core.detectors.config import Config
from arc_core.detectors.marks import Marks
from arc_core.detectors.profile import Profile
from arc_core.detectors.result import Result
from arc_core.detectors.suggestions import normal_context, suggest
from arc_core.features import Kind
from arc_core.progress import Progress, Step

IDLE_SHARE = 0.02  # nodes without rows above the median of the others, as a share of those, at most


class ARC(Detector):
    """Anomalous marks are flagged, but teach it nothing.

    >>> import arc_core
    >>> graph = arc_core.read_graph("sample_graphs/network/edges.csv")
    >>> len(arc_core.ARC().fit(graph).score(normal=graph.ids[:10]).flagged(top=5))
    5
    """

    def _prepare(self, profile: Profile, progress: Progress) -> None:
        progress(Step("Aligning features", 0))
        _ = profile.alignment
        progress(Step("Comparing nodes with their neighbours", 0.5))
        _ = profile.residual

    def _score(self, marks: Marks, progress: Progress) -> Result:
        profile = self.profile
        context = normal_context(marks, lambda: profile.derived(suggest), profile.features.kinds)
        drift = profile.residual.drift(context).cpu().numpy().astype(float)
        for kind in context.by_kind:
            _restrain_idle(drift, kind)
            if len(context.by_kind) > 1:  # each kind has its own scale
                drift[kind.nodes] /= max(np.mean(drift[kind.nodes][kind.active]), 1e-12)
        peers, views = profile.features.peers(self.peers), {"residual": profile.residual}
        return Result(
            "ARC",
            profile,
            marks,
            context,
            peers,
            views,
            {"residual": drift},
            drift,
            self._rows(marks, Config()),
        )


def _restrain_idle(drift: np.ndarray, kind: Kind) -> None:
    """Nodes without rows have no neighbours to resemble, so a host of them would fill the top ranks."""
    idle, active = kind.positions[kind.idle], kind.positions[kind.active]
    if len(idle) > (few := int(IDLE_SHARE * len(active)) + 1):
        drift[idle] *= min(1, np.median(drift[active]) / max(np.sort(drift[idle])[-few - 1], 1e-12))
