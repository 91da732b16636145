"""What the Schema calls each table's columns, and whether the table belongs with the others at all."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Schema
from arc_core.io.cells.text import listed
from arc_core.io.infer.sample import Sample
from arc_core.io.sources import RawTable
from arc_core.io.words.names import words


def aligned(tables: list[RawTable], prior: Schema | None, given: ReadOptions) -> list[RawTable]:
    """Under the names that `prior` has for such tables, or else those of the first with the usual header."""
    sort = tables[0].layout.use, tables[0].key.startswith("own/")
    stored = prior.layouts.items() if prior else ()
    earlier = [layout for key, layout in stored if (layout.use, key.startswith("own/")) == sort]
    headers = {table: frozenset(map(words, table.names)) for table in tables}
    counts = Counter(headers.values())
    first = max(tables, key=lambda table: (bool(table.layout.names), table.named, counts[headers[table]]))
    usual = earlier[0] if earlier else replace(first.layout, names=tuple(first.names))
    known = [name for layout in (usual, *earlier) for name in layout.names]
    spelled = {words(name): name for name in reversed(known)}

    def renamed(table: RawTable) -> RawTable:
        names = [name if name in known else spelled.get(words(name), name) for name in table.names]
        by_place = not (table.named and usual.header is not False) and len(names) == len(usual.names)
        names = list(usual.names) if by_place else names if len({*names}) == len(names) else table.names
        if by_place:
            stray = table is not first and len(table) >= 5 and not same_cells(table, first)
        else:
            stray = not earlier and 2 * len({*names} & {*usual.names}) < min(len(names), len(usual.names), 4)
        if stray and not given.exact_ids:
            raise InputError(f"{table.name} holds other things than {first.name} does. Leave it out.")
        if differing := sorted({*usual.names} ^ {*names}):
            doubt = f"{table.name} differs from the other files in the columns {listed(differing)}."
            table = table.doubting(f"{doubt} These count as missing where absent.")
        return table.renamed(names)

    return [table.renamed(table.layout.names) if table.layout.names else renamed(table) for table in tables]


def same_cells(one: RawTable, other: RawTable) -> bool:
    """Whether, column by column, two tables hold the same sort of cells."""
    if len(one.names) != len(other.names):
        return False
    alike = 0
    for a, b in zip(*(Sample([table]).columns.values() for table in (one, other)), strict=True):
        numbers = [len(column.numbers) > len(column.cells) / 2 for column in (a, b)]
        short, long = sorted(sum(map(len, column.values)) / max(len(column.values), 1) for column in (a, b))
        alike += (
            all(numbers)
            or not short
            or not a.values.isdisjoint(b.values)
            or (not any(numbers) and a.shape == b.shape and long < 2 * short)
        )
    return alike > len(one.names) / 2
