"""Columns of Arrow text."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING = (
    r"(?i)^(|na|n/a|n\.a\.|nan|nat|null|none|nil|missing|unknown|<na>|\\N|[-–—.?]|--"
    r"|#(n/a|nv|value!|div/0!|ref!))$"
)


def listed(values: Sequence[object], most: int = 5) -> str:
    more = f" and {len(values) - most} more" if len(values) > most else ""
    return ", ".join(map(repr, values[:most])) + more


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed text, blank where missing."""
    text = column if is_text(column) else column.cast(pa.string())
    trimmed = pc.utf8_trim_whitespace(text)
    return (text if trimmed.equals(text) else trimmed).fill_null("")  # no second copy of a long column


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def encoded(column: pa.ChunkedArray) -> pa.DictionaryArray:
    """Each distinct cell once. Digits become integers where that loses nothing of the text, for speed."""
    if pa.types.is_dictionary(column.type):
        return column.chunk(0)
    with suppress(pa.ArrowInvalid):  # fractions, or too many digits
        if pa.types.is_floating(column.type) or (is_text(column) and _plain(column[:100]) and _plain(column)):
            column = column.cast(pa.int64())
    if pa.types.is_integer(column.type) and len(column) and not column.null_count:
        numbers = column.to_numpy()
        if numbers.min() >= 0 and numbers.max() < 4 * len(numbers):  # a look-up is faster than hashing
            used = np.zeros(numbers.max() + 1, bool)
            used[numbers] = True
            codes = (np.cumsum(used, dtype=np.int32) - 1)[numbers]
            return pa.DictionaryArray.from_arrays(codes, np.flatnonzero(used), safe=False)
    return pc.dictionary_encode(column, null_encoding="encode").combine_chunks()


def _plain(column: pa.ChunkedArray) -> bool:
    """Digits only and no leading zero: 007 is not 7."""
    if not pc.all(pc.ascii_is_decimal(column)).as_py():
        return False
    return not pc.any(pc.greater(pc.binary_length(column.filter(pc.starts_with(column, "0"))), 1)).as_py()
