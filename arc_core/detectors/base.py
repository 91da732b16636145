"""What every detector offers: `fit` once for a graph, `score` for each set of marks."""

from __future__ import annotations

import logging
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import torch

from arc_core.detectors.config import Config
from arc_core.detectors.events import Events
from arc_core.detectors.marks import Ids, Marks
from arc_core.detectors.profile import Profile
from arc_core.detectors.result import Result
from arc_core.detectors.row_result import RowResult
from arc_core.detectors.rows import RowScores
from arc_core.devices import choose_device, reporting_full_memory
from arc_core.errors import InputError, WorkbenchError
from arc_core.features import FEATURE_VERSION
from arc_core.graph import Graph
from arc_core.nn.network import ARCNetwork
from arc_core.progress import Progress, Step, silent
from arc_core.resources import shipped

WEIGHTS_FILE = "arc.safetensors"

log = logging.getLogger(__name__)


class Detector(ABC):
    """Ranks the nodes of a graph, starting from a few marks.

    Args:
        device: "auto", "cpu", "cuda" or "cuda:N".
        seed: Fixes all that is random. The global random state is neither read nor changed.
        weights: A folder written by `arc-gad pretrain`; by default, the shipped one.
        peers: A node column, such as the type of an account. Nodes are then set against those of their own
            class, and not only against those of their own size. It does not move ARC's node scores.
    """

    def __init__(
        self,
        device: str = "auto",
        seed: int = 0,
        weights: str | Path | None = None,
        *,
        peers: str | None = None,
    ) -> None:
        self.device = choose_device(device)
        self.seed, self.peers = seed, peers
        path = Path(weights or shipped("pretrained")) / WEIGHTS_FILE
        self.network = ARCNetwork.load(path, FEATURE_VERSION).to(self.device)
        self._profile: Profile | None = None

    @property
    def profile(self) -> Profile:
        if self._profile is None:
            raise WorkbenchError("The detector has no graph yet. Call fit(graph) first.")
        return self._profile

    def fit(self, graph: Graph, progress: Progress = silent) -> Self:
        """Do all the work that does not depend on the marks.

        Args:
            graph: From `read_graph`, with at least two nodes. It is not changed.
            progress: Is called with each `Step`, and may raise `Cancelled`.
        """
        if graph.num_nodes < 2:
            raise InputError("The graph has fewer than two nodes, so there is nothing to compare.")
        return self.adopt(Profile(graph, self.network, self.device, self.seed), progress)

    def adopt(self, profile: Profile, progress: Progress = silent) -> Self:
        """Fit to the graph of another detector, sharing the work already done on it.

        Args:
            profile: That detector's `profile`. Both need the same weights and device.
            progress: As in `fit`.
        """
        started = time.perf_counter()
        profile.features.peers(self.peers)  # an unfit column is refused before the long work
        with reporting_full_memory(), torch.no_grad():
            self._prepare(profile, progress)
        log.info(
            "Fitted %s to %d nodes in %.2f s",
            type(self).__name__,
            profile.graph.num_nodes,
            time.perf_counter() - started,
        )
        progress(Step("Ready to score", 1))
        self._profile = profile
        return self

    def score(
        self,
        normal: Ids | None = (),
        anomalous: Ids | None = (),
        progress: Progress = silent,
        *,
        normal_rows: Ids | None = (),
        anomalous_rows: Ids | None = (),
    ) -> Result:
        """Score every node and every event row. Earlier calls have no effect.

        Args:
            normal: Ids of nodes known to be normal. For a kind that has none, suggested nodes stand in.
            anomalous: Ids of nodes known to be anomalous.
            progress: As in `fit`.
            normal_rows: Ids of event rows known to be normal, as in `graph.row_ids`.
            anomalous_rows: Ids of event rows known to be anomalous.
        """
        marks = Marks.on(self.profile.graph, normal, anomalous, normal_rows, anomalous_rows)
        log.debug("Scoring with %d normal and %d anomalous marks", len(marks.normal), len(marks.anomalous))
        progress(Step("Scoring", 0))
        with reporting_full_memory():
            result = self._score(marks, progress)
        progress(Step("Scored", 1))
        return result

    def _rows(self, marks: Marks, config: Config) -> RowResult:
        """Nothing about the rows is worked out until it is asked for."""
        events = self.profile.derived(Events, config.events, self.peers)
        return RowResult(RowScores(events, marks, config.learner, self.seed))

    @abstractmethod
    def _prepare(self, profile: Profile, progress: Progress) -> None:
        """Have the profile work out what `_score` will need."""

    @abstractmethod
    def _score(self, marks: Marks, progress: Progress) -> Result: ...
