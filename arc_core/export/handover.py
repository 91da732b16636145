"""One set of flags with all that stands behind it. Every export is made from this, so they all agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases import Snapshot
from arc_core.cases.basis import Basis
from arc_core.cases.flags import cut_in_words
from arc_core.export.cells import own_cells
from arc_core.export.record import Record, record_of
from arc_core.export.scope import Scope
from arc_core.graph import NOBODY, Graph, Role
from arc_core.graph.cells import beside, free_names
from arc_core.investigate.groups import connected_groups, group_numbers

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

REASONS = 3
WITHHELD = "(withheld)"


@dataclass(frozen=True, eq=False)
class Handover:
    """With a `scope`, nothing that it gives names a suspect outside that scope.

    >>> import arc_core
    >>> result = arc_core.ARC().fit(arc_core.read_graph("sample_graphs/network/edges.csv")).score()
    >>> int(Handover(result, result.flagged(top=5)).nodes(everyone=True)["flagged"].sum())
    5
    """

    result: Result
    flagged: pd.DataFrame  # all flags, as `Result.flagged` gives them
    verdicts: pd.DataFrame | None = None  # verdict, note and time by node; by default, the result's marks
    title: str = "Flagged nodes"
    cut: str = "not recorded"
    checksums: Sequence[tuple[str, str]] = ()  # the name and SHA-256 of each input file
    choices: Sequence[tuple[str, str]] = ()  # further lines of the record
    kind: str | None = None  # of several kinds of node, the one that the cut applies to
    scope: Scope | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, scope: Scope | None = None) -> Handover:
        """What the app shows of a case's `snapshot`: all of its flags, or only this `scope`."""
        settings, basis, data = snapshot.settings, snapshot.basis, snapshot.dataset.data
        choices = [
            (name, ", ".join(f"{key} = {value}" for key, value in chosen.items()))
            for name, chosen in (("Detector settings", basis.arguments), ("Reading options", data.options))
            if chosen
        ]
        if basis.stands_in_for:
            choices.append(("Standing in for", f"{basis.stands_in_for}, which had no scores yet"))
        cut = cut_in_words(basis.result, settings.cut, basis.kind)
        given = snapshot.verdicts.table, settings.name, cut, data.checksums, choices, basis.kind, scope
        return cls(basis.result, snapshot.flagged, *given)

    @property
    def graph(self) -> Graph:
        return self.result.graph

    @cached_property
    def positions(self) -> np.ndarray:
        """The nodes that are handed over."""
        return self.graph.ids.get_indexer(list(self.scope.nodes) if self.scope else self.flagged["node"])

    @cached_property
    def is_flagged(self) -> np.ndarray:
        """By position. Like `is_withheld`, it has a spare last place, so that NOBODY reads as False."""
        return self._mask(self.flagged["node"])

    @cached_property
    def is_withheld(self) -> np.ndarray:
        """The suspects outside the scope: flagged, or taken as anomalous by the analyst or the detector."""
        if self.scope is None:
            return self._mask([])
        basis, judged = Basis(self.result), self.decisions.query("verdict == 'anomalous'").index
        suspects = self.is_flagged | self._mask([*judged, *basis.anomalous, *basis.provisional])
        return suspects & ~self._mask(list(self.scope.nodes))

    @cached_property
    def groups(self) -> np.ndarray:
        """Each node's group among all flags, so that a scope keeps the numbers on screen; 0 for none."""
        flags = self.graph.ids.get_indexer(self.flagged["node"])
        return group_numbers(self.graph, connected_groups(self.graph, flags))

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """Verdict and note by node."""
        if self.verdicts is not None:
            return self.verdicts
        ids, marks = self.graph.ids, self.result.marks
        verdicts = ["normal"] * len(marks.normal) + ["anomalous"] * len(marks.anomalous)
        return pd.DataFrame({"verdict": verdicts, "note": ""}, ids[np.r_[marks.normal, marks.anomalous]])

    @cached_property
    def edge_rows(self) -> np.ndarray:
        """The numbers of the rows behind what is handed over."""
        if self.scope and self.scope.rows is not None:
            return np.sort(self.graph.row_positions(self.scope.rows))
        return self.graph.rows_naming(self.positions)

    @cached_property
    def party_columns(self) -> dict[str, str]:
        """The column of `edges` for each party: source and target, then any others by their own names."""
        main = dict(zip(self.graph.relations[0], ("source", "target"), strict=True))
        others = [party for party in self.graph.parties if party not in main]
        return main | dict(zip(others, free_names(others, [*main.values(), "row", "detector"]), strict=True))

    def reasons(self, positions: np.ndarray) -> list[list[str]]:
        """The strongest reasons of the nodes at these `positions`, but for any that names a withheld one."""
        withheld = set(self.graph.ids[self.is_withheld[:-1]])
        return [
            [reason.text for reason in found.reasons if withheld.isdisjoint(reason.nodes)][:REASONS]
            for found in self.result.explanations(self.graph.ids[positions], REASONS + bool(withheld))
        ]

    def nodes(self, everyone: bool = False, *, as_written: bool = False) -> pd.DataFrame:
        """The findings on each flagged node, then its cells from the node table. Most anomalous first.

        Args:
            everyone: All nodes, if there is no scope. Only the flagged ones have reasons.
            as_written: Keep the file's numbers and dates as text, even where typing them loses nothing.
        """
        positions = self.result.order if everyone and not self.scope else self.positions
        return self.describe(positions, as_written)

    def describe(self, positions: np.ndarray, as_written: bool = False) -> pd.DataFrame:
        """As `nodes`, for the nodes at these `positions`."""
        table = self.result.table(positions).reset_index(drop=True)
        table["flagged"] = flagged = self.is_flagged[positions]
        reasons = pd.Series(map(" ".join, self.reasons(positions[flagged])), table["node"][flagged], str)
        for column, texts in [("reasons", reasons), *self.decisions[["verdict", "note"]].items()]:
            table[column] = texts.astype("string").reindex(table["node"], fill_value="").array
        table["group"] = pd.Series(self.groups[positions], dtype="Int64").replace(0, pd.NA)
        table["detector"] = self.result.detector
        return beside(table, own_cells(self.graph.nodes, positions, as_written), ["node"])

    def edges(self, rows: np.ndarray | None = None, *, as_written: bool = False) -> pd.DataFrame:
        """Each row's parties and id, then its cells. One with a withheld party keeps only sums and times.

        Args:
            rows: Row numbers; by default `edge_rows`, in the file's order.
            as_written: As in `nodes`.
        """
        graph, rows = self.graph, self.edge_rows if rows is None else rows
        ids, flags, guarded = {}, {}, np.zeros(len(rows), bool)
        for party, column in self.party_columns.items():
            nodes = graph.parties[party][rows]
            withheld = self.is_withheld[nodes]
            ids[column] = graph.party_ids(party, rows).where(~withheld, WITHHELD)
            flags[f"{column} flagged"] = pd.arrays.BooleanArray(
                self.is_flagged[nodes], withheld | (nodes == NOBODY)
            )
            guarded |= withheld
        table = pd.DataFrame(ids | flags | {"row": graph.row_ids[rows], "detector": self.result.detector})
        cells = own_cells(graph.rows, rows, as_written)
        harmless = {graph.currency_column, graph.row_id_column, *graph.rows.columns(Role.NUMBER, Role.DATE)}
        for name in cells.columns.difference(list(harmless - {None})):
            cells[name] = cells[name].mask(guarded)
        return beside(table, cells, [*ids, "row"])

    def record(self) -> Record:
        """What someone would need to arrive at the same flags."""
        sources = [("Input", f"{name}, SHA-256 {checksum}") for name, checksum in self.checksums]
        choices = [*self.choices, ("Cut", self.cut)]
        if self.scope is None:
            choices += [("Scope", "All flags"), ("Flagged", f"{len(self.flagged):,}")]
        else:
            taken = f"{self.scope.title} only. Nodes outside it are not listed, and suspects are not named."
            choices += [("Scope", taken), ("Flagged", f"{self.is_flagged[self.positions].sum():,}")]
        within = self.scope.nodes if self.scope else None
        return record_of(Basis(self.result, self.kind), self.decisions["verdict"], within, sources, choices)

    def _mask(self, nodes: Sequence[str] | pd.Series) -> np.ndarray:
        mask = np.zeros(self.graph.num_nodes + 1, bool)
        mask[self.graph.ids.get_indexer(nodes)] = True
        return mask
