"""ARC+'s label-free score: its signals as tail scores, averaged by the pretrained weights."""

from __future__ import annotations

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arc_core.detectors.config import Config
from arc_core.detectors.events import Events
from arc_core.detectors.marks import Marks
from arc_core.detectors.peer_norm import PeerNorm
from arc_core.detectors.profile import Profile
from arc_core.detectors.rows import RowScores
from arc_core.detectors.signals import measure
from arc_core.detectors.suggestions import suggest
from arc_core.detectors.view import Context, View
from arc_core.nn.sparse import degrees_of
from arc_core.nn.tail import tail_score


class Fused(NamedTuple):
    scores: Tensor  # above 0; about 1 for an ordinary node
    evidence: dict[str, Tensor]  # each source's part in the scores
    tails: dict[str, Tensor]  # each signal's tail scores


class Ensemble:
    """Holds all that does not depend on the marks, so that `score` is one pass over the nodes.

    `peers` is the node column, if any, within whose classes the peer groups are formed.
    """

    def __init__(self, profile: Profile, config: Config, peers: str | None = None) -> None:
        self.config, self.kinds = config, profile.features.kinds
        self.signals = profile.derived(measure, config)
        self.trust = {name: each.trust for name, each in self.signals.items() if not each.calibrated}
        self.weights = profile.network.fusion.weigh(self.trust)
        self.views: dict[str, View] = {}
        self._fixed_tails: dict[str, Tensor] = {}
        self._added: dict[str, Tensor] = {}
        for name, signal in self.signals.items():
            if isinstance(signal.measure, View):
                self.views[name] = signal.measure
            elif signal.calibrated:
                self._added[signal.source] = signal.trust * signal.measure + self._added.get(signal.source, 0)
            else:
                self._fixed_tails[name] = self._tail(signal.measure)
        self.suggested = suggest(profile, self._suspicion(profile, peers))
        self._peers = PeerNorm(
            profile.features.peers(peers).codes, self._fixed_tails.values(), config, profile.device
        )
        self._suggested_tails = {
            name: self._drift_tail(view, self.suggested) for name, view in self.views.items()
        }
        log_degrees = degrees_of(profile.adjacency).log1p()
        self._trends = [_quadratics(log_degrees[kind.nodes][kind.active]) for kind in self.kinds]

    def score(self, context: Context) -> Fused:
        """Score every node against the normal examples in `context`."""
        tails = self.tails(context)
        evidence: dict[str, Tensor] = {}
        for name, weight in self.weights.items():
            source = self.signals[name].source
            evidence[source] = weight * tails[name] + evidence.get(source, 0)
        discount = self._discount(reduce(torch.add, evidence.values()))
        evidence = {source: part.mul_(discount) for source, part in evidence.items()}
        evidence |= {source: part + evidence.get(source, 0) for source, part in self._added.items()}
        return Fused(reduce(torch.add, evidence.values()), evidence, tails)

    def tails(self, context: Context) -> dict[str, Tensor]:
        """How rare each node is by each signal.

        A few marks can be wrong or all alike, so its rarity beside the suggested nodes is mixed in.
        """
        tails, weight = self._suggested_tails | self._fixed_tails, self.config.suggestion_weight
        if not context.marked and np.array_equal(context.positions, self.suggested.positions):
            return tails
        for name, view in self.views.items():
            tails[name] = found = self._drift_tail(view, context)
            for kind, examples in context.by_kind.items():
                suggested = self._suggested_tails[name][kind.nodes]
                found[kind.nodes] = torch.lerp(
                    found[kind.nodes], suggested, weight / (weight + len(examples))
                )
        return tails

    def _suspicion(self, profile: Profile, peers: str | None) -> np.ndarray:
        """The part of each node's score that needs no normal examples."""
        parts = [
            *self._added.values(),
            *(self.weights[name] * tail for name, tail in self._fixed_tails.items()),
        ]
        suspicion = sum((part.cpu().numpy() for part in parts), np.zeros(profile.graph.num_nodes))
        config = self.config.events
        if (events := profile.derived(Events, config, peers)).episodic:
            rows = RowScores(events, Marks.on(profile.graph), self.config.learner, profile.seed)
            inherited = config.episode_weight * rows.episodes + config.odd_row_weight * rows.oddest
            suspicion += np.maximum(inherited - self.config.harmless_episode, 0)
        return suspicion

    def _tail(self, values: Tensor) -> Tensor:
        """Nodes without rows set no norm, and must be the rarer the more of them there are."""
        config, found = self.config, torch.empty_like(values)
        excess = config.excess_from, config.excess_cap, config.excess_weight
        for kind in self.kinds:
            found[kind.nodes] = tail_score(values[kind.nodes], *excess)
            if len(kind.idle):
                active, idle = kind.positions[kind.active], kind.positions[kind.idle]
                found[idle] = (found[idle] - math.log(len(kind) / len(active))).clamp(min=1e-3)
                found[active] = tail_score(values[active], *excess)
        return found

    def _drift_tail(self, view: View, context: Context) -> Tensor:
        return self._peers.discounted(self._tail(view.drift(context)))

    def _discount(self, scores: Tensor) -> Tensor:
        """A factor for each node that takes back part of what nodes with as many neighbours score anyway."""
        factors = torch.ones_like(scores)
        for kind, trends in zip(self.kinds, self._trends, strict=True):
            active = kind.positions[kind.active] if len(kind.idle) else kind.nodes
            levels = scores[active].log()
            expected = (trends @ (levels - levels.mean())) @ trends
            factors[active] = expected.clamp_(-1, 1).mul_(-self.config.degree_discount).exp_()
        return factors


def _quadratics(values: Tensor) -> Tensor:
    """Orthonormal rows that span the centred values and their squares, as far as these vary."""
    powers = torch.stack([values, values.square()]).double()
    powers -= powers.mean(1, keepdim=True)
    sizes, axes = torch.linalg.eigh(powers @ powers.T)
    return ((axes / (sizes + 1e-6 * len(values)).sqrt()).T @ powers).float()
