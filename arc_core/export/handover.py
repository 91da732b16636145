"""One set of flags with all that stands behind it. Every export is made from this, so they all agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.investigate.groups import connected_groups, group_numbers

if TYPE_CHECKING:
    from arc_core.cases import Snapshot
    from arc_core.detectors.result import Result


@dataclass(frozen=True, eq=False)
class Handover:
    """
    >>> import arc_core
    >>> result = arc_core.ARC().fit(arc_core.read_graph("sample_graphs/network/edges.csv")).score()
    >>> int(Handover(result, result.flagged(top=5)).nodes(everyone=True)["flagged"].sum())
    5
    """

    result: Result
    flagged: pd.DataFrame  # as `Result.flagged` gives it
    verdicts: pd.DataFrame | None = None  # verdict, note and time by node; by default, the result's marks
    title: str = "Flagged nodes"
    cut: str = "not recorded"
    checksums: Sequence[tuple[str, str]] = ()  # the name and SHA-256 of each input file
    choices: Sequence[tuple[str, str]] = ()  # further lines of the record

    @classmethod
    def of(cls, snapshot: Snapshot, only: tuple[str, Sequence[str]] | None = None) -> Handover:
        """What the app shows of a case. `only` narrows the flags: words for the record, and the nodes."""
        settings, result, flagged = snapshot.settings, snapshot.result, snapshot.flagged
        cut = str(settings.cut) if settings.cut.keywords else f"automatic: score above {result.cut:g}"
        if snapshot.kind is not None:
            cut += f", among the {snapshot.kind} nodes"
        if only:
            cut += f"; of its {len(flagged):,} flags, only {only[0]}"
            flagged = flagged[flagged["node"].isin(only[1])]
        if snapshot.basis.outdated:
            cut += "; verdicts given since the detector was trained overrule its scores"
        trained_on = settings.trained_on if snapshot.basis.method == "lp-gad" else None
        choices = [
            (name, ", ".join(f"{key} = {value}" for key, value in chosen.items()))
            for name, chosen in (
                ("Detector settings", trained_on and trained_on["arguments"]),
                ("Reading options", snapshot.dataset.data.options),
            )
            if chosen
        ]
        verdicts = snapshot.verdicts.table
        return cls(result, flagged, verdicts, settings.name, cut, snapshot.dataset.data.checksums, choices)

    @cached_property
    def positions(self) -> np.ndarray:
        return self.result.graph.ids.get_indexer(self.flagged["node"])

    @cached_property
    def is_flagged(self) -> np.ndarray:
        mask = np.zeros(self.result.graph.num_nodes, bool)
        mask[self.positions] = True
        return mask

    @cached_property
    def groups(self) -> list[np.ndarray]:
        return connected_groups(self.result.graph, self.positions)

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """Verdict and note by node."""
        if self.verdicts is not None:
            return self.verdicts
        ids, marks = self.result.graph.ids, self.result.marks
        verdicts = ["normal"] * len(marks.normal) + ["anomalous"] * len(marks.anomalous)
        return pd.DataFrame({"verdict": verdicts, "note": ""}, ids[np.r_[marks.normal, marks.anomalous]])

    def nodes(self, everyone: bool = False) -> pd.DataFrame:
        """The flagged nodes or all of them, most anomalous first."""
        return self.describe(self.result.order if everyone else self.positions)

    def describe(self, positions: np.ndarray) -> pd.DataFrame:
        """The findings on these nodes, then their columns from the node table. Only flags have reasons."""
        table = self.result.table(positions).reset_index(drop=True)
        table["flagged"] = flagged = self.is_flagged[positions]
        for column, texts in (
            ("reasons", self.result.reasons(table["node"][flagged])),
            ("verdict", self.decisions["verdict"]),
            ("note", self.decisions["note"]),
        ):
            table[column] = texts.astype("string").reindex(table["node"], fill_value="").array
        numbers = group_numbers(self.result.graph, self.groups)[positions]
        table["group"] = pd.Series(numbers, dtype="Int64").mask(numbers == 0)
        return _beside(table, self.result.graph.nodes.frame, positions)

    @cached_property
    def edge_rows(self) -> np.ndarray:
        """The numbers of the edge rows that have a flagged node at either end."""
        graph = self.result.graph
        return np.flatnonzero(self.is_flagged[graph.sources] | self.is_flagged[graph.targets])

    def edges(self, rows: np.ndarray | None = None) -> pd.DataFrame:
        """Edge rows with their columns, in the file's order; by default those behind the flags."""
        graph, rows = self.result.graph, self.edge_rows if rows is None else rows
        sources, targets = graph.sources[rows], graph.targets[rows]
        table = pd.DataFrame(
            {
                "source": graph.ids[sources],
                "target": graph.ids[targets],
                "source flagged": self.is_flagged[sources],
                "target flagged": self.is_flagged[targets],
            }
        )
        return _beside(table, graph.rows.frame, rows)

    def record(self) -> list[tuple[str, str]]:
        """What someone would need to arrive at the same flags."""
        result, graph, ids = self.result, self.result.graph, self.result.graph.ids
        dismissed = self.decisions.index[self.decisions["verdict"] == "dismissed"]
        suggested = result.examples.positions[~np.isin(result.examples.positions, result.marks.normal)]
        return [
            ("Made", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"),
            *(("Input", f"{name}, SHA-256 {checksum}") for name, checksum in self.checksums),
            (
                "Graph",
                f"{graph.num_nodes:,} nodes, {graph.num_edges:,} links, {len(graph.sources):,} edge rows",
            ),
            ("Detector", f"{result.detector}, seed {result.profile.seed}"),
            ("Weights", f"SHA-256 {result.profile.network.checksum}"),
            *self.choices,
            ("Cut", self.cut),
            ("Flagged", f"{len(self.flagged):,}"),
            ("Marked normal", _listed(ids[result.marks.normal])),
            ("Marked anomalous", _listed(ids[result.marks.anomalous])),
            *(
                (name, _listed(nodes))
                for name, nodes in (
                    ("Dismissed", dismissed),
                    ("Suggested as normal, not confirmed", ids[suggested]),
                    ("Taken as anomalous, not confirmed", result.provisional),
                )
                if len(nodes)
            ),
        ]


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The analyst's column names, with " (original)" after any that one of ours has taken."""
    names, ours = list(names), set(taken)
    used = ours | set(names)
    for place, name in enumerate(names):
        if name in ours:
            while names[place] in used:
                names[place] += " (original)"
            used.add(names[place])
    return names


def _beside(ours: pd.DataFrame, original: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    if original.columns.empty:
        return ours
    theirs = original.iloc[rows].reset_index(drop=True)
    return pd.concat([ours, theirs.set_axis(free_names(theirs.columns, ours.columns), axis=1)], axis=1)


def _listed(nodes: Iterable[str]) -> str:
    return ", ".join(nodes) or "none"
