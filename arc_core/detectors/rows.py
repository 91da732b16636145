"""The scores of the event rows and the strengths of the schemes for one set of marks."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from arc_core.detectors.config import LearnerConfig
from arc_core.detectors.events import Events
from arc_core.detectors.marks import Marks, thinned
from arc_core.detectors.row_learner import learn_rows
from arc_core.graph import NOBODY


class RowScores:
    """Each part is worked out once, on demand. Arrays are indexed by event, as in `Timeline`."""

    def __init__(self, events: Events, marks: Marks, learner: LearnerConfig, seed: int) -> None:
        self.events, self.config, self.marks = events, events.config, marks
        self._learner, self._seed = learner, seed

    @cached_property
    def strengths(self) -> np.ndarray:
        """Each scheme's. It falls as its rows or its core are marked normal, and rises if anomalous."""
        schemes, members = self.events.schemes, self.events.schemes.members
        core = (members["share"] == members.groupby("scheme")["share"].transform("max")).to_numpy()

        def marked(events: np.ndarray, nodes: np.ndarray) -> np.ndarray:
            """The larger of the shares of each scheme's rows and of its core that are among these."""
            parts = (
                (schemes.numbers, np.isin(schemes.events, events)),
                (
                    members["scheme"][core],
                    np.isin(members["node"][core], nodes),
                ),
            )
            count = len(schemes.strengths)
            return np.max(
                [np.bincount(of, hit, count) / np.bincount(of, None, count).clip(min=1) for of, hit in parts],
                0,
            )

        normal, anomalous = (
            marked(self._normal, self.marks.normal),
            marked(self._anomalous, self.marks.anomalous),
        )
        return (schemes.strengths + self.config.confirmed * np.sqrt(anomalous)) * (1 - np.sqrt(normal))

    @cached_property
    def in_patterns(self) -> np.ndarray:
        """Each event's part in its scheme's strength."""
        return self.config.pattern_weight * self.events.schemes.spread(self.strengths)

    @cached_property
    def values(self) -> np.ndarray:
        """Each event's score."""
        timeline, oddness, marks = self.events.timeline, self.events.oddness, self.marks
        scores = oddness + self.in_patterns
        if len(marks.anomalous) or len(marks.normal):
            factors = np.ones(timeline.graph.num_nodes + 1, np.float32)  # the spare last place is NOBODY's
            factors[marks.normal], factors[marks.anomalous] = 0.8, 1.5
            scores += oddness * (np.prod([factors[nodes] for nodes in timeline.parties.values()], 0) - 1)
        if len(self._normal):  # the same pair again is more of what was cleared
            cleared = np.isin(timeline.first_meetings, timeline.first_meetings[self._normal])
            cleared[self._normal] = False
            scores[cleared] *= 0.7
        if len(self._anomalous):
            normal, anomalous = thinned(self._normal), thinned(self._anomalous)
            learnt = learn_rows(self.events, scores, normal, anomalous, self._learner, self._seed)
            unmarked = oddness + self.events.schemes.spread(self.events.schemes.strengths)
            if np.mean(unmarked[self._anomalous] > self.cut) >= self.config.confirming:
                scores = np.maximum(scores, self.cut * np.tanh(learnt / self.cut))
            else:
                scores = np.maximum(learnt, self.in_patterns)  # marks on one scheme must not bury another
        return scores

    @cached_property
    def cut(self) -> float:
        """The score above which a row is flagged by default."""
        oddness = self.events.oddness
        return self.config.row_cut + (
            float(np.median(oddness[:: len(oddness) // 100_000 + 1])) if len(oddness) else 0
        )

    @cached_property
    def episodes(self) -> np.ndarray:
        """Each node's part in its strongest scheme, or in a row marked anomalous.

        A node marked normal keeps its own evidence, so that a mistaken mark shows.
        """
        timeline, schemes, members = self.events.timeline, self.events.schemes, self.events.schemes.members
        scheme, nodes = members["scheme"].to_numpy(), members["node"].to_numpy()
        strengths = np.where(
            np.isin(nodes, self.marks.normal), schemes.strengths[scheme], self.strengths[scheme]
        )
        episodes = np.zeros(timeline.graph.num_nodes)
        np.maximum.at(episodes, nodes, strengths * members["share"].to_numpy())
        for party in timeline.actors:
            named = timeline.parties[party][self._anomalous]
            named, counts = np.unique(named[named != NOBODY], return_counts=True)
            # One bad row says much of a quiet node, and little of a shop.
            episodes[named] += self.config.confirmed * (counts / timeline.lives[2][named]) ** 0.2
        return episodes

    @property
    def nodes_confirm(self) -> bool:
        """Whether the anomalous nodes are those that their schemes had flagged anyway."""
        schemes, config = self.events.schemes, self.config
        members = schemes.members[np.isin(schemes.members["node"], self.marks.anomalous)]
        parts = schemes.strengths[members["scheme"]] * members["share"] - config.episode_chance
        flagged = members["node"][config.episode_weight * parts > config.node_cut].nunique()
        return flagged >= config.confirming * len(self.marks.anomalous)

    @cached_property
    def oddest(self) -> np.ndarray:
        """For each node, how much rarer its oddest row is than its number of rows makes likely."""
        learnt = len(self._anomalous) or len(self._normal)
        return self.events.oddest_by(self.values) if learnt else self.events.oddest

    @cached_property
    def _normal(self) -> np.ndarray:
        return np.sort(self.events.timeline.events[self.marks.normal_rows])

    @cached_property
    def _anomalous(self) -> np.ndarray:
        return np.sort(self.events.timeline.events[self.marks.anomalous_rows])
