"""Each period's evidence as it is saved, so that it outlasts the files that it was found in."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.data import Data
from arc_core.cases.evidence import TYPES
from arc_core.graph import NOBODY, Graph

_SAVED = {"kind": str, "id": str} | {name: held for name, held in TYPES.items() if name != "node"}


class Numbering:
    """Numbers for the nodes of all periods: the position in the graph, or a negative one for the absent."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._absent: dict[tuple[str, str], int] = {}

    def __call__(self, identities: Sequence[tuple[str, str]]) -> np.ndarray:
        kinds = () if self.graph.kinds is None else self.graph.kinds.categories
        # A correction may have renamed the kinds since.
        found = self.graph.locate((kind if kind in kinds else "", name) for kind, name in identities)
        for place in np.flatnonzero(found == NOBODY).tolist():
            found[place] = self._absent.setdefault(identities[place], -1 - len(self._absent))
        return found


def saved_bases(case: Case) -> dict[int, dict[str, Any]]:
    """By period, what its saved evidence was made from."""
    with storage.transaction(case.database) as database, storage.parsing("evidence"):
        rows = database.execute("SELECT period, basis FROM evidence")
        return {int(period): dict(json.loads(basis)) for period, basis in rows}


def read_lines(case: Case, periods: range, numbering: Numbering) -> pd.DataFrame:
    """The lines that were `found` in these periods."""
    with storage.transaction(case.database) as database, storage.parsing("evidence"):
        wanted = "SELECT period, lines FROM evidence WHERE period >= ? AND period < ?"
        parts = [
            pd.DataFrame(json.loads(text))[list(_SAVED)].assign(found=period)
            for period, text in database.execute(wanted, [periods.start, periods.stop])
        ]
        lines = pd.concat(parts or [pd.DataFrame(columns=[*_SAVED, "found"])], ignore_index=True)
        lines = lines.astype(_SAVED | {"found": int})
        lines["node"] = numbering(list(zip(lines.pop("kind"), lines.pop("id"), strict=True)))
        return lines


def save_lines(case: Case, data: Data, basis: dict[str, Any], lines: pd.DataFrame, graph: Graph) -> None:
    """Unless other data is in force by now, whose period's evidence this must not replace."""
    identities = pd.DataFrame(graph.identities(lines["node"].to_numpy()), lines.index, ["kind", "id"])
    text = json.dumps(pd.concat([identities, lines], axis=1)[list(_SAVED)].to_dict("list"))
    with storage.transaction(case.database, write=True) as database:
        database.execute(
            "REPLACE INTO evidence SELECT ?, ?, ? WHERE (SELECT max(version) FROM versions) = ?",
            [data.period, json.dumps(basis), text, data.version],
        )
