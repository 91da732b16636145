"""One set of flags with all that stands behind it. Every export is made from this, so they all agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases import Cut, Snapshot
from arc_core.cases.alerts import Alerts
from arc_core.cases.basis import Basis
from arc_core.cases.findings import findings_of
from arc_core.cases.flags import cut_in_words, flagged_rows_at
from arc_core.cases.narrative import narrative_of
from arc_core.export.cells import own_cells
from arc_core.export.record import Record, record_of, row_marks
from arc_core.export.scope import Scope
from arc_core.export.withholding import WITHHELD, Withholding
from arc_core.graph import NOBODY, Graph
from arc_core.graph.cells import beside
from arc_core.investigate.groups import flagged_groups, group_numbers
from arc_core.investigate.names import display_names

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

REASONS = 3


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
    findings: Sequence[Scope] = ()
    row_cut: Cut = field(default_factory=Cut)
    row_verdicts: pd.DataFrame | None = None  # as `verdicts`, by row id
    alerts: Alerts | None = None
    narrative: str = ""  # the analyst's, on the whole case; by default one is drafted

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
        given = snapshot.verdicts.nodes, settings.name, cut, data.checksums, choices, basis.kind, scope
        findings = [Scope.finding(snapshot, finding) for finding in findings_of(snapshot).values()]
        rows = settings.row_cut, snapshot.verdicts.rows
        return cls(
            basis.result, snapshot.flagged, *given, findings, *rows, snapshot.alerts, narrative_of(snapshot)
        )

    def each_finding(self) -> list[Handover]:
        """The findings as parts of the whole case, so that they withhold nothing. A scope has none."""
        return [] if self.scope else [self.part(finding) for finding in self.findings if finding.nodes]

    def part(self, scope: Scope) -> Handover:
        """A `scope` within what is handed over. It withholds no more than this does."""
        part = replace(self, scope=scope)
        vars(part)["withheld"] = self.withheld
        return part

    @property
    def is_scheme(self) -> bool:
        """Whether this is one finding or pattern, and not a list of flags."""
        return self.scope is not None and self.scope.rows is not None

    @property
    def graph(self) -> Graph:
        return self.result.graph

    @cached_property
    def positions(self) -> np.ndarray:
        """The nodes that are handed over."""
        return self.graph.ids.get_indexer(list(self.scope.nodes) if self.scope else self.flagged["node"])

    @cached_property
    def is_flagged(self) -> np.ndarray:
        """By position, with a spare last place, so that NOBODY reads as False."""
        return self._mask(self.flagged["node"])

    @cached_property
    def withheld(self) -> Withholding:
        """Outside the scope: what is flagged, taken as anomalous or a victim, or in one of the findings."""
        if self.scope is None:
            return Withholding(self.result, self._mask([]), np.empty(0, int))
        basis, verdicts = Basis(self.result), self._verdicts["verdict"]
        judged = verdicts.index[verdicts.isin(["anomalous", "victim"])]
        members = [node for each in self.findings for node in each.nodes]
        nodes = self.is_flagged | self._mask([*judged, *basis.anomalous, *basis.provisional, *members])
        rows = self.graph.row_positions([row for each in self.findings for row in each.rows or ()])
        return Withholding(
            self.result, nodes & ~self._mask(list(self.scope.nodes)), np.setdiff1d(rows, self.edge_rows)
        )

    @cached_property
    def groups(self) -> np.ndarray:
        """Each node's group among all flags, so that a scope keeps the numbers on screen; 0 for none."""
        flags = self.graph.ids.get_indexer(self.flagged["node"])
        return group_numbers(self.graph, flagged_groups(self.result, flags))

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """Verdict and note by node."""
        return self._verdicts.assign(note=self.withheld.redacted(self._verdicts["note"]))

    @cached_property
    def row_decisions(self) -> pd.DataFrame:
        """Verdict and note by row id."""
        basis, given = Basis(self.result), self.row_verdicts
        given = _as_verdicts(basis.normal_rows, basis.anomalous_rows) if given is None else given
        return given.assign(note=self.withheld.redacted(given["note"]))

    @cached_property
    def _verdicts(self) -> pd.DataFrame:
        basis = Basis(self.result)
        return _as_verdicts(basis.normal, basis.anomalous) if self.verdicts is None else self.verdicts

    @cached_property
    def flagged_rows(self) -> np.ndarray:
        """The numbers of all flagged rows, the highest first."""
        return flagged_rows_at(self.result, self.row_cut, self.row_decisions["verdict"])

    @cached_property
    def edge_rows(self) -> np.ndarray:
        """The numbers of the rows behind what is handed over."""
        if self.scope and self.scope.rows is not None:
            return np.sort(self.graph.row_positions(self.scope.rows))
        return self.graph.rows_naming(self.positions)

    @cached_property
    def party_columns(self) -> dict[str, str]:
        """The column of `edges` for each party. A further one leaves its name to the file's own spelling."""
        main = dict(zip(self.graph.relations[0], ("source", "target"), strict=True))
        return main | {party: f"{party} node" for party in self.graph.parties if party not in main}

    def reasons(self, positions: np.ndarray) -> list[list[str]]:
        """The strongest reasons of the nodes at these `positions`, without what is withheld."""
        found = self.result.explanations(self.graph.ids[positions], REASONS + 2 * bool(self.withheld))
        return [
            [reason.text for reason in self.withheld.reasons(position, each.reasons)][:REASONS]
            for position, each in zip(positions.tolist(), found, strict=True)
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
        if self.graph.name_column is not None:
            table.insert(1, "name", display_names(self.graph, positions))
        table["flagged"] = flagged = self.is_flagged[positions]
        reasons = pd.Series(map(" ".join, self.reasons(positions[flagged])), table["node"][flagged], str)
        for column, texts in [("reasons", reasons), *self.decisions[["verdict", "note"]].items()]:
            table[column] = texts.astype("string").reindex(table["node"], fill_value="").array
        table["group"] = pd.Series(self.groups[positions], dtype="Int64").replace(0, pd.NA)
        table["detector"] = self.result.detector
        if self.alerts:
            table = self.alerts.onto(table) if self.scope is None else table  # they tell of other findings
            table = table.join(self.alerts.watchlists.columns(positions))
        cells = self.node_cells(positions, as_written)
        return beside(table, cells, ["node", *table.columns.intersection(["name"])])

    def node_cells(self, positions: np.ndarray, as_written: bool) -> pd.DataFrame:
        """The node table's own cells at these `positions`, without what is withheld."""
        cells, graph = own_cells(self.graph.nodes, positions, as_written), self.graph
        for name in cells.columns if self.withheld else ():
            if name != graph.name_column and (cells[name] != graph.bare_ids[positions]).any():
                cells[name] = self.withheld.redacted(cells[name])
        return cells

    def edges(self, rows: np.ndarray | None = None, *, as_written: bool = False) -> pd.DataFrame:
        """Each row's parties and id, then its cells. One with a withheld party keeps only sums and times.

        Args:
            rows: Row numbers; by default `edge_rows`, in the file's order.
            as_written: As in `nodes`.
        """
        graph, rows = self.graph, self.edge_rows if rows is None else rows
        ids, flags = {}, {}
        for party, column in self.party_columns.items():
            nodes, ids[column] = graph.parties[party][rows], self.party_ids(party, rows)
            unknown = self.withheld.nodes[nodes] | (nodes == NOBODY)
            flags[f"{column} flagged"] = pd.arrays.BooleanArray(self.is_flagged[nodes], unknown)
        table = pd.DataFrame(ids | flags | {"row": graph.row_ids[rows], "detector": self.result.detector})
        return beside(table, self.cells(rows, as_written), [*ids, "row"])

    def party_ids(self, party: str, rows: np.ndarray) -> pd.Index:
        """As `Graph.party_ids`, without those that are withheld."""
        withheld = self.withheld.nodes[self.graph.parties[party][rows]]
        return self.graph.party_ids(party, rows).where(~withheld, WITHHELD)

    def cells(self, rows: np.ndarray, as_written: bool) -> pd.DataFrame:
        """The file's own cells in these `rows`, by number, without what is withheld."""
        return self.withheld.cells(rows, own_cells(self.graph.rows, rows, as_written))

    def record(self, with_rows: bool = False) -> Record:
        """What someone would need to arrive at the same flags; `with_rows`, also at the rows and patterns."""
        result, scope = self.result, self.scope
        sources = [("Input", f"{name}, SHA-256 {checksum}") for name, checksum in self.checksums]
        choices = list(self.choices)
        # No cut decides what a scheme holds, and a cut would tell how many others there are.
        if not self.is_scheme:
            choices.append(("Cut", self.cut))
        if with_rows and not self.is_scheme:
            automatic = f"automatic, score above {result.rows.scored.cut:g}"
            choices.append(("Cut among the rows", str(self.row_cut) if self.row_cut.keywords else automatic))
        if scope is None:
            choices += [("Scope", "All flags"), ("Flagged nodes", f"{len(self.flagged):,}")]
        else:
            taken = f"{scope.title} only. Suspects outside it are not named."
            choices += [("Scope", taken), ("Flagged nodes", f"{self.is_flagged[self.positions].sum():,}")]
            choices += scope.remarks
        if with_rows or "episodes" in result.evidence:
            caveats = pd.Series(result.rows.events.schemes.caveats if scope else result.caveats, dtype=str)
            choices += [("Limit of the search", caveat) for caveat in self.withheld.redacted(caveats)]
        within = scope.nodes if scope else None
        rows = self.row_decisions["verdict"]
        if scope and len(rows):
            rows = rows[np.isin(self.graph.row_positions(rows.index), self.edge_rows)]
        record = record_of(Basis(result, self.kind), self.decisions["verdict"], within, sources, choices)
        return record + row_marks(rows)

    def _mask(self, nodes: Sequence[str] | pd.Series) -> np.ndarray:
        mask = np.zeros(self.graph.num_nodes + 1, bool)
        mask[self.graph.ids.get_indexer(nodes)] = True
        return mask


def _as_verdicts(normal: list[str], anomalous: list[str]) -> pd.DataFrame:
    verdicts = ["normal"] * len(normal) + ["anomalous"] * len(anomalous)
    return pd.DataFrame({"verdict": verdicts, "note": ""}, pd.Index(normal + anomalous, dtype=str), dtype=str)
