"""Reasons from values that lie outside the normal range: beyond every normal example, and rare as well."""

from __future__ import annotations

import numpy as np

from arc_core.explain.grounds import RARE, Grounds, Reason, sample_of
from arc_core.features import Feature, Kind, Unit

ECHO = 0.8  # a feature this correlated with a stronger reason only repeats it


class OutlyingValues:
    """Sets nodes of one kind against their normal examples."""

    def __init__(self, grounds: Grounds, kind: Kind) -> None:
        self.grounds, self.kind, self.examples = grounds, kind, grounds.examples[kind]
        self.graph, self.scaled = grounds.features.graph, grounds.features.matrix
        self.features, self.views = list(grounds.features.named), list(grounds.features.named.values())
        self.sample = sample_of(kind)

    def reasons(self, positions: np.ndarray, shares: dict[str, np.ndarray], limit: int) -> list[list[Reason]]:
        """Up to `limit` for each node, strongest first. `shares` are each source's part in their scores."""
        sides, strengths = self._strengths(positions, shares)
        chosen = self._distinct(strengths, limit)
        found: list[list[Reason]] = [[] for _ in positions]
        for number in np.unique(chosen[chosen >= 0]):
            feature = self.features[number]
            for side in (1, -1):
                rows = np.flatnonzero((chosen == number).any(1) & (sides[:, number] == side))
                for row, count in zip(rows, self._as_far(feature, positions[rows], side), strict=True):
                    text = self._sentence(feature, positions[row], side, count)
                    strength = float(strengths[row, number])
                    found[row].append(
                        Reason(text, feature.name, feature.column, self.views[number], strength)
                    )
        return [sorted(reasons, key=lambda reason: -reason.strength) for reasons in found]

    def _strengths(
        self, positions: np.ndarray, shares: dict[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Nodes x features: 1 above the normal range and -1 below, and the strength, which is 0 inside it."""
        own, usual = self.scaled[positions], np.median(self.scaled[self.examples], axis=0)
        gaps = own - usual
        sides, strengths = np.sign(gaps), np.abs(gaps)
        lean = np.zeros_like(usual)
        if "verdicts" in shares and len(
            marked := self.grounds.anomalous[self.kind.holds(self.grounds.anomalous)]
        ):
            lean = np.median(self.scaled[marked], axis=0) - usual
        learnt = np.sqrt(np.maximum(gaps * lean, 0)) * np.reshape(shares.get("verdicts", 0), (-1, 1))

        # ARC has one view, so only what went into it can be a reason.
        views, inputs = {"attributes", *shares}, set(self.grounds.inputs)
        is_example = np.isin(positions, self.examples)
        for number, (feature, view) in enumerate(zip(self.features, self.views, strict=True)):
            if not feature.priority or not (view in views or feature in inputs):
                strengths[:, number] = 0
                continue
            values, side = feature.values[positions].astype(float), sides[:, number]
            share = self._tail_share(feature, values, side)
            outside = (share <= RARE) & self._beyond_examples(feature, values, side, is_example)
            size = np.sqrt(-2 * np.log(share)) if feature.unit is Unit.YES_NO else strengths[:, number]
            rarity = np.sqrt(np.log(share) / np.log(1 / 30))  # scaling flattens the extremes
            weight = feature.priority * (1 + shares.get(view, 0) / 2)
            strengths[:, number] = outside * weight * (size * rarity + learnt[:, number])
        return sides, strengths

    def _tail_share(self, feature: Feature, values: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """About what share of the nodes go as far to that side. The furthest always counts as rare."""
        sample = feature.values[self.sample].astype(float)
        sample = np.sort(sample[~np.isnan(sample)])
        above, below = len(sample) - np.searchsorted(sample, values), np.searchsorted(sample, values, "right")
        counts = np.where(sides > 0, above, below).clip(min=1)
        return np.minimum(counts / (len(sample) + 1), np.where(counts > 1, 1, RARE))

    def _beyond_examples(
        self, feature: Feature, values: np.ndarray, sides: np.ndarray, is_example: np.ndarray
    ) -> np.ndarray:
        """Whether no other example goes as far. Rounding noise sets nothing apart."""
        known = feature.values[self.examples].astype(float)
        known = np.sort(known[~np.isnan(known)])
        reach = values - sides * 1e-12 * np.abs(values)
        above, below = len(known) - np.searchsorted(known, reach), np.searchsorted(known, reach, "right")
        return (np.where(sides > 0, above, below) <= is_example) & (sides != 0) & ~np.isnan(values)

    def _distinct(self, strengths: np.ndarray, limit: int) -> np.ndarray:
        """For each node its strongest features, passing over echoes; -1 where none is left."""
        sample = self.scaled[self.sample]
        sample = (sample - sample.mean(0)) / np.maximum(sample.std(0), 1e-6)
        origins = [f"{f.column or f.name} {v}" for f, v in zip(self.features, self.views, strict=True)]
        sources = np.unique(origins, return_inverse=True)[1]
        left, chosen = strengths.copy(), []
        for _ in range(limit):
            best = left.argmax(1)
            chosen.append(np.where(left.max(1) > 1e-3, best, -1))
            distinct, which = np.unique(best, return_inverse=True)
            echoes = np.abs(sample[:, distinct].T @ sample) > ECHO * len(sample)
            left[(echoes | (sources[distinct, None] == sources))[which]] = 0
        return np.stack(chosen, axis=1)

    def _as_far(self, feature: Feature, positions: np.ndarray, side: int) -> np.ndarray:
        """Exactly how many nodes of the kind go as far as each of these, itself included."""
        if not len(positions):
            return positions
        own, everyone = (side * feature.values[nodes].astype(float) for nodes in (positions, self.kind.nodes))
        tail = np.sort(everyone[everyone >= own.min()])
        return len(tail) - np.searchsorted(tail, own)

    def _sentence(self, feature: Feature, position: int, side: int, count: int) -> str:
        value, examples = feature.values[position], feature.values[self.examples[self.examples != position]]
        shown, normal = feature.show_beside(value, examples)
        clauses = [f"{feature.title}: {shown}" + (f" ({feature.note})" if feature.note else "")]
        clauses.append(f"normal examples: {normal}")
        if self.kind.name is None and (
            around := feature.show_median(feature.values[self.graph.neighbours(position)])
        ):
            clauses.append(f"its neighbours: {around}")
        nodes = "nodes" if self.kind.name is None else f"{self.kind.name} nodes"
        as_far = _AS_FAR.get(feature.unit, _AS_FAR[Unit.NUMBER])[side > 0]
        clauses.append(f"{as_far} in {count:,} of {len(self.kind):,} {nodes}")
        return "; ".join(clauses) + "."


_AS_FAR = {
    Unit.NUMBER: ("as low", "as high"),
    Unit.DATE: ("as early", "as late"),
    Unit.YES_NO: ("the same", "the same"),
}
