"""ARC+: ARC's in-context scoring over several views of a node, fused, and corrected by anomalous marks."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor

from arc_core.detectors.base import Detector
from arc_core.detectors.config import Config
from arc_core.detectors.ensemble import Ensemble, Fused
from arc_core.detectors.events import Events
from arc_core.detectors.learner import Learner
from arc_core.detectors.marks import Marks, thinned
from arc_core.detectors.node_learners import node_learners
from arc_core.detectors.profile import Profile
from arc_core.detectors.result import Result
from arc_core.detectors.suggestions import normal_context
from arc_core.features import Kind
from arc_core.nn.sparse import proximity
from arc_core.progress import Progress, Step


class ARCPlus(Detector):
    """The default detector. `config` holds its constants; the other arguments are those of `Detector`.

    >>> import arc_core
    >>> graph = arc_core.read_graph("sample_graphs/network/edges.csv")
    >>> result = arc_core.ARCPlus().fit(graph).score(normal=graph.ids[:10], anomalous=graph.ids[10:11])
    >>> graph.ids[10] in result.flagged().index
    True
    """

    def __init__(
        self,
        device: str = "auto",
        seed: int = 0,
        weights: str | Path | None = None,
        *,
        peers: str | None = None,
        config: Config | None = None,
    ) -> None:
        super().__init__(device, seed, weights, peers=peers)
        self.config = config or Config()

    @property
    def ensemble(self) -> Ensemble:
        return self.profile.derived(Ensemble, self.config, self.peers)

    @property
    def learners(self) -> dict[Kind, Learner]:
        return self.profile.derived(node_learners, self.config)

    def _prepare(self, profile: Profile, progress: Progress) -> None:
        progress(Step("Measuring the structure", 0))
        _ = profile.features.structure
        progress(Step("Summing up each node's activity", 0.1))
        _ = profile.features.activity
        progress(Step("Aligning features", 0.25))
        _ = profile.alignment
        progress(Step("Comparing nodes with their neighbours", 0.35))
        _ = profile.residual
        if (events := profile.derived(Events, self.config.events, self.peers)).episodic:
            progress(Step("Looking for patterns in the rows", 0.45))
            _ = events.schemes.members
            progress(Step("Comparing rows with their parties' histories", 0.7))
            _ = events.oddest
        progress(Step("Building the other views", 0.85))
        profile.derived(Ensemble, self.config, self.peers)

    def _score(self, marks: Marks, progress: Progress) -> Result:
        ensemble, rows, config = self.ensemble, self._rows(marks, self.config), self.config.events
        context = normal_context(marks, lambda: ensemble.suggested, ensemble.kinds)
        scores, evidence, tails = ensemble.score(context)
        episodes = torch.zeros_like(scores)
        if rows.events.episodic or len(marks.anomalous_rows):
            episodes, oddest = (
                scores.new_tensor(each) for each in (rows.scored.episodes, rows.scored.oddest)
            )
            episodes = config.episode_weight * (episodes - config.episode_chance).relu()
            backing = config.odd_row_weight * scores.clamp(max=config.odd_row_backing)
            evidence["episodes"] = episodes + backing * (oddest - config.odd_row_chance).relu()
            scores = scores + evidence["episodes"]
        if len(marks.anomalous):
            learnt, share = self._learn(marks, Fused(scores, evidence, tails))
            if rows.events.episodic and rows.scored.nodes_confirm:
                # What else a scheme's members have in common is mostly chance.
                kept, learnt = scores, config.node_cut * (learnt / config.node_cut).tanh()
            else:  # marks on one scheme must not bury another that is flagged
                kept = (learnt * (1 - share).clamp(min=0)).maximum(episodes * (episodes > config.node_cut))
            evidence = {source: part * kept / scores for source, part in evidence.items()}
            scores = learnt.maximum(kept)
            evidence["verdicts"] = scores - kept
        parts = {source: part.cpu().numpy() for source, part in evidence.items()}
        values, peers = scores.cpu().numpy().astype(float), self.profile.features.peers(self.peers)
        cut = config.node_cut if rows.events.episodic else None
        return Result("ARC+", self.profile, marks, context, peers, ensemble.views, parts, values, rows, cut)

    def _learn(self, marks: Marks, fused: Fused) -> tuple[Tensor, Tensor]:
        """Scores that take the anomalous marks into account, and the share of each that is due to them."""
        scores, learnt = fused.scores.clone(), torch.zeros_like(fused.scores)
        near = proximity(self.profile.adjacency, torch.as_tensor(marks.anomalous, device=self.device))
        for kind, learner in self.learners.items():
            normal, anomalous = (
                torch.as_tensor(thinned(kind.within(marked)), device=self.device)
                for marked in (marks.normal, marks.anomalous)
            )
            if len(anomalous):
                tails = (tail[kind.nodes] for tail in fused.tails.values())
                found = learner.score(fused.scores[kind.nodes], normal, anomalous, tails, near[kind.nodes])
                scores[kind.nodes], learnt[kind.nodes] = found
        return scores, learnt
