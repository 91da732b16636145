"""Which tables there are: each file or sheet, laid out as stored, as asked, or as it seems."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Preview
from arc_core.graph.schema import Layout, Schema
from arc_core.io.infer.sheets import edge_sheets, named_sheet, node_sheet
from arc_core.io.sources import RawTable, Source, open_source
from arc_core.progress import Progress, Step, silent

_SHAPE = ("header", "separator", "skip_rows", "sheet")
_SPELLING = ("encoding", "decimal", "day_first", "year_first")


@dataclass(frozen=True, eq=False)
class Tables:
    """A table whose layout has `names` is as the Schema knows it; any other has yet to be worked out."""

    edges: list[RawTable]
    nodes: RawTable | None
    unread: list[RawTable]  # sheets
    previews: tuple[Preview, ...]
    node_preview: Preview | None


def gather(
    edges: Sequence[Any], nodes: Any, given: ReadOptions, schema: Schema | None, progress: Progress = silent
) -> Tables:
    """Reads the sources. Overrides of layout go to the files that `schema` lacks, or else to all."""
    sources = [open_source(source) for source in edges]
    node_source = None if nodes is None else open_source(nodes, "nodes")
    stored = schema.layouts if schema else {}
    known = {key.partition("/")[0] for key in stored}
    added = any(source and source.key not in known for source in (*sources, node_source))

    def read(source: Source, use: str) -> list[RawTable]:
        return sheets_of(source, use, ReadOptions() if added and source.key in known else given, stored)

    chosen, unread, previews = [], [], []
    for done, source in enumerate(sources):
        progress(Step("Reading the edges", 0.4 * done / len(sources)))
        sheets = read(source, "edges")
        own = chosen_sheets(sheets, given.sheet)
        chosen += own
        unread += [table for table in sheets if table.key not in {each.key for each in own}]
        previews.append(own[0].preview([table.sheet for table in sheets if table.sheet]))
        if not done and node_source is None and unread:
            node_source = open_source(edges[0], "nodes")
    if not any(map(len, chosen)):
        raise InputError(f"{chosen[0].name} has no edges. Choose a file with one row for each edge.")
    if len(chosen) > 1 and any(table.attributes is not None for table in chosen):
        raise InputError("A file with a matrix of node features cannot be joined with others. Open it alone.")
    sheets = read(node_source, "nodes") if node_source else []
    spare = [table for table in sheets if nodes is not None or table.sheet in {each.sheet for each in unread}]
    described = node_table(spare, chosen, given.node_sheet, required=nodes is not None)
    unread += [table for table in sheets if table is not described]
    preview = (
        None if described is None else described.preview([table.sheet for table in sheets if table.sheet])
    )
    return Tables([table for table in chosen if len(table)], described, unread, tuple(previews), preview)


def sheets_of(source: Source, use: Any, given: ReadOptions, stored: Mapping[str, Layout]) -> list[RawTable]:
    asked = {name: getattr(given, name if use == "edges" else f"node_{name}") for name in _SHAPE}
    asked |= {name: getattr(given, name) for name in _SPELLING} | {
        "matrix": given.matrix if use == "edges" else None
    }
    asked = {name: value for name, value in asked.items() if value is not None}
    listing = use == "nodes" or (given.source is not None and given.source != "row")

    def hint(key: str) -> Layout:
        layout = stored.get(key, Layout(use, matrix=False if listing else None))
        changes = {name: value for name, value in asked.items() if getattr(layout, name, value) != value}
        lapsed: dict[str, Any] = {"header": None, "skip_rows": None} if "separator" in changes else {}
        return replace(layout, **(lapsed | changes), foot_rows=None) if changes else layout

    def as_stored(table: RawTable) -> RawTable:
        layout = stored.get(table.key)
        if layout is None or hint(table.key) is not layout or "sheet" in asked:
            return table.laid_out(use=use)
        if asked.keys() & {"decimal", "day_first", "year_first"}:
            layout = replace(layout, notations={}, doubts=table.layout.doubts)
        nodes = table.nodes and replace(table.nodes, layout=stored.get(table.nodes.key, table.nodes.layout))
        return replace(table, layout=layout, nodes=nodes)

    return [as_stored(table) for table in source.tables(hint)]


def _settled(sheets: list[RawTable]) -> bool:
    return all(table.layout.names or table.layout.use == "none" for table in sheets)


def chosen_sheets(sheets: list[RawTable], asked: str | None) -> list[RawTable]:
    if sheets[0].sheet is None:
        return sheets
    if asked is not None:
        return [named_sheet(sheets, asked)]
    return (_settled(sheets) and [table for table in sheets if table.layout.use == "edges"]) or edge_sheets(
        sheets
    )


def node_table(
    sheets: list[RawTable], edges: list[RawTable], asked: str | None, required: bool
) -> RawTable | None:
    if sheets and sheets[0].sheet is not None and asked is not None:
        found: RawTable | None = named_sheet(sheets, asked)
    elif _settled(sheets):
        found = next((table for table in sheets if table.layout.use == "nodes"), None)
    else:
        found = node_sheet(sheets, edges) if edges and (sheets[1:] or not required) else None
    if found is None and required:
        found = max(sheets, key=lambda table: (len(table.names) > 1, len(table)))
    if found is not None and not len(found):
        raise InputError(
            f"{found.name} has no rows. Choose a table with one row for each node, or go without one."
        )
    return found
