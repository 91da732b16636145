"""Tells the formats apart, by their first bytes where these say, and hands each to its reader."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.io import matrices, networks
from arc_core.io.csv_rows import COMMENT
from arc_core.io.delimited import HEAD_BYTES, head_lines, read_delimited
from arc_core.io.files import SET_ENCODING, File, as_utf8, open_file, text_of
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


def read_edge_file(source: Any, options: ReadOptions) -> Contents:
    """Only a graph format says which columns are the ends; a table has yet to be understood."""
    if hasattr(source, "is_multigraph"):
        return networks.from_networkx(source)
    if hasattr(source, "edge_stores"):
        return networks.from_pyg(source)
    if isinstance(source, pd.DataFrame):
        return Contents(read_frame(source))
    file = open_file(source)
    start = file.read(256)
    if start.startswith(b"MATLAB ") or file.suffix == ".mat":
        return matrices.read_mat(file, options)
    if (table := _binary_table(file, options, of_nodes=False)) is not None:
        return Contents(table)
    if re.match(
        rb"\s*<(\?xml|!|graphml|gexf|html|table)", start.translate(None, b"\0\xef\xbb\xbf\xff\xfe"), re.I
    ):
        return networks.read_xml(file)
    file, encoding = as_utf8(file, options.encoding)
    doubts = _check_decoding(file, encoding, options)
    contents = _read_text(file, encoding, options)
    contents.edges.warnings += doubts
    return contents


def _read_text(file: File, encoding: str, options: ReadOptions) -> Contents:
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
    if file.suffix == ".adjlist" or (options.separator is None and _lists_neighbours(data)):
        return networks.read_networkx_list(file.name, text_of(file, "utf-8"), None)
    if not data[0].startswith("{") and (edge := re.match(networks.NETWORKX_EDGE, data[0])):
        return networks.read_networkx_list(file.name, text_of(file, "utf-8"), edge[1])
    return Contents(_text_table(file, encoding, options))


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
    if (table := _binary_table(file, options, of_nodes=True)) is None:
        file, encoding = as_utf8(file, options.encoding)
        doubts = _check_decoding(file, encoding, options)
        table = _text_table(file, encoding, options)
        table.warnings += doubts
    return table


def has_node_sheet(table: RawTable, options: ReadOptions) -> bool:
    others = [sheet for sheet in table.sheets if sheet != table.found.get("sheet")]
    return any(sheet == options.node_sheet or re.match(NODE_SHEET, sheet) for sheet in others)


def _check_decoding(file: File, encoding: str, options: ReadOptions) -> list[str]:
    """Other alphabets come out of cp1252 as runs of accents, an error. Other accents may just be wrong."""
    if options.encoding or encoding != "cp1252":
        return []
    words = re.findall(
        r"[a-zA-Z]{0,20}[^\0-\x7f][^\0-@]*", file.read(HEAD_BYTES // 8).decode(errors="ignore")
    )
    garbled = [
        word
        for word in words
        if len({letter for letter in word if not letter.isascii()}) > max(2, len(word) / 2)
    ]
    if len(garbled) > len(words) / 3:
        raise InputError(f"{file.name} is not in Unicode, and {garbled[0][:30]!r} is garbled. {SET_ENCODING}")
    return [
        f"{file.name} was read as cp1252. If {word[:30]!r} is misspelled, set the encoding."
        for word in words
        if re.search(r"[^\0-\x7f\xa0€£‘’“”–]", word)
    ][:1]


def _lists_neighbours(lines: list[str]) -> bool:
    """Lines of integers, of many lengths, each of which starts with another node."""
    rows = [line.split() for line in lines]
    lengths = Counter(map(len, rows))
    return (
        len(lengths) > 2
        and max(lengths.values()) < 0.75 * len(rows)
        and len({row[0] for row in rows}) == len(rows)
        and all(cell.isdecimal() for row in rows for cell in row)
    )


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
    if len(re.findall(r"[\x00-\x08]", start.replace(options.separator or "\n", ""))) > len(start) / 100:
        raise InputError(f"{file.name} is not text, nor a known graph format. Export the table as CSV.")
    table = read_delimited(file, options)
    table.found["encoding"] = encoding
    return table
