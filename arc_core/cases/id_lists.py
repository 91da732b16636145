"""Lists of ids as people have them: with or without a header, among other columns, and mostly absent."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph
from arc_core.graph.matching import Matching, cleaned
from arc_core.graph.options import ReadOptions
from arc_core.io import read_ids
from arc_core.io.cells.text import as_text
from arc_core.io.infer.files import sheets_of
from arc_core.io.infer.node_table import kind_by_name
from arc_core.io.sources import open_source
from arc_core.io.sources.files import open_file
from arc_core.io.sources.table import unique_names
from arc_core.io.words import vocabulary
from arc_core.io.words.names import is_id, is_row_number, says, words

MOST_ENTRIES = 1_000_000
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")
_NOT_A_NAME = r"[\d@]"
_ABOUT_OTHERS = vocabulary.RELATIVES | {"by", "victim", "reporter", "analyst", "author"}


class _Column(NamedTuple):
    name: str
    kind: str
    nodes: np.ndarray  # for each entry, its position or NOBODY


@dataclass(frozen=True, eq=False)
class IdList:
    """The entries of a list, and which nodes of a graph they name."""

    cells: pd.DataFrame  # text; one row for each entry
    graph: Graph

    @staticmethod
    def of(ids: Iterable[str], graph: Graph) -> IdList:
        return IdList(pd.DataFrame({"id": list(ids)}, dtype=str), graph)

    @cached_property
    def columns(self) -> list[_Column]:
        """For each kind of node, the column that lists it. The first says what an absent entry is called."""
        graph, names = self.graph, [name for name in self.cells if not is_row_number(name)] or [*self.cells]
        kinds = [""] if graph.kinds is None else list(graph.kinds.categories)
        leading = max(names, key=lambda name: (self._called_id(name), self._coded(name)))
        found = []
        for kind in kinds:
            # A score or a count is easily mistaken for a numbered node, so such a column needs a name.
            fitting = [
                _Column(name, kind, self._found(name, kind))
                for name in names
                if name == leading or kind_by_name(name, kinds) == kind or self._may_hold_ids(name)
                if not graph.prefixed or kind_by_name(name, kinds) in (None, kind)
            ]
            found += sorted(fitting, key=self._fitness, reverse=True)[:1]
        found.sort(key=self._fitness, reverse=True)
        # Where kinds share ids, a column is about one of them.
        found = (
            list({each.name: each for each in found[::-1]}.values())[::-1] if self._shared(found) else found
        )
        return [each for each in found if (each.nodes != NOBODY).any()] or [
            _Column(leading, kind_by_name(leading, kinds) or "", np.full(len(self.cells), NOBODY))
        ]

    @cached_property
    def entries(self) -> pd.Series:
        """By position of each listed node, the number of its first entry."""
        nodes = np.concatenate([column.nodes for column in self.columns])
        entries = pd.Series(np.tile(np.arange(len(self.cells)), len(self.columns)), nodes)
        return entries[(nodes != NOBODY) & ~entries.index.duplicated()]

    @cached_property
    def absent(self) -> list[str]:
        """The ids of the entries that name no node. Later data may bring them."""
        first, missed = self.columns[0], np.all([column.nodes == NOBODY for column in self.columns], axis=0)
        ids = self.cells.loc[missed, first.name]
        ids = ids[ids != ""]
        if self.graph.prefixed and first.kind:
            ids = ids.where(ids.str.contains(":", regex=False), f"{first.kind}:" + ids)
        return ids.unique().tolist()

    @property
    def ids(self) -> list[str]:
        """As `Case.record` takes them: the listed nodes, then the `absent` ids."""
        return [*self.graph.ids[self.entries.index], *self.absent]

    def __str__(self) -> str:
        matched, absent = len(self.entries), len(self.absent)
        names = " and ".join(dict.fromkeys(column.name for column in self.columns))
        text = f"{matched:,} of {matched + absent:,} ids{f' (column {names})' * (self.cells.shape[1] > 1)} "
        text += f"{'is' if matched == 1 else 'are'} in this data."
        return (
            text
            + f" The other {'one is' if absent == 1 else f'{absent:,} are'} kept for later data."
            * bool(absent)
        )

    def _called_id(self, name: str) -> int:
        if says(name, _ABOUT_OTHERS):
            return -1
        own = name in self.graph.parties or says(name, vocabulary.ENTITIES, vocabulary.SHARED)
        return 2 * own + (is_id(name) and not says(name, {"name"}, vocabulary.RECORDS, vocabulary.AFTERMATH))

    def _coded(self, name: str) -> bool:
        """Whether the cells mix letters and digits, as names, dates and counts do not."""
        return self.cells[name].str.contains(r"[A-Za-z]\S?\d\d|@").mean() > 0.5

    def _may_hold_ids(self, name: str) -> bool:
        plain = self.cells[name].str.fullmatch(r"-?\d{0,6}([.,]\d+)?")
        return self._called_id(name) > 1 or (self._called_id(name) >= 0 and not plain.all())

    def _fitness(self, column: _Column) -> tuple[bool, int, int]:
        count = len(pd.unique(column.nodes[column.nodes != NOBODY]))
        return count > 0, self._called_id(column.name), count

    def _shared(self, columns: list[_Column]) -> bool:
        """Whether some entry's one cell would name several nodes."""
        named = pd.DataFrame([each.nodes != NOBODY for each in columns], [each.name for each in columns])
        return self.graph.prefixed and bool((named.groupby(level=0).sum() > 1).any(axis=None))

    def _found(self, name: str, kind: str) -> np.ndarray:
        """By the spellings that the graph accepts; failing that, whatever the case and the spaces."""
        codes, ids = pd.factorize(self.cells[name].str.removeprefix(f"{kind}:" if kind else ""))
        found = self.graph.locate(zip([kind] * len(ids), ids.tolist(), strict=True))
        if len(missed := np.flatnonzero(found == NOBODY)):
            found[missed] = self._loose_ids[kind].reindex(_loosely(ids[missed]), fill_value=NOBODY)
        return np.where(ids == "", NOBODY, found)[codes]

    @cached_property
    def _loose_ids(self) -> dict[str, pd.Series]:
        """For each kind, the positions of the nodes that their loose spelling tells apart."""
        graph = self.graph
        nodes = pd.Series(np.arange(graph.num_nodes), _loosely(graph.bare_ids))
        kinds = (
            {"": nodes}
            if graph.kinds is None
            else {kind: nodes[graph.kinds == kind] for kind in graph.kinds.categories}
        )
        return {kind: own[~own.index.duplicated(keep=False)] for kind, own in kinds.items()}


def read_list(source: Any, graph: Graph) -> IdList:
    """A table in any format that a node table may have, or one id a line, from a path or a file object."""
    file, readings = open_file(source), []
    if not (binary := file.read(4).startswith(_BINARY)):
        readings.append(_headed(pd.DataFrame({0: read_ids(source)}, dtype=str), False, graph))
    if binary or readings[0].cells.iloc[:, 0].str.contains(r"[,;|\t]|^[\[{]").mean() > 0.5:
        try:
            table = max(sheets_of(open_source(source, "nodes"), "nodes", ReadOptions(), {}), key=len)
        except InputError:
            if binary or not len(readings[0].entries):
                raise
        else:
            cells = pa.table([as_text(column) for column in table.cells.columns], table.names).to_pandas()
            head = pd.DataFrame([table.names] * table.named, columns=table.names, dtype=str)
            readings.insert(0, _headed(pd.concat([head, cells]), table.named, graph))
    if max(len(each.cells) for each in readings) > MOST_ENTRIES:
        raise InputError(f"{file.name} has more than {MOST_ENTRIES:,} entries. Split it.")
    return max(readings, key=lambda each: len(each.entries))


def _headed(rows: pd.DataFrame, named: bool, graph: Graph) -> IdList:
    """The first row is a header if it names no node, and its cells read like names."""
    rows = rows.astype(str).fillna("").apply(lambda column: column.str.strip()).astype(str)
    names = [f"column {number + 1}" for number in range(rows.shape[1])]
    if len(rows) and (graph.find((first := rows.iloc[0]).tolist()) == NOBODY).all():
        worded = ~first.str.contains(_NOT_A_NAME) & (first != "")
        coded = np.array(
            [column.str.contains(_NOT_A_NAME).iloc[1:].mean() > 0.8 for _, column in rows.items()]
        )
        known = first.map(lambda name: vocabulary.KNOWN.issuperset(words(name)) or name in graph.parties)
        like_the_rest = first.str.contains(r"\d\d|@") & (coded | (len(rows) == 1))
        if not like_the_rest.any() and ((worded & (coded | known)).any() or (named and worded.all())):
            names, rows = unique_names(first.tolist()), rows.iloc[1:]
    return IdList(rows.set_axis(names, axis=1).reset_index(drop=True), graph)


def _loosely(ids: pd.Index | pd.Series) -> pd.Index:
    plain = cleaned(
        pa.chunked_array([pa.array(ids.tolist(), pa.large_string())]).combine_chunks(), Matching.PLAIN
    )
    return pd.Index(plain.to_pandas()).str.lower().str.replace(" ", "")
