"""A generated table of events, and the truth about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arc_core.graph import Graph


@dataclass(frozen=True)
class Scheme:
    typology: str
    nodes: list[str]  # the culprits, and the accounts or hosts that they took over; never their victims
    rows: list[str]  # in time order


@dataclass(frozen=True, eq=False)
class EventTable:
    graph: Graph
    labels: pd.Series  # by node id: True for the nodes of a scheme
    row_labels: pd.Series  # by row id: True for the rows of a scheme
    role: pd.Series  # by node id: what it is, such as "landlord", "notary", "mule" or "victim"
    schemes: list[Scheme]
    settings: Mapping[str, Any]  # what the seed drew; each can be fixed by a keyword of the same name
    spellings: Mapping[str, pd.Series]  # for a party, by row number: where the file writes its id another way

    def frame(self) -> pd.DataFrame:
        """The rows as the analyst would have them, with nothing of the truth."""
        graph, columns = self.graph, self.graph.rows.frame
        parties = {
            party: pd.Series(graph.bare_ids.array.take(nodes, allow_fill=True))
            for party, nodes in graph.parties.items()
        }
        for party, written in self.spellings.items():
            parties[party].iloc[written.index] = written.to_numpy()
        first = [graph.row_id_column, graph.time_column]
        return pd.concat([columns[first], pd.DataFrame(parties), columns.drop(columns=first)], axis=1)

    def write_csv(self, path: str | Path) -> None:
        """Write `frame()` to `path`, compressed if its name says so."""
        self.frame().to_csv(path, index=False, lineterminator="\n")

    def truth(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A scenario's truth.csv and truth_rows.csv: all nodes, and the planted rows, with their schemes."""
        nodes = pd.DataFrame({"role": self.role, "label": self.labels.astype(int), "scheme": ""})
        names = [f"{scheme.typology} {number}" for number, scheme in enumerate(self.schemes, 1)]
        for name, scheme in zip(names, self.schemes, strict=True):
            nodes.loc[scheme.nodes, "scheme"] = name
        rows = {
            self.graph.row_id_column: [row for scheme in self.schemes for row in scheme.rows],
            "scheme": np.repeat(names, [len(scheme.rows) for scheme in self.schemes]),
        }
        return nodes.reset_index(), pd.DataFrame(rows)
