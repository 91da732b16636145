"""Whether links have a direction."""

from __future__ import annotations

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Choice, Schema
from arc_core.graph.sql import query
from arc_core.graph.table import Role
from arc_core.io.cells.text import as_text
from arc_core.io.infer.sample import Sample
from arc_core.io.sources import RawTable


def with_directed(
    schema: Schema, sample: Sample, given: ReadOptions, prior: Schema | None
) -> tuple[Schema, Sample]:
    """Unless links are known to have a direction, each new file is checked for listing them both ways."""
    directed = next((said for said in (given.directed, prior and prior.directed) if said is not None), None)
    reason, confidence = "It was given.", 1.0
    if directed is None:
        directed, reason = _stated(sample), "The file says so."
    if not directed:
        checked = (
            prior.layouts if prior and not prior.directed and prior.relations == schema.relations else {}
        )
        mirrored = [
            t.layout.mirrored or (t.key not in checked and _is_mirrored(t, schema)) for t in sample.tables
        ]
        if any(mirrored):
            sample = Sample(
                [t.laid_out(mirrored=own) for t, own in zip(sample.tables, mirrored, strict=True)]
            )
        if directed is None:
            directed, confidence = not all(mirrored), 0.8
            reason = f"{'Not every' if directed else 'Every'} pair is listed both ways with equal values."
    choices = (
        []
        if prior and given.directed is None
        else [Choice("directed", "yes" if directed else "no", reason, confidence)]
    )
    return replace(schema, directed=bool(directed)).deciding(*choices), sample


def _stated(sample: Sample) -> bool | None:
    """What the formats say, or a column of Gephi's."""
    stated = {table.directed for table in sample.tables}
    if len(stated) > 1 or None in stated:
        constants = [column.values for column in [*sample.columns.values()][:30] if len(column.values) == 1]
        stated = {
            value.lower() == "directed"
            for (value,) in constants
            if value.lower() in ("directed", "undirected")
        }
    return stated.pop() if len(stated) == 1 else None


def _is_mirrored(table: RawTable, schema: Schema) -> bool:
    """Whether every row has a twin that runs the other way with the same values."""
    if schema.two_kinds or schema.direction or len(schema.relations) > 1:
        return False
    source, target = (table.cells[end] for end in schema.relations[0])
    if source.type != target.type:
        source, target = (as_text(end).cast(pa.large_string()) for end in (source, target))
    if (
        not 0
        < pc.sum(pc.less(source, target), min_count=0).as_py()
        == pc.sum(pc.greater(source, target), min_count=0).as_py()
    ):
        return False
    values = [
        table.cells[name]
        for name in table.names
        if name in schema.columns and schema.columns[name].role != Role.IDENTIFIER
    ]
    rows = pa.table([source, target, *values], [f"c{i}" for i in range(len(values) + 2)])
    rest = "".join(f", {name}" for name in rows.column_names[2:])
    return query(f"select sum(hash(c0, c1{rest})) = sum(hash(c1, c0{rest})) from edges", edges=rows)[0][
        0
    ].as_py()
