"""The scores for one set of marks, and everything that can be asked about them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from arc_core.detectors.cut import descending, outlier_cut, select
from arc_core.detectors.marks import Ids, Marks
from arc_core.detectors.profile import Profile
from arc_core.detectors.row_reasons import RowExplanation, explain_rows, row_table, with_episodes
from arc_core.detectors.row_result import RowResult
from arc_core.detectors.view import Context, View
from arc_core.errors import InputError
from arc_core.explain.grounds import Explanation, Grounds
from arc_core.explain.patterns import Pattern
from arc_core.explain.reasons import explain_nodes
from arc_core.features import Peers
from arc_core.graph import Graph

DOUBTFUL_PERCENTILE = 97


@dataclass(frozen=True, eq=False)
class Result:
    detector: str
    profile: Profile
    marks: Marks
    examples: Context
    peer_groups: Peers
    views: dict[str, View]  # those that have attention; the first is the default
    evidence: dict[str, np.ndarray]  # each source's part in each node's score
    values: np.ndarray
    rows: RowResult
    fixed_cut: float | None = None  # where the scores weigh evidence, the level that is enough
    provisional: tuple[str, ...] = ()  # nodes that stood in for anomalous marks; never the analyst's own

    @property
    def graph(self) -> Graph:
        return self.profile.graph

    @cached_property
    def scores(self) -> pd.Series:
        """Higher is more anomalous. Scores order the nodes; they are not probabilities."""
        return self._series(self.values, "score")

    @cached_property
    def order(self) -> np.ndarray:
        """Positions of all nodes, most anomalous first."""
        return descending(self.values)

    @cached_property
    def ranks(self) -> pd.Series:
        """1 for the most anomalous node of each kind."""
        ranks = np.empty(len(self.values), int)
        for kind in self.examples.by_kind:
            ordered = self.order[kind.holds(self.order)]
            ranks[ordered] = np.arange(1, len(ordered) + 1)
        return self._series(ranks, "rank")

    @cached_property
    def percentiles(self) -> pd.Series:
        """The percentage of nodes of the same kind that score lower."""
        lower = np.empty(len(self.values))
        for kind in self.examples.by_kind:
            rising = self.order[kind.holds(self.order)][::-1]
            lower[rising] = 100 * np.searchsorted(self.values[rising], self.values[rising]) / len(rising)
        return self._series(lower, "percentile")

    @cached_property
    def peers(self) -> pd.Series:
        """Each node's peer group, in words."""
        return self._series(
            pd.Index(self.peer_groups.names, dtype="category")[self.peer_groups.codes], "peers"
        )

    @property
    def context(self) -> list[str]:
        """The normal examples: the normal marks, and suggestions for any kind of node that has none."""
        return self.graph.ids[self.examples.positions].tolist()

    @property
    def suggested(self) -> bool:
        """Whether the normal examples are all suggestions."""
        return not len(self.marks.normal)

    @property
    def doubtful(self) -> list[str]:
        """Normal marks that look anomalous beside the other normal examples."""
        percentiles = self.percentiles.iloc[self.marks.normal]
        strong = self.values[self.marks.normal] > (self.fixed_cut or np.inf)
        return percentiles.index[strong | (percentiles >= DOUBTFUL_PERCENTILE)].tolist()

    @cached_property
    def cut(self) -> float:
        """The score above which `flagged()` flags a node when it is given no other rule."""
        if self.fixed_cut is not None:
            return self.fixed_cut
        kinds, identifiers = self.examples.by_kind, self.graph.identifier_kinds
        acting = [kind for kind in kinds if kind.name not in identifiers] or kinds
        scores = np.concatenate([self.values[kind.nodes][kind.active] for kind in acting])
        return outlier_cut(scores)

    def table(self, positions: np.ndarray | None = None) -> pd.DataFrame:
        """Node, score, rank and percentile of these positions; by default of all, most anomalous first."""
        positions = self.order if positions is None else positions
        columns = {"node": self.graph.ids[positions]}
        if self.graph.kinds is not None:
            columns["kind"] = self.graph.kinds[positions]
        for series in (self.scores, self.ranks, self.percentiles):
            columns[series.name] = series.to_numpy()[positions]
        return pd.DataFrame(columns, index=self.graph.ids[positions].rename(None))

    def flagged(
        self,
        top: int | None = None,
        share: float | None = None,
        above: float | None = None,
        kind: str | None = None,
    ) -> pd.DataFrame:
        """A number of nodes, a share, those above a score, or the automatic cut; most anomalous first.

        Nodes marked normal are never flagged. Nodes marked anomalous always are, and count towards `top`.

        Args:
            top: How many nodes to flag.
            share: Which share of the nodes, from 0 to 1.
            above: The score to exceed. At most one of these three rules may be given; the default is `cut`.
            kind: Only nodes of this kind. By default the kinds that act, not the identifiers that they share.
        """
        order, kinds = self.order, self.graph.kinds
        if kind is not None:
            if kinds is None or kind not in kinds.categories:
                known = "one kind" if kinds is None else f"the kinds {', '.join(kinds.categories)}"
                raise InputError(f"There is no kind of node {kind!r}. This graph has {known}.")
            order = order[(kinds == kind)[order]]
        elif kinds is not None and self.graph.identifier_kinds:
            order = order[~kinds.isin(self.graph.identifier_kinds)[order]]
        if top is None and share is None and above is None:
            above = self.cut
        marks = self.marks
        return self.table(select(self.values, order, marks.normal, marks.anomalous, top, share, above))

    def explain(self, node: object) -> Explanation:
        """Each view's share of the score of the `node` with this id, and the reasons, strongest first."""
        return self.explanations([node])[0]

    def explanations(self, nodes: Ids, limit: int = 5) -> list[Explanation]:
        """As `explain` for each of the `nodes`, with at most `limit` reasons, and much faster for many."""
        if limit < 1:
            raise InputError(f"limit is a number of reasons, so it cannot be {limit}. Give 1 or more.")
        profile = self.profile
        grounds = Grounds(
            profile.features,
            profile.inputs,
            self.peer_groups,
            self.examples.by_kind,
            self.marks.anomalous,
            self.evidence,
        )
        positions = self.graph.positions(nodes)
        found = explain_nodes(grounds, positions, limit)
        if "episodes" not in self.evidence:
            return found
        return [
            with_episodes(self.rows, *each, limit) for each in zip(found, positions.tolist(), strict=True)
        ]

    def reasons(self, nodes: Ids, limit: int = 3) -> pd.Series:
        """The top `limit` reasons of each of the `nodes`, as one line of text."""
        found = self.explanations(nodes, limit)
        ids = pd.Index([each.node for each in found], dtype=str)
        return pd.Series([str(each) for each in found], ids, dtype=str, name="reasons")

    @cached_property
    def row_scores(self) -> pd.Series:
        """By row id, in the file's order. Higher is more anomalous."""
        return pd.Series(self.rows.values, self.graph.row_ids, name="score")

    def flagged_rows(
        self, top: int | None = None, share: float | None = None, above: float | None = None
    ) -> pd.DataFrame:
        """As `flagged`, for event rows: by row id, with their reasons and the file's own cells."""
        return row_table(self.rows, self.rows.flagged(self.marks, top, share, above))

    def explain_row(self, row: object) -> RowExplanation:
        """Each signal's share of the score of the `row` with this id, and the reasons, strongest first."""
        return explain_rows(self.rows, self.graph.row_positions([row]))[0]

    @property
    def patterns(self) -> list[Pattern]:
        """The schemes among the rows, the strongest first."""
        return self.rows.patterns

    @property
    def caveats(self) -> list[str]:
        """A sentence for each place where the search for patterns, or their list, was cut short."""
        return self.rows.caveats

    def attention(self, nodes: Ids, view: str | None = None) -> pd.DataFrame:
        """The `nodes` by the normal examples, in one of the `views` (by default the first).

        Each row sums to 1. A normal mark attends to the others only.
        """
        positions = self.graph.positions(nodes)
        weights = self._view(view).weights(positions, self.examples)
        return pd.DataFrame(weights.cpu().numpy(), self.graph.ids[positions], self.context)

    def embeddings(self, nodes: Ids, view: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The embeddings of the `nodes` in a `view`, and their reconstructions from the normal examples."""
        positions, seen = self.graph.positions(nodes), self._view(view)
        rebuilt = seen.weights(positions, self.examples) @ seen.embeddings[self.examples.positions]
        return seen.embeddings[positions].cpu().numpy(), rebuilt.cpu().numpy()

    def _view(self, name: str | None) -> View:
        if name is not None and name not in self.views:
            raise InputError(
                f"{self.detector} has no view {name!r} here. Choose from {', '.join(self.views)}."
            )
        return self.views[name or next(iter(self.views))]

    def _series(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values, self.graph.ids.rename("node"), name=name)
