"""From columns of ids to numbered nodes, at the speed of integers where the ids allow it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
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
        encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
        values = encoded.dictionary
        whole = pa.types.is_integer(values.type) and not values.null_count
        return cls(encoded.indices.to_numpy(), values if whole else as_text(values).cast(pa.large_string()))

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
    encoded = pc.dictionary_encode(pa.concat_arrays(comparable(*columns)))
    parts = np.split(encoded.indices.to_numpy(), np.cumsum([len(column.values) for column in columns[:-1]]))
    kept = max((int(part.max()) + 1 for part in parts[:in_order] if len(part)), default=0)
    order = np.concatenate(
        [np.arange(kept), kept + pc.sort_indices(encoded.dictionary[kept:]).to_numpy().astype(np.int64)]
    )
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    rows = [position[part][column.codes] for part, column in zip(parts, columns, strict=True)]
    return encoded.dictionary.take(order).cast(pa.large_string()), rows


def doubts_about(ids: pa.Array) -> list[str]:
    """Ids that are kept as written, but probably do not mean what they say."""
    if pc.all(pc.ascii_is_decimal(ids)).as_py():
        return []
    doubts = []
    if len(
        empty := ids.filter(
            pc.is_in(
                ids,
                pa.array(["NULL", "null", "NaN", "nan", "None", "N/A", "#N/A", r"\N", "-", "?"], ids.type),
            )
        )
    ):
        doubts.append(
            f"{empty[0].as_py()!r} was read as a node. If it stands for a missing id, empty those cells."
        )
    if len(rounded := ids.filter(matches(ids, r"^\d[.,]\d+[eE]\+(1\d|2\d)$"))):
        doubts.append(
            f"Ids such as {rounded[0].as_py()!r} were rounded by a spreadsheet, so different nodes may have "
            "merged. Export them again as text."
        )
    lower = pc.ascii_lower(ids)
    if (
        len(twins := ids.filter(pc.not_equal(ids, lower)))
        and len(twins) < len(ids)
        and len(twins := twins.filter(pc.is_in(pc.ascii_lower(twins), ids)))
    ):
        doubts.append(
            f"{twins[0].as_py()!r} and {twins[0].as_py().lower()!r} differ only in case and were kept as "
            "two nodes."
        )
    return doubts
