"""Completes each table's layout, once the Schema says what its columns are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Column, Kind, Layout, Notation, Schema
from arc_core.graph.table import Role
from arc_core.io.infer.notations import Answer, Speller, proofs
from arc_core.io.infer.sample import Sample

Part = tuple[Sample, Mapping[str, Column], Mapping[str, Kind]]  # tables, their columns, their columns of ids


def find_layouts(
    parts: Sequence[Part], schema: Schema, given: ReadOptions, prior: Schema | None
) -> dict[str, Layout]:
    """A notation that a layout has is kept, if it suits the column's type."""
    alone = {
        table.key: Sample([table]) if sample.tables[1:] else sample
        for sample, *_ in parts
        for table in sample.tables
    }
    stored = prior.layouts if prior else {}

    earlier = {notation for layout in stored.values() for notation in layout.notations.values()}
    elsewhere = cache(lambda: earlier.union(*map(proofs, alone.values())))
    layouts = {}
    for sample, columns, ids in parts:
        for table in sample.tables:
            speller, layout = Speller(alone[table.key], given, earlier, elsewhere), table.layout
            answers: dict[str, Answer] = {}
            for name in table.names:
                held, known = columns[name].held_as if name in columns else None, layout.notations.get(name)
                if name in ids and prior and stored.get(table.key) == layout and prior.kinds == schema.kinds:
                    answers[name] = known, None
                elif name in ids:
                    others = [
                        each.columns[column]
                        for each, _, named in parts
                        for column in named
                        if column in each.names
                    ]
                    answers[name] = speller.id_notation(name, ids[name], others)
                elif held in (Role.NUMBER, Role.DATE):
                    clock = name == schema.time_parts.get("clock")
                    suits = (
                        known is not None
                        and known.reads == held
                        and (clock or known != Notation.CLOCK_DIGITS)
                    )
                    answers[name] = (known, None) if suits else speller.notation(name, held, clock)
            layouts[table.key] = replace(
                table.doubting(*(doubt for _, doubt in answers.values() if doubt)).layout,
                notations={name: notation for name, (notation, _) in answers.items() if notation},
            )
    return layouts
