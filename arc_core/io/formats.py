"""Tells the formats apart, by their first bytes where these say, and hands each to its reader."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.io import matrices, networks
from arc_core.io.csv_rows import COMMENT
from arc_core.io.delimited import head_lines, read_delimited
from arc_core.io.files import File, as_utf8, open_file, text_of
from arc_core.io.options import ReadOptions
from arc_core.io.raw import Contents, RawTable
from arc_core.io.sheets import NODE_SHEET, read_frame, read_parquet, read_sheet

UNREAD = {
    "JSON": r'\s*(\{\s*"[^"]*"\s*:|\[\s*[{\["])',
    "Graphviz": r"\s*(strict\s+)?(di)?graph\b[^\n,;]*\s*\{",
    "GDF": r"nodedef>",
    "UCINET": r"(?i)dl[\s,]+n\s*=",
    "PDF": r"%PDF-",
}


def read_edge_file(source: Any, options: ReadOptions) -> Contents | RawTable:
    """A graph format gives its contents, and any other a table that has yet to be understood."""
    if hasattr(source, "is_multigraph"):
        return networks.from_networkx(source)
    if hasattr(source, "edge_stores"):
        return networks.from_pyg(source)
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    file = open_file(source)
    start = file.read(256)
    if start.startswith(b"MATLAB ") or file.suffix == ".mat":
        return matrices.read_mat(file, options)
    if (table := _binary_table(file, options, of_nodes=False)) is not None:
        return table
    if re.match(
        rb"\s*<(\?xml|!|graphml|gexf|html|table)", start.translate(None, b"\0\xef\xbb\xbf\xff\xfe"), re.I
    ):
        return networks.read_xml(file)
    file, encoding = as_utf8(file, options.encoding)
    lines = head_lines(file)[:200]
    data = [line for line in lines if line.strip() and not re.match(COMMENT, line)] or [""]
    if lines[0].startswith("%%MatrixMarket"):
        return matrices.read_matrix_market(file, options)
    if re.match(r"(?i)\s*\*(vertices|network)\b", data[0]):
        return networks.read_pajek(file.name, text_of(file, "utf-8"))
    if re.search(r"(?m)^\s*graph\s*\[", "\n".join(data[:5])):
        return networks.read_gml(file.name, text_of(file, "utf-8"))
    if file.suffix == ".sif":
        return networks.read_sif(file.name, text_of(file, "utf-8"))
    if file.suffix == ".adjlist":
        return networks.read_networkx_list(file.name, text_of(file, "utf-8"), None)
    if not data[0].startswith("{") and (edge := re.match(networks.NETWORKX_EDGE, data[0])):
        return networks.read_networkx_list(file.name, text_of(file, "utf-8"), edge[1])
    return _text_table(file, encoding, options)


def read_node_file(source: Any, options: ReadOptions) -> RawTable:
    options = replace(
        options,
        header=options.node_header,
        separator=options.node_separator,
        skip_rows=options.node_skip_rows,
        sheet=options.node_sheet,
    )
    if isinstance(source, pd.DataFrame):
        return read_frame(source, "the node DataFrame")
    file = open_file(source)
    table = _binary_table(file, options, of_nodes=True)
    return _text_table(*as_utf8(file, options.encoding), options) if table is None else table


def has_node_sheet(table: RawTable, options: ReadOptions) -> bool:
    others = [sheet for sheet in table.sheets if sheet != table.found.get("sheet")]
    return any(sheet == options.node_sheet or re.match(NODE_SHEET, sheet) for sheet in others)


def _binary_table(file: File, options: ReadOptions, of_nodes: bool) -> RawTable | None:
    start = file.read(4)
    if start == b"PAR1":
        return read_parquet(file)
    return read_sheet(file, options, of_nodes) if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") else None


def _text_table(file: File, encoding: str, options: ReadOptions) -> RawTable:
    start = file.read(1024).decode("utf-8-sig", "replace")
    for kind, pattern in UNREAD.items():
        if re.match(pattern, start):
            raise InputError(f"{file.name} is a {kind} file, which is not read. Export it as CSV or GraphML.")
    if re.search(r"[\x00-\x08]", start.replace(options.separator or "\n", "")):
        raise InputError(f"{file.name} is not text, nor a known graph format. Export the table as CSV.")
    table = read_delimited(file, options)
    table.found["encoding"] = encoding
    return table
