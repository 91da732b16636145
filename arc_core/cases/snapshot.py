"""A case at one moment: the one source of what every page shows and every export holds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.settings import Settings
from arc_core.cases.verdicts import Verdicts
from arc_core.graph import Graph
from arc_core.investigate.groups import connected_groups, group_numbers

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.result import Result


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The same object is handed out until a verdict, a setting or the result changes."""

    case: Case
    dataset: Dataset
    settings: Settings  # name, cut, and the other choices
    verdicts: Verdicts  # marks, dismissals and notes, of the nodes that are in the graph
    method: str  # the key in DETECTORS of the detector behind `result`
    detector: Detector
    result: Result
    outdated: bool  # LP-GAD's marks or arguments have changed since it was trained

    @property
    def graph(self) -> Graph:
        return self.dataset.graph

    @property
    def labels(self) -> pd.Series | None:
        """True for anomalous, indexed by the ids of the labelled nodes."""
        return self.dataset.labels(self.settings)

    @property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of each input file."""
        return self.dataset.data.checksums

    @property
    def kind(self) -> str | None:
        """Of two kinds of node, the one being ranked."""
        if (kinds := self.graph.kinds) is None:
            return None
        return self.settings.kind if self.settings.kind in kinds.categories else kinds.categories[0]

    @cached_property
    def order(self) -> np.ndarray:
        """Positions of the nodes of that kind, most anomalous first."""
        order = self.result.order
        return order if self.kind is None else order[np.asarray(self.graph.kinds == self.kind)[order]]

    @cached_property
    def flagged(self) -> pd.DataFrame:
        """`Result.flagged` at the case's cut and kind, without the dismissed nodes."""
        from arc_core.detectors.marks import Marks

        result, verdicts = self.result, self.verdicts
        if self.outdated:  # the newer marks overrule the scores all the same
            result = replace(result, marks=Marks.on(self.graph, verdicts.normal, verdicts.anomalous))
        flagged = result.flagged(**self.settings.cut.keywords, kind=self.kind)
        return flagged[~flagged["node"].isin(verdicts.dismissed)]

    @cached_property
    def flagged_positions(self) -> np.ndarray:
        return self.order[self.flagged["rank"].to_numpy() - 1]  # much faster than looking up the ids

    @cached_property
    def newly_flagged(self) -> list[str]:
        """Flagged now, and not before the data was last replaced."""
        before, nodes = self.settings.flagged_before, self.flagged["node"]
        return [] if before is None else nodes[~nodes.isin(before)].tolist()

    @cached_property
    def groups(self) -> list[np.ndarray]:
        """Positions of the connected flagged nodes, the group with the highest rank first."""
        return connected_groups(self.graph, self.flagged_positions)

    def group_of(self, node: str) -> list[str]:
        """The members of the node's group; empty if it is in none."""
        number = self._group_numbers[self.graph.ids.get_loc(node)]
        return self.graph.ids[self.groups[number - 1]].tolist() if number else []

    @cached_property
    def _group_numbers(self) -> np.ndarray:
        return group_numbers(self.graph, self.groups)

    @cached_property
    def suggestions(self) -> list[str]:
        """The typical nodes that stand in for normal marks, while the ranked kind has none."""
        suggested = np.setdiff1d(self.result.examples.positions, self.result.marks.normal)
        if (kinds := self.graph.kinds) is not None:
            suggested = suggested[kinds[suggested] == self.kind]
        return self.graph.ids[suggested].tolist()

    @cached_property
    def candidates(self) -> list[str]:
        """LP-GAD's stand-ins for anomalous marks that still await a verdict."""
        verdicts = self.verdicts.of(list(self.result.provisional))
        return verdicts.index[verdicts == ""].tolist()

    @property
    def cut_score(self) -> float | None:
        """Where the cut lies among the scores; None if it flags nothing by count."""
        cut = self.settings.cut
        if cut.top is None and cut.share is None:
            return self.result.cut if cut.above is None else cut.above
        by_score = self.flagged.loc[~self.flagged["node"].isin(self.verdicts.anomalous), "score"]
        return float(by_score.min()) if len(by_score) else None
