"""What the analyst has decided about nodes, as it follows from a case's log."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

import pandas as pd

from arc_core.graph import Graph


class Verdict(StrEnum):
    NORMAL = "normal"
    ANOMALOUS = "anomalous"
    DISMISSED = "dismissed"  # off the list, without teaching the detector anything
    NONE = ""


class Verdicts:
    """`log` has each change to a node, oldest first: step, time (UTC), reviewed, node, verdict, note."""

    def __init__(self, log: pd.DataFrame) -> None:
        self.log = log

    @cached_property
    def table(self) -> pd.DataFrame:
        """Verdict, note and time of the last change, indexed by node, for the nodes that have either."""
        latest = self.log.drop_duplicates("node", keep="last").set_index("node")
        return latest.loc[(latest["verdict"] != "") | (latest["note"] != ""), ["verdict", "note", "time"]]

    @cached_property
    def normal(self) -> list[str]:
        return self._having(Verdict.NORMAL)

    @cached_property
    def anomalous(self) -> list[str]:
        return self._having(Verdict.ANOMALOUS)

    @cached_property
    def dismissed(self) -> list[str]:
        return self._having(Verdict.DISMISSED)

    @cached_property
    def reviews(self) -> tuple[int, int]:
        """How many of the nodes that were judged in review are anomalous, and how many were judged."""
        reviewed = self.log.loc[self.log["reviewed"], "node"].unique()
        verdicts = self.of(reviewed)
        return int((verdicts == Verdict.ANOMALOUS).sum()), int((verdicts != Verdict.NONE).sum())

    def of(self, nodes: Iterable[str]) -> pd.Series:
        return self.table["verdict"].reindex(nodes, fill_value="")

    def notes(self, nodes: Iterable[str]) -> pd.Series:
        return self.table["note"].reindex(nodes, fill_value="")

    def within(self, graph: Graph) -> Verdicts:
        """Only the verdicts on this graph's nodes."""
        return Verdicts(self.log[graph.ids.get_indexer(self.log["node"]) >= 0])

    def _having(self, verdict: Verdict) -> list[str]:
        return sorted(self.table.index[self.table["verdict"] == verdict])
