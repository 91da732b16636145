"""From columns of ids to numbered nodes, at the speed of integers where the ids allow it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io.raw import as_text, is_text, matches


@dataclass(frozen=True, eq=False)
class Ids:
    """A column of ids: row i holds values[codes[i]]."""

    codes: np.ndarray
    values: pa.Array  # int64 where that loses nothing of the text, else text

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> Ids:
        with suppress(pa.ArrowInvalid):  # fractions, or too many digits
            if pa.types.is_floating(column.type) or (
                is_text(column) and _plain_integers(column[:100]) and _plain_integers(column)
            ):
                column = column.cast(pa.int64())
        codes, values = _encode(column)
        whole = pa.types.is_integer(values.type) and not values.null_count
        return cls(codes, values if whole else as_text(values).cast(pa.large_string()))

    @property
    def text(self) -> pa.Array:
        return self.values.cast(pa.large_string())

    def blank(self) -> np.ndarray:
        empty = pc.equal(self.values, "").to_numpy(zero_copy_only=False) if is_text(self.values) else None
        return np.zeros(len(self.codes), bool) if empty is None or not empty.any() else empty[self.codes]

    def take(self, rows: np.ndarray) -> Ids:
        """These rows, without the values that none of them holds."""
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        return Ids((np.cumsum(used, dtype=np.int32) - 1)[codes], self.values.filter(used))

    def prefixed(self, kind: str) -> Ids:
        return Ids(self.codes, pc.utf8_replace_slice(self.text, 0, 0, f"{kind}:"))


def _encode(column: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """The position of each row among the distinct values, and those values."""
    if pa.types.is_integer(column.type) and len(column) and not column.null_count:
        numbers = column.to_numpy()
        if numbers.min() >= 0 and numbers.max() < 4 * len(numbers):  # a look-up is faster than hashing
            used = np.zeros(numbers.max() + 1, bool)
            used[numbers] = True
            return (np.cumsum(used, dtype=np.int32) - 1)[numbers], pa.array(np.flatnonzero(used))
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary


def _plain_integers(column: pa.ChunkedArray) -> bool:
    """Digits only and no leading zero: 007 is not 7."""
    if not pc.all(pc.ascii_is_decimal(column)).as_py():
        return False
    return not pc.any(pc.greater(pc.binary_length(column.filter(pc.starts_with(column, "0"))), 1)).as_py()


def comparable(*columns: Ids) -> list[pa.Array]:
    return [
        column.text if any(is_text(other.values) for other in columns) else column.values
        for column in columns
    ]


def share_ids(one: Ids, other: Ids) -> bool:
    return bool(pc.any(pc.is_in(*comparable(one, other))).as_py())


def without_float_tails(columns: list[Ids]) -> list[Ids]:
    """pandas writes 7 as 7.0 in a column that has gaps. Beside a column of plain integers, 7.0 is 7."""
    tailed = [
        is_text(ids.values)
        and matches(ids.values[:9], r"^\d+\.0$").any()
        and matches(ids.values, r"^(\d+\.0)?$").all()
        for ids in columns
    ]
    if not any(tailed) or not any(matches(ids.text, r"^\d*$").all() for ids in columns):
        return columns
    return [
        Ids(ids.codes, pc.replace_substring(ids.values, ".0", "")) if tail else ids
        for ids, tail in zip(columns, tailed, strict=True)
    ]


def number_nodes(columns: list[Ids], in_order: int) -> tuple[pa.Array, list[np.ndarray]]:
    """All ids, and the position among them of each row of each column.

    The ids of the first `in_order` columns keep their order. The rest are sorted, so that the order of the
    edge rows cannot matter.
    """
    codes, values = _encode(pa.chunked_array(comparable(*columns)))
    parts = np.split(codes, np.cumsum([len(column.values) for column in columns[:-1]]))
    rows = [part[column.codes] for part, column in zip(parts[:in_order], columns, strict=False)]
    first = pd.unique(np.concatenate([codes[:0], *rows]))
    by_value = pc.sort_indices(values).to_numpy().astype(np.int32)
    order = np.concatenate([first, by_value[~np.isin(by_value, first)]])
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    rows = [position[part][column.codes] for part, column in zip(parts, columns, strict=True)]
    return values.take(order).cast(pa.large_string()), rows


def doubts_about(ids: pa.Array) -> list[str]:
    """Ids that are kept as written, but probably do not mean what they say."""
    if pc.all(pc.ascii_is_decimal(ids)).as_py():
        return []
    doubts = []
    if empty := ids.filter(matches(ids, r"^(NULL|null|NaN|nan|None|#?N/A|\\N|-|\?)$")).to_pylist():
        doubts.append(f"{empty[0]!r} was read as a node. If it stands for a missing id, empty those cells.")
    if rounded := ids.filter(matches(ids, r"^\d[.,]\d{1,14}[eE]\+[12]\d$"))[:1].to_pylist():
        doubts.append(
            f"Ids such as {rounded[0]!r} were rounded by a spreadsheet, so different nodes may have merged. "
            "Export them again as text."
        )
    if (torn := matches(ids, r"^[(\[]\w+$|^\w+[)\]:,;]$|\t|\n")).mean() > 0.3:
        doubts.append(f"Ids such as {ids[torn.argmax()].as_py()!r} look wrongly cut. Check the separator.")
    plain = ids if pc.all(pc.string_is_ascii(ids)).as_py() else pc.utf8_normalize(ids, "NFKC")
    plain = pc.replace_substring(pc.utf8_lower(plain), "  ", " ")
    if (
        not plain.equals(ids)
        and (counts := np.bincount(codes := _encode(pa.chunked_array([plain]))[0])).max() > 1
    ):
        one, other = ids.filter(codes == counts.argmax())[:2].to_pylist()
        doubts.append(f"{one!r} and {other!r} differ only in case or spacing, and were kept as two nodes.")
    return doubts
