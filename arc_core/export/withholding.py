"""What a part of a case must not give away of the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.explain.grounds import Reason
from arc_core.graph import Role
from arc_core.investigate.names import display_names

if TYPE_CHECKING:
    from arc_core.detectors.result import Result
    from arc_core.explain.patterns import Pattern

WITHHELD = "(withheld)"
_WORD = re.compile(r"\w+")
_COMMONPLACE = re.compile(r"\W*|.{1,2}|\d{1,4}")  # in free text, these are more often words, days and sums


class Withholding:
    """The suspects outside a scope, and the rows of other findings."""

    def __init__(self, result: Result, nodes: np.ndarray, rows: np.ndarray) -> None:
        self._result, self._rows = result, rows
        self.nodes = nodes  # by position, with a spare last place, so that NOBODY reads as False
        self._positions = np.flatnonzero(nodes)

    def __bool__(self) -> bool:
        return bool(len(self._positions) or len(self._rows))

    def touches(self, pattern: Pattern) -> bool:
        """Whether the pattern's sentence would count or name what is withheld."""
        return bool(self.nodes[pattern.positions].any() or np.isin(pattern.row_numbers, self._rows).any())

    def reasons(self, position: int, reasons: list[Reason]) -> list[Reason]:
        """Those of a node's reasons that neither name nor count what is withheld."""
        if not self:
            return reasons
        result, graph = self._result, self._result.graph
        told = any(reason.view == "episodes" for reason in reasons)
        patterns = result.rows.patterns_of(position)[:2] if told else []
        barred = {
            reason.text
            for pattern, part in patterns
            if self.touches(pattern)
            for reason in pattern.reasons(position, part)
        }
        beside = self.nodes[graph.neighbours(position)].any()
        return [
            reason
            for reason in reasons
            if reason.text not in barred
            and not (beside and reason.view == "verdicts")
            and not self.nodes[graph.ids.get_indexer(reason.nodes)].any()
        ]

    def row_reasons(self, row: int, reasons: list[Reason]) -> list[Reason]:
        """As `reasons`, for the row with this number. One with a withheld party has none."""
        if not self:
            return reasons
        if self._guarded(np.array([row]))[0]:
            return []
        rows = self._result.rows
        if any(reason.view == "episodes" for reason in reasons):
            scheme = rows.events.schemes.scheme_of(rows.events.timeline.events[row])
            if self.touches(rows.pattern(scheme)):
                return [reason for reason in reasons if reason.view != "episodes"]
        return reasons

    def cells(self, rows: np.ndarray, cells: pd.DataFrame) -> pd.DataFrame:
        """The `cells` of these `rows`. One with a withheld party keeps its other parties, sums and times."""
        if not len(self._positions):
            return cells
        graph, guarded = self._result.graph, self._guarded(rows)
        harmless = {graph.currency_column, graph.row_id_column, *graph.rows.columns(Role.NUMBER, Role.DATE)}
        for name in cells.columns.difference(list(harmless - {None})):
            kept = self.redacted(cells[name].mask(guarded))
            if name in graph.parties:
                nodes = graph.parties[name][rows]
                ids = pd.Series(graph.bare_ids.take(nodes, allow_fill=True, fill_value=np.nan), cells.index)
                kept = kept.mask(guarded | (cells[name] == ids), ids).mask(self.nodes[nodes], WITHHELD)
            cells[name] = kept
        return cells

    def redacted(self, texts: pd.Series) -> pd.Series:
        """Free text without the ids and names of the withheld nodes."""
        if not len(self._positions) or not pd.api.types.is_string_dtype(texts.dropna()):
            return texts
        distinct = texts.dropna().unique()
        if not (mentioned := self._mentioned(distinct)):
            return texts
        names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, mentioned))})(?!\w)", re.IGNORECASE)
        return texts.astype("str").map({text: names.sub(WITHHELD, text) for text in distinct}).astype("str")

    def _guarded(self, rows: np.ndarray) -> np.ndarray:
        return np.any([self.nodes[nodes[rows]] for nodes in self._result.graph.parties.values()], axis=0)

    def _mentioned(self, texts: Iterable[str]) -> list[str]:
        """The names that may be in these texts, the longest first."""
        words = set(_WORD.findall(" ".join(texts).lower()))
        found = (name for name, own in self._names.items() if own <= words)
        return sorted(found, key=len, reverse=True)

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        graph = self._result.graph
        names = [*graph.bare_ids[self._positions], *display_names(graph, self._positions)]
        return {name: set(_WORD.findall(name.lower())) for name in names if not _COMMONPLACE.fullmatch(name)}
