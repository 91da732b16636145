"""Whether links have a direction."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.graph.schema import Choice, Schema
from arc_core.graph.sql import query
from arc_core.graph.table import Role
from arc_core.io.cells.text import as_text
from arc_core.io.infer.sample import Sample
from arc_core.io.sources import RawTable


def stated_direction(sample: Sample) -> Choice | None:
    """What the formats say, or a column of Gephi's."""
    stated = {table.directed for table in sample.tables}
    if len(stated) > 1 or None in stated:
        constants = [column.values for column in [*sample.columns.values()][:30] if len(column.values) == 1]
        stated = {
            value.lower() == "directed"
            for (value,) in constants
            if value.lower() in ("directed", "undirected")
        }
    return (
        Choice("directed", "yes" if stated.pop() else "no", "The file says so.") if len(stated) == 1 else None
    )


def is_mirrored(table: RawTable, schema: Schema) -> bool:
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
