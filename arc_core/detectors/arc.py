"""ARC (Liu et al., 2024): a node's score is its drift from the normal context in the residual view."""

from __future__ import annotations

import numpy as np

from arc_core.detectors.base import Detector
from arc_core.detectors.marks import Marks
from arc_core.detectors.profile import Profile
from arc_core.detectors.result import Result
from arc_core.detectors.suggestions import normal_context, suggest
from arc_core.progress import Progress, Step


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
        if len(context.by_kind) > 1:  # each kind has its own scale
            for kind in context.by_kind:
                drift[kind.nodes] /= max(np.mean(drift[kind.nodes]), 1e-12)
        return Result(
            "ARC", profile, marks, context, {"residual": profile.residual}, {"residual": drift}, drift
        )
