"""LP-GAD: marks spread into pseudo-labels, prototypes refine them, and a target network learns from both."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from arc_core.detectors.arc_plus import ARCPlus
from arc_core.detectors.config import Config
from arc_core.detectors.learner import on_scale_of
from arc_core.detectors.marks import Marks
from arc_core.detectors.result import Result
from arc_core.features import Kind
from arc_core.nn import lp_gad
from arc_core.nn.discriminant import standardised
from arc_core.nn.lp_gad_training import Recipe, Record, Task, Trainer
from arc_core.progress import Progress, Step, silent

CANDIDATES = 10
CANDIDATE_SHARE = 0.05  # of a small graph, at most
CANDIDATES_WORTH = 2  # all candidates together, in confirmed anomalies
FEATURE_SCALE = 0.2  # the features are many and selected by the marks, so they are easily overfitted
PREPARED = 0.2  # the share of a run that passes before training


@dataclass(frozen=True, eq=False)
class TrainedResult(Result):
    """`training` has a record for each kind of node trained on. Its rows are positions in the graph."""

    training: dict[str | None, Record] = field(default_factory=dict)


class LPGAD(ARCPlus):
    """Trains inside `score`. Where a kind of node has no anomalous mark, ARC+'s top candidates stand in.

    Args:
        hops: K, how many links far the marks spread.
        alpha: The share of the structural pseudo-label in the mix; the rest is the attribute one.
        temperature: How sharply a node is assigned to a prototype; lower is sharper.
        epochs: Training steps.

    The other arguments are those of `ARCPlus`.

    >>> import arc_core
    >>> graph = arc_core.read_graph("sample_graphs/network/edges.csv")
    >>> len(arc_core.LPGAD(epochs=20).fit(graph).score(normal=graph.ids[:10]).provisional)
    10
    """

    def __init__(
        self,
        device: str = "auto",
        seed: int = 0,
        weights: str | Path | None = None,
        hops: int = Recipe.hops,
        alpha: float = Recipe.alpha,
        temperature: float = Recipe.temperature,
        epochs: int = Recipe.epochs,
        *,
        peers: str | None = None,
        config: Config | None = None,
    ) -> None:
        self.recipe = Recipe(hops, alpha, temperature, epochs)
        super().__init__(device, seed, weights, peers=peers, config=config)

    def _score(self, marks: Marks, progress: Progress) -> TrainedResult:
        profile, kinds = self.profile, self.profile.features.kinds
        start = super()._score(marks, silent)
        progress(Step("Weighing each node's influence", PREPARED / 2))
        influence = lp_gad.influence(profile.adjacency, profile.alignment.values)
        values, provisional, training = start.values.copy(), [], {}

        def report(number: int, done: float, loss: float) -> None:
            progress(Step("Training", PREPARED + (1 - PREPARED) * (number + done) / len(kinds), loss))

        for number, kind in enumerate(kinds):
            candidates = _candidates(start, kind)
            if not len(candidates) and not kind.holds(marks.anomalous).any():
                continue  # every node of this kind is a normal example, so there is nothing to tell apart
            trainer = Trainer(self._task(start, kind, candidates, influence), self.recipe, self.seed)
            trainer.run(partial(report, number))
            logits = trainer.logits()
            prior = torch.as_tensor(start.values[kind.nodes], device=self.device)
            values[kind.nodes] = on_scale_of(prior, standardised(logits.double())).cpu().numpy()
            record = trainer.record(logits)
            training[kind.name] = replace(record, rows=kind.positions[record.rows])
            provisional += profile.graph.ids[candidates].tolist()

        return replace(
            TrainedResult(**{each.name: getattr(start, each.name) for each in fields(start)}),
            detector="LP-GAD",
            values=values,
            evidence=_evidence(start, values),
            provisional=tuple(provisional),
            training=training,
        )

    def _task(self, start: Result, kind: Kind, candidates: np.ndarray, influence: Tensor) -> Task:
        on_device = partial(torch.as_tensor, device=self.device)
        # Marks of either kind spread along the links. Sorted, so that the order of marking cannot matter.
        seeds = np.sort(start.examples.positions), np.union1d(start.marks.anomalous, candidates)
        normal, anomalous = (on_device(kind.within(marked)) for marked in seeds)
        reached = lp_gad.diffuse(
            self.profile.adjacency, (on_device(seeds[0]), on_device(seeds[1])), self.recipe.hops
        )
        return Task(
            self._inputs(start, kind, normal, anomalous),
            reached[kind.nodes],
            influence[kind.nodes] / influence[kind.nodes].mean().clamp(min=1e-12),
            normal,
            anomalous,
            CANDIDATES_WORTH if len(candidates) else len(anomalous),
        )

    def _inputs(self, start: Result, kind: Kind, normal: Tensor, anomalous: Tensor) -> Tensor:
        """Nodes x: ARC+'s score, its signals, and the features that best tell the marks apart."""
        learner, tails = self.learners[kind], self.ensemble.tails(start.examples).values()
        prior = torch.as_tensor(start.values[kind.nodes], dtype=torch.float32, device=self.device)
        inputs = learner.inputs(prior, normal, anomalous, (tail[kind.nodes] for tail in tails))
        selected = inputs[1 + len(tails) :]
        selected *= FEATURE_SCALE * learner.contrast(selected, normal, anomalous).relevance[:, :1]
        return inputs.T


def _candidates(start: Result, kind: Kind) -> np.ndarray:
    """ARC+'s top unmarked nodes of one kind; none if that kind has an anomalous mark."""
    if kind.holds(start.marks.anomalous).any():
        return start.order[:0]
    order = start.order[kind.holds(start.order)]
    count = int(np.clip(CANDIDATE_SHARE * len(order), 1, CANDIDATES))
    return order[~np.isin(order, np.r_[start.examples.positions, start.marks.normal])][:count]


def _evidence(start: Result, values: np.ndarray) -> dict[str, np.ndarray]:
    """ARC+'s parts, rescaled. What training on anomalous marks added to a score is put down to them."""
    kept = values.copy()
    for kind in start.examples.by_kind:
        if kind.holds(start.marks.anomalous).any():
            kept[kind.nodes] = np.minimum(values[kind.nodes], start.values[kind.nodes])
    factors = (kept / start.values).astype(np.float32)
    evidence = {name: part * factors for name, part in start.evidence.items()}
    if len(start.marks.anomalous):
        evidence["verdicts"] += values - kept
    return evidence
