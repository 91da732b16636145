"""ARC+: ARC's in-context scoring over several views of a node, fused, and corrected by anomalous marks."""

from __future__ import annotations

import torch
from torch import Tensor

from arc_core.detectors.base import Detector
from arc_core.detectors.marks import Marks, thinned
from arc_core.detectors.profile import Profile
from arc_core.detectors.result import Result
from arc_core.detectors.view import within
from arc_core.nn import verdicts
from arc_core.nn.ferns import fern_votes
from arc_core.nn.fusion import SIGNALS
from arc_core.progress import Progress, Step

FERN_SHARE = 0.5  # of the score, given many anomalous marks
FERN_DOUBT = 5  # with this many, half of that


class ARCPlus(Detector):
    """The default detector.

    >>> import arc_core
    >>> graph = arc_core.read_graph("sample_graphs/network/edges.csv")
    >>> result = arc_core.ARCPlus().fit(graph).score(normal=graph.ids[:10], anomalous=graph.ids[10:11])
    >>> graph.ids[10] in result.flagged().index
    True
    """

    def _prepare(self, profile: Profile, progress: Progress) -> None:
        progress(Step("Measuring the structure", 0))
        _ = profile.features.structure
        progress(Step("Summing up each node's activity", 0.2))
        _ = profile.features.activity
        progress(Step("Aligning features", 0.4))
        _ = profile.alignment
        progress(Step("Comparing nodes with their neighbours", 0.6))
        _ = profile.residual
        progress(Step("Building the other views", 0.8))
        _ = profile.signals

    def _score(self, marks: Marks, progress: Progress) -> Result:
        profile, signals = self.profile, self.profile.signals
        context = profile.context(marks)
        weights = self.network.fusion.weigh(signals.trust)
        surprises = signals.surprises(context)
        evidence: dict[str, Tensor] = {}
        for name, weight in weights.items():
            evidence[SIGNALS[name]] = weight * surprises[name] + evidence.get(SIGNALS[name], 0)
        total = torch.stack(list(evidence.values())).sum(0)
        scores = total * signals.discount(total)
        learnt = torch.zeros_like(scores)
        if len(marks.anomalous):
            scores, learnt = self._heed(marks, scores, list(surprises.values()))
        kept = scores * (1 - learnt).clamp(min=0) / total
        evidence = {name: part * kept for name, part in evidence.items()}
        if len(marks.anomalous):
            evidence["verdicts"] = scores * learnt
        return Result(
            "ARC+",
            profile,
            marks,
            context,
            signals.views,
            {name: part.cpu().numpy() for name, part in evidence.items()},
            scores.cpu().numpy().astype(float),
        )

    def _heed(self, marks: Marks, label_free: Tensor, surprises: list[Tensor]) -> tuple[Tensor, Tensor]:
        """Scores that take the anomalous marks into account, and the share of each that is due to them."""
        profile = self.profile
        scores, learnt = label_free.clone(), torch.zeros_like(label_free)
        near = verdicts.proximity(profile.adjacency, torch.as_tensor(marks.anomalous, device=self.device))
        for number, group in enumerate(profile.features.groups):
            normal, anomalous = (
                torch.as_tensor(thinned(within(group, marked)), device=self.device)
                for marked in (marks.normal, marks.anomalous)
            )
            if not len(anomalous):
                continue
            level = label_free[group].log()
            oddness = torch.stack([level, *(values[group].sqrt() for values in surprises)])
            seen = profile.traits[number].telling(oddness, normal, anomalous)
            parts = self._weighted_opinions(seen, near[group], normal, anomalous)
            scores[group] = on_scale_of(level, parts.sum(0))
            raising = parts.clamp(min=0)
            learnt[group] = raising[1:].sum(0) / raising.sum(0).clamp(min=1e-9)
        return scores, learnt

    def _weighted_opinions(self, seen: Tensor, near: Tensor, normal: Tensor, anomalous: Tensor) -> Tensor:
        """Opinions x nodes of one kind, the label-free one first."""
        opinions = {
            "label-free": seen[0],
            "direction": verdicts.direction(seen, normal, anomalous),
            "likeness": verdicts.likeness(seen, normal, anomalous),
            "proximity": verdicts.standardised(near),
        }
        weights = verdicts.combine(opinions, normal, anomalous)
        parts = torch.stack([weights[name] * opinion for name, opinion in opinions.items()])
        if not len(normal):
            return parts
        votes = verdicts.standardised(fern_votes(seen, normal, anomalous, self.seed))
        share = FERN_SHARE * len(anomalous) / (len(anomalous) + FERN_DOUBT)
        return torch.cat([(1 - share) * parts, share * votes[None]])


def on_scale_of(levels: Tensor, deviations: Tensor) -> Tensor:
    """Scores ordered as `deviations`, on the scale of these log scores, so that a cut keeps its meaning."""
    return (levels.mean() + levels.std(correction=0) * 4 * torch.asinh(deviations / 4)).exp()
