"""Reasons from values that lie outside the normal range.

Such a value is beyond every normal example, rare in the node's kind, and not usual in a named class of peers.
"""

from __future__ import annotations

import numpy as np

from arc_core.explain.grounds import RARE, SAMPLE, Grounds, Reason, sample_of
from arc_core.features import Feature, Kind, Unit

ECHO = 0.8  # a feature this correlated with a stronger reason only repeats it
USUAL_AMONG_PEERS = 0.25  # a value that more of a node's peers reach is ordinary for such a node


class OutlyingValues:
    """Sets nodes of one kind against their normal examples."""

    def __init__(self, grounds: Grounds, kind: Kind) -> None:
        self.grounds, self.kind, self.examples = grounds, kind, grounds.examples[kind]
        self.graph, self.scaled = grounds.features.graph, grounds.features.matrix
        self.features, self.views = list(grounds.features.named), list(grounds.features.named.values())
        self.sample = sample_of(kind)
        self._peer_medians: dict[tuple[Feature, int], str] = {}
        self._peers: dict[int, np.ndarray] = {}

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
        sides, strengths = np.sign(gaps), np.zeros_like(gaps)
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
            values, side = feature.values[positions].astype(float), sides[:, number]
            seen = feature.priority and (view in views or feature in inputs)
            if not seen or not (outside := self._beyond_examples(feature, values, side, is_example)).any():
                continue
            share = _tail_share(feature.values[self.sample], values, side)
            if not (outside := outside & (share <= RARE)).any():
                continue
            size = np.sqrt(-2 * np.log(share)) if feature.unit is Unit.YES_NO else np.abs(gaps[:, number])
            rarity = np.sqrt(np.log(share) / np.log(1 / 30))  # scaling flattens the extremes
            weight = outside * feature.priority * (1.0 + shares.get(view, 0) / 2)
            weight[outside] *= self._weight_among_peers(feature, positions[outside], side[outside])
            strengths[:, number] = weight * (size * rarity + learnt[:, number])
        return sides, strengths

    def _weight_among_peers(self, feature: Feature, positions: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """1 for a value that is unusual among the node's peers too.

        What is usual in a class that the analyst named is no reason. Among nodes of one size it is a weaker
        one, since a gang can fill such a group.
        """
        peers, usual = self.grounds.peers, np.zeros(len(positions), bool)
        for group in np.unique(peers.codes[positions]):
            own, members = peers.codes[positions] == group, self._members(group)
            sample = feature.values[members[:: -(-len(members) // SAMPLE)]]
            usual[own] = _tail_share(sample, feature.values[positions[own]], sides[own]) > USUAL_AMONG_PEERS
        return np.where(usual, 0.8 if peers.column is None else 0, 1)

    def _members(self, group: int) -> np.ndarray:
        if group not in self._peers:
            self._peers[group] = np.flatnonzero(self.grounds.peers.codes == group)
        return self._peers[group]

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
        clauses += self._beside(feature, position)
        nodes = "nodes" if self.kind.name is None else f"{self.kind.name} nodes"
        as_far = _AS_FAR.get(feature.unit, _AS_FAR[Unit.NUMBER])[side > 0]
        clauses.append(f"{as_far} in {count:,} of {len(self.kind):,} {nodes}")
        return "; ".join(clauses) + "."

    def _beside(self, feature: Feature, position: int) -> list[str]:
        """What is usual among its peers or, for a column of the node table, among its neighbours."""
        peers, group = self.grounds.peers, self.grounds.peers.codes[position]
        if peers.column is None and self.grounds.features.named[feature] == "attributes":
            around = self.graph.neighbours(position)
            median = feature.show_median(feature.values[around]) if self.kind.name is None else ""
            return [f"its neighbours: {median}"] if median else []
        if (feature, group) not in self._peer_medians:
            self._peer_medians[feature, group] = feature.show_median(feature.values[self._members(group)])
        return [f"{peers.names[group]}: {self._peer_medians[feature, group]}"]


def _tail_share(sample: np.ndarray, values: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """The share of the sample that goes as far as each value, to its side. The furthest is always rare."""
    sample = np.sort(sample[~np.isnan(sample)].astype(float))
    above, below = len(sample) - np.searchsorted(sample, values), np.searchsorted(sample, values, "right")
    counts = np.where(sides > 0, above, below).clip(min=1)
    return np.minimum(counts / (len(sample) + 1), np.where(counts > 1, 1, RARE))


_AS_FAR = {
    Unit.NUMBER: ("as low", "as high"),
    Unit.DATE: ("as early", "as late"),
    Unit.YES_NO: ("the same", "the same"),
}
