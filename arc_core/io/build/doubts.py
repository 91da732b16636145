"""Ids that were read as the Schema says, but probably do not mean what they seem to."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io.cells.text import listed, matches


def doubts_about(ids: pa.Array) -> list[str]:
    """`ids` are the nodes of one kind."""
    doubts, some = [], ids[:: max(1, len(ids) // 5000)]
    long = some.filter(matches(some, r"^\d{12,}$"))
    digits = pc.all(pc.ascii_is_decimal(ids)).as_py() is not False
    rounded = some[:0] if digits else ids.filter(matches(ids, r"^\d([.,]\d{1,14})?[eE]\+[12]\d$"))
    if len(long) >= 3 and (
        matches(long, r"0{6}$").mean() > 0.3 or (len(long) >= 8 and matches(long, r"^\d{15,}0$").all())
    ):
        rounded = long.filter(matches(long, "0$"))
    if len(rounded):
        doubts.append(
            f"Ids such as {rounded[0].as_py()!r} were rounded by a spreadsheet, so different nodes may have "
            "merged. Export them again as text."
        )
    if digits:
        return doubts
    if (torn := matches(some, r"^[(\[]\w+$|^\w+[)\]:,;]$|\t|\n")).mean() > 0.3:
        doubts.append(f"Ids such as {some[torn.argmax()].as_py()!r} look wrongly cut. Check the separator.")
    plain = ids if pc.all(pc.string_is_ascii(ids)).as_py() else pc.utf8_normalize(ids, "NFKC")
    plain = pc.replace_substring(pc.utf8_lower(plain), "  ", " ")
    if (
        not plain.equals(ids)
        and (counts := np.bincount(codes := plain.dictionary_encode().indices.to_numpy())).max() > 1
    ):
        one, other = ids.filter(codes == counts.argmax())[:2].to_pylist()
        doubts.append(f"{one!r} and {other!r} differ only in case or spacing, and were kept as two nodes.")
    return doubts


def poor_overlap(ids: pd.Index, linked: np.ndarray, has_row: np.ndarray, name: str) -> list[str]:
    both = (has_row & linked).sum()
    if both >= 0.5 * min(has_row.sum(), linked.sum()):
        return []
    return [
        f"The ids of the two files barely overlap: {both:,} of the {linked.sum():,} nodes with edges have a "
        f"row in {name}. The edges name {listed([*ids[linked & ~has_row][:3]])}, the table "
        f"{listed([*ids[has_row & ~linked][:3]])}. Check the id column, and that the files belong together."
    ]
