"""From columns of ids to numbered nodes, at the speed of integers where the ids allow it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.graph.matching import Matching, are_placeholders, cleaned, match_keys, rewritten
from arc_core.graph.schema import Kind, Notation
from arc_core.graph.table import NOBODY
from arc_core.io.build.columns import column_of
from arc_core.io.cells.text import as_text, encoded, is_text, matches
from arc_core.io.sources import RawTable


@dataclass(frozen=True, eq=False)
class Ids:
    """A column of one file: row i holds values[codes[i]], or NOBODY."""

    codes: np.ndarray
    values: pa.Array  # int64 where that loses nothing of the text, else text
    placeholders: tuple[str, ...] = ()  # that were met

    @classmethod
    def of(cls, table: RawTable, name: str) -> Ids:
        cells = encoded(column_of(table, name))
        whole = pa.types.is_integer(cells.dictionary.type) and not cells.dictionary.null_count
        return cls(
            cells.indices.to_numpy(),
            cells.dictionary if whole else as_text(cells.dictionary).cast(pa.large_string()),
        )

    @property
    def text(self) -> pa.Array:
        return self.values.cast(pa.large_string())

    def spelt_as(self, kind: Kind, notation: Notation | None) -> Ids:
        """Cleaned, and with NOBODY for blanks and placeholders."""
        if not is_text(self.values) and not kind.blanks and notation != Notation.REPADDED:
            return self
        text = cleaned(self.text, kind.matching)
        if notation == Notation.FLOAT_IDS:
            text = rewritten(text, [(r"\.0$", "")])
        stand_in = are_placeholders(text, kind.matching) | pc.is_in(
            text, pa.array(kind.blanks, text.type)
        ).to_numpy(zero_copy_only=False)
        if notation == Notation.REPADDED:
            text = pc.if_else(
                pc.ascii_is_decimal(text), pc.utf8_lpad(pc.utf8_ltrim(text, "0"), kind.width, "0"), text
            )
        blank = stand_in | pc.equal(text, "").to_numpy(zero_copy_only=False)
        kept = Ids(self.codes, text, tuple(text.filter(stand_in)[:20].to_pylist())).only(~blank)
        return (
            kept
            if is_text(self.values) or notation == Notation.REPADDED
            else replace(kept, values=self.values.filter(~blank))
        )

    def only(self, kept: np.ndarray) -> Ids:
        if kept.all():
            return self
        places = np.append(np.where(kept, np.cumsum(kept) - 1, NOBODY), NOBODY).astype(np.int32)
        return replace(self, codes=places[self.codes], values=self.values.filter(kept))

    def take(self, rows: np.ndarray) -> Ids:
        """These rows, without the values that none of them holds."""
        used = np.zeros(len(self.values) + 1, bool)
        used[codes := self.codes[rows]] = True
        return replace(self, codes=codes).only(used[:-1])

    def within(self, outer: Ids) -> Ids:
        """As 220/80003460A, for that account at bank 220."""
        named = self.codes != NOBODY
        codes, width = np.full(len(named), NOBODY, np.int32), len(outer.values)
        codes[named], pairs = pd.factorize(self.codes[named].astype(np.int64) * width + outer.codes[named])
        prefixes = rewritten(cleaned(outer.text, Matching.PLAIN), [("(.)$", r"\1/")])
        joined = pc.binary_join_element_wise(
            prefixes.take(pairs % width), self.text.take(pairs // width), pa.scalar("", pa.large_string())
        )
        return replace(self, codes=codes, values=joined)

    def split(self, separator: str, exact: bool) -> tuple[Ids, np.ndarray | None]:
        """A row for each member of a list, and the row that each comes from; None if no cell is a list."""
        between = r"(@[^;,|\s]*)[;,|\s][;,|\s]*" if separator == "@" else f"()[{separator}]"
        if not matches(self.text, rf"^\[.*\]$|{between}").any():
            return self, None
        rewrites = [(r"^\[(.*)\]$", r"\1"), (between, "\\1\n"), (r"(?m)^[ '\"]+|[ '\"]+$", ""), (r"\n+$", "")]
        if exact:  # cut after each address, and no more
            rewrites = [(r"(@[^;,]*)[;,][;,\s]*", "\\1\n"), rewrites[-1]]
        lists = pc.split_pattern(rewritten(self.text, rewrites), "\n")
        members = pa.LargeListArray.from_arrays(
            lists.offsets, np.arange(len(lists.values), dtype=np.int32)
        ).take(self.codes)
        return Ids(members.flatten().to_numpy(), lists.values), pc.list_parent_indices(members).to_numpy()


def number_nodes(
    columns: Sequence[Ids], files: Sequence[int], matching: Matching, in_order: int
) -> tuple[pa.Array, list[np.ndarray]]:
    """The nodes of one kind, and the position among them of each row of each column.

    Those of the first `in_order` columns keep their order. The rest are sorted, so that the order of the rows
    cannot matter. Of several spellings, one from the first of the `files` is shown, so that adding files
    renames no node.
    """
    plain = matching in (Matching.EXACT, Matching.PLAIN)
    textual = not plain or any(is_text(column.values) for column in columns)
    spellings = pa.concat_arrays([column.text if textual else column.values for column in columns])
    distinct = (
        pc.dictionary_encode(match_keys(spellings, matching))
        if textual
        else encoded(pa.chunked_array([spellings]))
    )
    codes, values = distinct.indices.to_numpy(), distinct.dictionary
    sizes = [len(column.values) for column in columns]
    if not plain:
        ranked = pc.sort_indices(
            pa.table({"file": np.repeat(files, sizes), "id": spellings}),
            [("file", "ascending"), ("id", "descending")],
        ).to_numpy()
        values = spellings.take(ranked[np.unique(codes[ranked], return_index=True)[1]])
    parts = np.split(codes, np.cumsum(sizes[:-1]))
    listed = [
        part[column.codes[column.codes != NOBODY]]
        for part, column in zip(parts[:in_order], columns, strict=False)
    ]
    first = pd.unique(np.concatenate([codes[:0], *listed]))
    by_value = pc.sort_indices(values).to_numpy().astype(np.int32)
    order = np.concatenate([first, by_value[~np.isin(by_value, first)]])
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    rows = [
        np.append(position[part], np.int32(NOBODY))[column.codes]
        for part, column in zip(parts, columns, strict=True)
    ]
    return values.take(order).cast(pa.large_string()), rows
