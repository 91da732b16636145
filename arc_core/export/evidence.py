"""What the rows of one scheme say: its subjects, hops and totals."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from arc_core.explain.phrases import Phrases
from arc_core.export.handover import Handover
from arc_core.export.withholding import WITHHELD
from arc_core.features.timeline import Timeline
from arc_core.graph import NOBODY, Role
from arc_core.graph.cells import beside
from arc_core.investigate.names import display_names
from arc_core.investigate.roles import (
    DESTINATION,
    INTERMEDIARY,
    MEMBER,
    SOURCE,
    flows,
    is_identifier,
    parties_of,
    roles_in,
)

BLANK = "(blank)"
FEW, OUTCOMES = 6, 2  # values of a column that a step tells of, and such columns
STAGES = {SOURCE: 0, INTERMEDIARY: 1, DESTINATION: 2, MEMBER: 3}


class Evidence:
    """Of a `handover` with a scope. `graph` has only its rows, in order of time, and no withheld party."""

    def __init__(self, handover: Handover) -> None:
        assert handover.scope is not None
        whole, self.handover, self.scope = handover.graph, handover, handover.scope
        self.rows = handover.edge_rows  # their numbers in the file
        if whole.time_column is not None:
            times = whole.rows.frame[whole.time_column].iloc[self.rows].reset_index(drop=True)
            self.rows = self.rows[times.sort_values(kind="stable").index]
        named = {party: nodes[self.rows] for party, nodes in whole.parties.items()}
        self._withheld = {party: handover.withheld.nodes[nodes] for party, nodes in named.items()}
        parties = {party: np.where(self._withheld[party], NOBODY, nodes) for party, nodes in named.items()}
        self.graph = replace(whole, parties=parties, rows=whole.rows.take(self.rows))
        self.flows = flows(whole)
        self.priced, self.timed = whole.amount_column is not None, whole.time_column is not None

    @cached_property
    def timeline(self) -> Timeline:
        """Its events are the places in `rows`, and its amounts keep their signs as in the file."""
        timeline = Timeline(self.graph)
        if self.priced:
            timeline.amounts = self.ledger["amount"].fillna(0).to_numpy()
        return timeline

    @property
    def whole_timeline(self) -> Timeline:
        return self.handover.result.rows.events.timeline

    @cached_property
    def actors(self) -> list[str]:
        """The parties that act: the two ends, then any such as a logon's user."""
        whole = self.handover.graph
        return [
            party
            for party in dict.fromkeys([*whole.relations[0], *whole.parties])
            if not is_identifier(whole, whole.parties[party][self.rows]).any()
        ]

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """For each event, the id of each actor, and any `time`, `currency` and `amount`."""
        graph, ledger = self.graph, pd.DataFrame(index=range(len(self.rows)))
        for place, party in enumerate(self.actors):
            ids = graph.party_ids(party, ledger.index.to_numpy()).fillna(BLANK)
            ledger[place] = ids.where(~self._withheld[party], WITHHELD)
        if self.timed:
            ledger["time"] = graph.rows.frame[graph.time_column]
        if self.priced:
            amounts = graph.rows.frame[graph.amount_column].astype(float)
            ledger["amount"] = amounts.where(np.isfinite(amounts))
            named = graph.currency_column
            ledger["currency"] = graph.rows.frame[named].astype("string").fillna("") if named else ""
        return ledger

    @cached_property
    def through(self) -> np.ndarray:
        """The nodes that both receive and send, in the order in which they first send."""
        sources, targets = self.graph.sources, self.graph.targets
        moving = (sources != targets) & self.graph.directed
        return pd.unique(sources[moving & np.isin(sources, targets[moving]) & (sources != NOBODY)])

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """Of a log, the cells of its few-valued columns, without which a failed logon reads as an entry."""
        table = self.graph.rows
        flags = [name for name in table.columns(Role.NUMBER) if table.frame[name].dropna().isin([0, 1]).all()]
        few = [name for name in table.columns(Role.CATEGORY) if len(table.frame[name].cat.categories) <= FEW]
        names = sorted([*flags, *few], key=lambda name: table.frame[name].nunique() < 2)[:OUTCOMES]
        if self.priced or not names:
            return pd.DataFrame(index=self.ledger.index)
        return self.handover.cells(self.rows, as_written=True).filter(names).astype("string")

    @cached_property
    def totals(self) -> pd.DataFrame:
        """In each currency: rows, amount, first and last."""
        return self._summed(["currency"]).sort_values("currency") if self.priced else pd.DataFrame()

    @cached_property
    def hops(self) -> pd.DataFrame:
        """As `totals`, for each sender and recipient (and user, in a log), the earliest first."""
        if not self.flows:
            return pd.DataFrame()
        hops = self._summed([*range(len(self.actors)), *["currency"] * self.priced])
        further = [self.handover.party_columns[party] for party in self.actors]
        return hops.set_axis([*further, *hops.columns[len(further) :]], axis=1)

    @cached_property
    def shared(self) -> pd.DataFrame:
        """Each identifier that several accounts have, with the positions of these `holders`; widest first."""
        graph, lines = self.graph, []
        cells = self.handover.cells(self.rows, as_written=True) if graph.identifier_kinds else pd.DataFrame()
        for holder, party in graph.relations:
            held = pd.DataFrame({"holder": graph.parties[holder], "value": graph.parties[party]})
            held = held[is_identifier(graph, held["value"].to_numpy()) & (held["holder"] != NOBODY)]
            held = held[held.groupby("value")["holder"].transform("nunique") > 1]
            for value, own in held.groupby("value", sort=False)["holder"]:
                spellings = cells[party][own.index].nunique() if party in cells else 1
                lines.append(
                    (*graph.identities(np.array([value]))[0], spellings, own.nunique(), own.unique())
                )
        table = pd.DataFrame(lines, columns=["kind", "identifier", "spellings", "accounts", "holders"])
        return table.sort_values("accounts", ascending=False, kind="stable", ignore_index=True)

    @property
    def shared_in_words(self) -> pd.DataFrame:
        return self.shared.assign(
            holders=[", ".join(self.graph.bare_ids[own]) for own in self.shared["holders"]]
        )

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """Node, name, role, what it received and sent in these rows, and its verdict; sources first."""
        graph, handover, positions = self.graph, self.handover, self.handover.positions
        table = handover.result.table(positions).filter(["node", "kind"]).reset_index(drop=True)
        if graph.name_column is not None:
            table["name"] = display_names(graph, positions)
        table["role"] = list(self.scope.roles) or roles_in(handover.graph, self.rows, positions)
        if self.priced and self.flows:
            for way, place in (("received", 1), ("sent", 0)):
                for currency, own in self.ledger.groupby("currency"):
                    sums = own["amount"].groupby(own[place]).sum(min_count=1).round(8)
                    table[f"{way} {currency}".strip()] = sums.reindex(table["node"]).to_numpy()
        if handover.alerts:
            table = table.join(handover.alerts.watchlists.columns(positions))
        decisions = handover.decisions.reindex(table["node"]).reset_index(drop=True)
        decisions[["verdict", "note"]] = decisions[["verdict", "note"]].fillna("")
        if "time" in decisions:
            decisions["time (UTC)"] = decisions["time"].dt.tz_localize(None).dt.floor("s")
        table = table.join(decisions.filter(["verdict", "note", "author", "time (UTC)"]))
        own = handover.node_cells(positions, as_written=False)
        table = beside(table, own.loc[:, own.columns.isin(graph.nodes.columns(Role.NUMBER, Role.CATEGORY))])
        entry = pd.Index(parties_of(graph, np.arange(len(self.rows)))).get_indexer(positions)
        stage = table["role"].map(STAGES).fillna(len(STAGES))
        return table.iloc[np.lexsort((entry, entry < 0, stage))].reset_index(drop=True)

    @cached_property
    def caveats(self) -> list[str]:
        """What a reader must know to arrive at the same sums."""
        hidden = np.any([*self._withheld.values()], axis=0)
        found = [(hidden.sum(), f"a party outside this report, which is shown as {WITHHELD}")]
        if self.priced:
            amounts = self.ledger["amount"]
            found += [
                (amounts.isna().sum(), "no amount, which adds nothing to the sums"),
                (
                    (amounts < 0).sum(),
                    "a negative amount, which lowers the sums",
                ),
            ]
        if self.timed:
            found.append((self.ledger["time"].isna().sum(), "no time, which puts a row last"))
        return [
            f"{count:,} of the {len(self.rows):,} rows {'has' if count == 1 else 'have'} {what}."
            for count, what in found
            if count
        ]

    @cached_property
    def facts(self) -> list[tuple[str, str]]:
        """The few figures that head a report."""
        shared = int(is_identifier(self.graph, self.handover.positions).sum())
        facts = [("Subjects", f"{len(self.handover.positions) - shared:,}")]
        facts += [("Shared identifiers", f"{shared:,}")] if shared else []
        if not len(self.rows):
            return facts
        say, events = Phrases(self.timeline), np.arange(len(self.rows))
        period = say.period(events).strip()
        facts += [("Transactions" if self.priced else "Rows", f"{len(events):,}")]
        if self.priced and len(self.through):
            entering = events[~np.isin(self.timeline.sources, self.through)]
            facts += [("Came in", say.total(entering))] if len(entering) else []
            facts += [("Turnover, over all hops", say.total(events))]
        elif self.priced:
            facts += [("Total", say.total(events))]
        return facts + [("Period", period[:1].upper() + period[1:])] * bool(period)

    def transactions(self, as_written: bool = False) -> pd.DataFrame:
        """In order of time: each row's id and parties, its cells in the file, and the decision on it."""
        handover, rows = self.handover, self.rows
        ids = {column: handover.party_ids(party, rows) for party, column in handover.party_columns.items()}
        table = pd.DataFrame({"row": handover.graph.row_ids[rows], **ids})
        decisions = handover.row_decisions[["verdict", "note"]].reindex(table["row"], fill_value="")
        table = table.join(decisions.reset_index(drop=True))
        return beside(table, handover.cells(rows, as_written), [*ids, "row"])

    def _summed(self, keys: list) -> pd.DataFrame:
        ledger = self.ledger
        groups = ledger.groupby(keys, sort=False)
        table = groups.size().to_frame("rows")
        if self.priced:
            table["amount"] = groups["amount"].sum(min_count=1).round(8)
        if self.timed:
            table["first"], table["last"] = groups["time"].min(), groups["time"].max()
        return table.reset_index()
