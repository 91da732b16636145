"""What anomalous marks teach about any items, be they nodes or rows, given a matrix of their features."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from arc_core.detectors.config import LearnerConfig
from arc_core.nn.chunks import chunks
from arc_core.nn.discriminant import Contrast, contrast, linear_discriminant, stacking_weights, standardised
from arc_core.nn.trees import tree_votes


class Learnt(NamedTuple):
    scores: Tensor  # on the scale of the label-free ones
    share: Tensor  # of each score, the part that is due to the marks


class Learner:
    """Reads each feature three ways: as it is, only where high, and only where low.

    Args:
        features: Features x items, float32 and finite. It is large, so it is kept and standardised in place.
        config: The constants.
        seed: Fixes the trees.
    """

    def __init__(self, features: Tensor, config: LearnerConfig, seed: int = 0) -> None:
        for row in features:
            row.copy_(standardised(row))
        self.features, self.config, self.seed = features, config, seed
        count, device, knee = len(features), features.device, config.one_sided_from
        self._rows = torch.arange(count, device=device).repeat(3)
        bounds = features.new_tensor([[-torch.inf, torch.inf], [knee, torch.inf], [-torch.inf, -knee]])
        self._floors, self._ceilings = bounds.repeat_interleave(count, dim=0).split(1, dim=1)
        moments = [
            torch.std_mean(self._clamped(part, features), dim=1, correction=0, keepdim=True)
            for part in chunks(3 * count, features.shape[1], device)
        ]
        self._spreads = torch.cat([spread for spread, _ in moments]).clamp(min=config.least_spread)
        self._means = torch.cat([mean for _, mean in moments])

    def score(
        self,
        prior: Tensor,
        normal: Tensor,
        anomalous: Tensor,
        signals: Iterable[Tensor] = (),
        proximity: Tensor | None = None,
    ) -> Learnt:
        """Stack the label-free score with a discriminant and with proximity, and mix in trees.

        Args:
            prior: Each item's label-free score, above 0.
            normal: The numbers of the items marked normal; there may be none.
            anomalous: Those of the items marked anomalous; at least one.
            signals: Tail scores, 0 or more for each item, that are learnt from whatever the marks select.
            proximity: Each item's nearness to the anomalous marks other than itself.
        """
        config, inputs = self.config, self.inputs(prior, normal, anomalous, signals)
        predictors = [(inputs[0], config.prior_separation)]
        if "discriminant" not in config.without:
            found = self.contrast(inputs, normal, anomalous)
            discriminant = linear_discriminant(inputs, found, anomalous, config.discriminant_ridge)
            predictors.append((discriminant, config.discriminant_separation))
        if proximity is not None and "proximity" not in config.without:
            predictors.append((standardised(proximity), config.proximity_separation))
        parts = self._stacked(predictors, normal, anomalous)
        if len(normal) and "trees" not in config.without:
            shape = config.trees, config.tree_depth, config.split_candidates, config.leaf_smoothing
            votes = standardised(tree_votes(inputs, normal, anomalous, *shape, self.seed))
            share = config.tree_share * len(anomalous) / (len(anomalous) + config.tree_half_marks)
            parts = torch.cat([(1 - share) * parts, share * votes[None]])
        raising = parts.clamp(min=0)
        return Learnt(on_scale_of(prior, parts.sum(0)), raising[1:].sum(0) / raising.sum(0).clamp(min=1e-9))

    def inputs(
        self, prior: Tensor, normal: Tensor, anomalous: Tensor, signals: Iterable[Tensor] = ()
    ) -> Tensor:
        """Standardised rows x items: the log prior, the signals, and the features that separate the marks."""
        first = torch.stack([prior.log(), *(signal.sqrt() for signal in signals)])
        classes = (self._read(slice(None), self.features[:, marks]) for marks in (normal, anomalous))
        gaps = contrast(next(classes), next(classes), self.config.unmarked_weight, self.config.shrinkage).gaps
        best = gaps[:, 0].abs().argsort(descending=True, stable=True)[: self.config.selected_features]
        rows = first.new_empty(len(first) + len(best), first.shape[1])
        rows[: len(first)] = standardised(first)
        for part in chunks(rows.shape[1], len(best), rows.device):
            rows[len(first) :, part] = self._read(best, self.features[:, part])
        return rows

    def contrast(self, inputs: Tensor, normal: Tensor, anomalous: Tensor) -> Contrast:
        return contrast(
            inputs[:, normal], inputs[:, anomalous], self.config.unmarked_weight, self.config.shrinkage
        )

    def _stacked(self, predictors: list[tuple[Tensor, float]], normal: Tensor, anomalous: Tensor) -> Tensor:
        """Each predictor's values, weighted by the separation that is expected of it and that it shows."""
        config, values = self.config, torch.stack([each for each, _ in predictors])
        expected = values.new_tensor([separation for _, separation in predictors])
        seen = values[:, anomalous].clamp(max=config.most_separation).mean(1)
        seen -= values[:, normal].sum(1) / (len(normal) + config.unmarked_weight)
        count = len(anomalous) if len(anomalous) > 1 else 0  # a lone mark cannot be checked against others
        separations = torch.lerp(expected, seen, count / (count + config.expectation_weight))
        return stacking_weights(values, separations, config.stacking_ridge)[:, None] * values

    def _read(self, which: slice | Tensor, features: Tensor) -> Tensor:
        return self._clamped(which, features).sub_(self._means[which]).div_(self._spreads[which])

    def _clamped(self, which: slice | Tensor, features: Tensor) -> Tensor:
        return features.index_select(0, self._rows[which]).clamp_(self._floors[which], self._ceilings[which])


def on_scale_of(scores: Tensor, deviations: Tensor) -> Tensor:
    """Scores ordered as `deviations`, on the scale of these `scores`, so that a cut keeps its meaning."""
    spread, mean = torch.std_mean(scores.log(), correction=0)
    return (mean + spread * 4 * torch.asinh(deviations / 4)).exp()
