"""Why a node is flagged, in the analyst's own column names and units.

A feature is a reason as far as it sets the node apart from the normal examples or from its neighbours, and
more so if its view carries much of the node's score.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from arc_core.detectors.view import members
from arc_core.features import Feature, Rows, Unit

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

SAMPLE = 2_000  # nodes on which the usual gaps and the correlations are estimated
WORTH_SAYING = 1.0  # deviations
WITHIN_NORMAL_RANGE = 0.4  # what is left of a gap when some normal example goes as far
ECHO = 0.8  # a feature this correlated with a stronger reason only repeats it
NAMED_AT_MOST = 3


@dataclass(frozen=True)
class Reason:
    text: str  # a whole sentence; it contains the analyst's text, so show it literally
    feature: str
    column: str | None  # the analyst's column behind the feature
    view: str
    strength: float  # roughly, in standard deviations


@dataclass(frozen=True)
class Explanation:
    node: str
    shares: dict[str, float]  # each view's share of the score, largest first; they sum to 1
    reasons: list[Reason]  # strongest first

    def __str__(self) -> str:
        return " ".join(reason.text for reason in self.reasons)


def explain(result: Result, positions: np.ndarray, limit: int = 5) -> list[Explanation]:
    found: dict[int, Explanation] = {}
    for group, examples in zip(result.examples.groups, result.examples.examples, strict=True):
        if len(own := positions[members(group, positions)]):
            explained = _Comparison(result, group, examples).explain(own, limit)
            found |= dict(zip(own.tolist(), explained, strict=True))
    return [found[position] for position in positions.tolist()]


class _Comparison:
    """Sets nodes of one kind against their normal examples."""

    def __init__(self, result: Result, group: Rows, examples: np.ndarray) -> None:
        self.result, self.graph, self.examples = result, result.graph, examples
        features = result.profile.features
        self.features, self.views = list(features.named), list(features.named.values())
        self.yes_no = np.array([feature.unit is Unit.YES_NO for feature in self.features])
        # ARC has one view, so only what went into it can be a reason.
        inputs, views = set(result.profile.inputs), {"attributes", *result.evidence}
        self.seen = np.array([view in views or feature in inputs for feature, view in features.named.items()])
        everyone = np.arange(self.graph.num_nodes)[group]
        self.sample = everyone[:: -(-len(everyone) // SAMPLE)]
        self.scaled_sample = self._scaled(self.sample)
        self.ranges: dict[str, str] = {}

    def explain(self, positions: np.ndarray, limit: int) -> list[Explanation]:
        parts = np.stack([part[positions] for part in self.result.evidence.values()], axis=1) + 1e-12
        shares = dict(zip(self.result.evidence, (parts / parts.sum(1, keepdims=True)).T, strict=True))
        strengths = self._strengths(positions, shares)
        explanations = []
        for row, (position, best) in enumerate(zip(positions, self._distinct(strengths, limit), strict=True)):
            own = {view: float(share[row]) for view, share in shares.items()}
            reasons = [
                self._compare(self.features[number], self.views[number], position, strengths[row, number])
                for number in best
                if number >= 0
            ]
            reasons += self._strangeness(position, own) + self._company(position, own)
            reasons.sort(key=lambda reason: -reason.strength)
            reasons = reasons[:1] + [reason for reason in reasons[1:limit] if reason.strength >= WORTH_SAYING]
            ordered = dict(sorted(own.items(), key=lambda item: -item[1]))
            explanations.append(Explanation(self.graph.ids[position], ordered, reasons))
        return explanations

    def _scaled(self, positions: np.ndarray) -> np.ndarray:
        return self.result.profile.measures[positions, : len(self.features)].cpu().numpy()

    def _strengths(self, positions: np.ndarray, shares: dict[str, np.ndarray]) -> np.ndarray:
        """Nodes x features."""
        own, normal = self._scaled(positions), self._scaled(self.examples)
        gaps = own - np.median(normal, axis=0)
        # A yes or no is centred on its frequency: the further from zero, the rarer the answer.
        seldom = np.sqrt(-2 * np.log((1 - np.abs(own[:, self.yes_no])).clip(1e-6, 1)))
        strengths = np.abs(gaps)
        strengths[:, self.yes_no] = seldom
        strengths *= self._rarity(own)
        usual = (own >= normal.min(0) - 1e-6) & (own <= normal.max(0) + 1e-6)
        strengths[usual] *= WITHIN_NORMAL_RANGE

        if self.graph.kinds is None and (count := len(self.result.profile.features.table)):
            typical = np.sqrt(np.mean(self._gaps_to_neighbours(self.sample, count) ** 2, axis=0))
            apart = np.abs(self._gaps_to_neighbours(positions, count)) / np.maximum(typical, 0.3)
            strengths[:, :count] = np.maximum(strengths[:, :count], 0.7 * apart)
        if "verdicts" in shares:
            lean = np.median(self._scaled(self.result.marks.anomalous), axis=0) - np.median(normal, axis=0)
            strengths += shares["verdicts"][:, None] * np.sqrt(np.maximum(gaps * lean, 0))

        absent = np.zeros(len(positions))
        for number, (feature, view) in enumerate(zip(self.features, self.views, strict=True)):
            known = ~np.isnan(feature.values[positions])
            strengths[:, number] *= known * feature.plainness * (1 + shares.get(view, absent) / 2)
        return strengths * self.seen

    def _rarity(self, scaled: np.ndarray) -> np.ndarray:
        """1 where one node in thirty goes further, more where fewer do: scaling flattens the extremes."""
        beyond = np.empty_like(scaled)
        for number, sample in enumerate(np.sort(self.scaled_sample.T)):
            below, up_to = (np.searchsorted(sample, scaled[:, number], side) for side in ("left", "right"))
            beyond[:, number] = np.minimum(up_to, len(sample) - below)
        return np.sqrt(np.log((len(self.sample) + 2) / (beyond + 1)) / np.log(30))

    def _gaps_to_neighbours(self, positions: np.ndarray, count: int) -> np.ndarray:
        """In the first `count` features, damped for nodes with few neighbours."""
        links = self.graph.adjacency[positions]
        around, places = np.unique(links.indices, return_inverse=True)
        local = sparse.csr_array((links.data, places, links.indptr), shape=(len(positions), len(around)))
        degrees = self.graph.degrees[positions, None]
        sums = local @ self._scaled(around)[:, :count]
        return (self._scaled(positions)[:, :count] * degrees - sums) / (degrees + 1)

    def _distinct(self, strengths: np.ndarray, limit: int) -> np.ndarray:
        """For each node its strongest features, passing over echoes; -1 where none is left."""
        sample = self.scaled_sample
        sample = (sample - sample.mean(0)) / np.maximum(sample.std(0), 1e-6)
        sources = np.unique(
            [f"{f.column or f.name} {v}" for f, v in zip(self.features, self.views, strict=True)],
            return_inverse=True,
        )[1]
        left, chosen = strengths.copy(), []
        for _ in range(limit):
            best = left.argmax(1)
            chosen.append(np.where(left.max(1) > 1e-3, best, -1))
            distinct, which = np.unique(best, return_inverse=True)
            echoes = np.abs(sample[:, distinct].T @ sample) > ECHO * len(sample)
            left[(echoes | (sources[distinct, None] == sources))[which]] = 0
        return np.stack(chosen, axis=1)

    def _compare(self, feature: Feature, view: str, position: int, strength: float) -> Reason:
        if feature.name not in self.ranges:
            self.ranges[feature.name] = feature.show_range(feature.values[self.examples])
        name = feature.name if feature.name.startswith(feature.column or "\0") else _capitalised(feature.name)
        clauses = [f"{name}: {feature.show(feature.values[position])}"]
        clauses.append(f"normal examples: {self.ranges[feature.name]}")
        if self.graph.kinds is None and (
            around := feature.show_typical(feature.values[self.graph.neighbours(position)])
        ):
            clauses.append(f"its neighbours: {around}")
        return Reason("; ".join(clauses) + ".", feature.name, feature.column, view, float(strength))

    def _strangeness(self, position: int, shares: dict[str, float]) -> list[Reason]:
        """That the node is unlike the nodes around it, where linked nodes are usually alike."""
        if "affinity" not in shares:
            return []
        reasons = []
        for feature, mean, spread, trust in self.result.profile.signals.similarities:
            if (gap := (mean - feature.values[position]) / spread) > 0:
                strength = gap * trust * (1 + 2 * shares["affinity"])
                found = self._compare(feature, "affinity", position, strength)
                reasons.append(replace(found, text=found.text + self._unshared_terms(position)))
        return sorted(reasons, key=lambda reason: -reason.strength)[:1]

    def _unshared_terms(self, position: int) -> str:
        if (terms := self.result.profile.features.terms) is None:
            return ""
        own = terms.values[[position]]
        unshared = ~np.isin(own.indices, terms.values[self.graph.neighbours(position)].indices)
        heaviest = own.indices[unshared][np.argsort(-np.abs(own.data[unshared]), kind="stable")]
        return (
            f" No neighbour shares: {_listed([terms.names[term] for term in heaviest])}."
            if unshared.any()
            else ""
        )

    def _company(self, position: int, shares: dict[str, float]) -> list[Reason]:
        """That the node is linked to known anomalies."""
        around = self.graph.neighbours(position)
        if "verdicts" not in shares or not len(known := np.intersect1d(around, self.result.marks.anomalous)):
            return []
        names = _listed(list(self.graph.ids[known]))
        text = f"Neighbours marked anomalous: {len(known):,} of {len(around):,} ({names})."
        chance = min(1, len(self.result.marks.anomalous) / self.graph.num_nodes * len(around) / len(known))
        strength = np.sqrt(-2 * len(known) * np.log(chance)) * (0.5 + shares["verdicts"] / 2)
        return [Reason(text, "neighbours marked anomalous", None, "verdicts", float(strength))]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMED_AT_MOST:,} more" if len(names) > NAMED_AT_MOST else ""
    return ", ".join(names[:NAMED_AT_MOST]) + more
