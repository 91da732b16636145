"""Tells the formats apart, by their first bytes where these say, and hands each to its reader."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.graph.schema import Layout
from arc_core.io.sources import frames, graph_text, matrices, networks, pyg
from arc_core.io.sources.adjacency import as_adjacency
from arc_core.io.sources.delimited import COMMENT, read_delimited
from arc_core.io.sources.files import File, as_utf8, open_file
from arc_core.io.sources.json_records import read_json
from arc_core.io.sources.sheets import read_sheets
from arc_core.io.sources.table import Hints, RawTable

_UNREAD = {
    "Graphviz": r"\s*(strict\s+)?(di)?graph\b[^\n,;]*\s*\{",
    "GDF": r"nodedef>",
    "UCINET": r"(?i)dl[\s,]+n\s*=",
    "PDF": r"%PDF-",
}
_JSON = r'\s*(\{\s*"[^"]*"\s*:|\[\s*[{\[\]])'
_MARKUP = rb"(?i)\s*<(\?xml|!|graphml|gexf|html|table)"


@dataclass(frozen=True, eq=False)
class Source:
    key: str  # follows from the content
    content: File | RawTable

    def tables(self, hints: Callable[[str], Layout]) -> list[RawTable]:
        """Its one table, or each sheet. `hints` gives what is known of the layout under a key."""
        content, hint = self.content, hints(self.key)
        if isinstance(content, File):
            tables = _read(content, lambda sheet: hints(f"{self.key}/{sheet}") if sheet else hint)
        else:
            tables = [content]
        keyed = []
        for table in tables:
            key = self.key if table.sheet is None else f"{self.key}/{table.sheet}"
            table = as_adjacency(table, hints(key)) or table.laid_out(matrix=bool(table.layout.matrix))
            nodes = None if table.nodes is None else replace(table.nodes, key=f"own/{key}")
            keyed.append(replace(table, key=key, nodes=nodes))
        return keyed


def open_source(source: Any, use: str = "edges") -> Source:
    """A path, an open file, a DataFrame, or a graph of networkx or PyG, to be read as "edges" or "nodes"."""
    if hasattr(source, "is_multigraph"):
        table = networks.from_networkx(source)
    elif hasattr(source, "edge_stores"):
        table = pyg.from_pyg(source)
    elif isinstance(source, pd.DataFrame):
        table = frames.read_frame(source, "the DataFrame" if use == "edges" else "the node DataFrame")
    else:
        file = open_file(source)
        return Source(_key(use, file.size, file.ends()), file)
    rows = table.cells[:100].to_pydict(), table.cells[-100:].to_pydict()
    return Source(_key(use, len(table), repr(rows).encode()), table)


def _key(use: str, size: int, ends: bytes) -> str:
    return hashlib.sha256(f"{use} {size}".encode() + ends).hexdigest()[:20]


def _read(file: File, hints: Hints) -> list[RawTable]:
    start, hint = file.read(256), hints("")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_sheets(file, hints)
    if start.startswith(b"PAR1"):
        return [frames.read_parquet(file)]
    if start.startswith(b"MATLAB ") or file.suffix == ".mat":
        return [matrices.read_mat(file)]
    if re.match(_MARKUP, start.translate(None, b"\0\xef\xbb\xbf\xff\xfe")):
        return [networks.read_xml(file)]
    file, encoding, doubts = as_utf8(file, hint.encoding)
    return [_read_text(file, hint).laid_out(encoding=encoding).doubting(*doubts)]


def _read_text(file: File, hint: Layout) -> RawTable:
    lines = file.head_lines()[:200]
    start = "\n".join(lines)[:1024]
    data = [line for line in lines if line.strip() and not re.match(COMMENT, line)] or [""]
    if re.match(_JSON, start):
        return read_json(file)
    if re.match(_JSON, "\n".join(data)):
        raise InputError(
            f"{file.name} is JSON after a comment, which JSON does not allow. Delete the comment."
        )
    if start.startswith("%%MatrixMarket"):
        return matrices.read_matrix_market(file)
    if re.match(r"(?i)\s*\*(vertices|network)\b", data[0]):
        return graph_text.read_pajek(file.name, file.text())
    if re.search(r"(?m)^\s*graph\s*\[", "\n".join(data[:5])):
        return networks.read_gml(file.name, file.text())
    if file.suffix == ".sif":
        return graph_text.read_sif(file.name, file.text())
    if file.suffix == ".adjlist" or (
        hint.separator is None and hint.use == "edges" and _lists_neighbours(data)
    ):
        return networks.read_networkx_list(file.name, file.text(), None)
    if edge := re.match(networks.NETWORKX_EDGE, data[0]):
        return networks.read_networkx_list(file.name, file.text(), edge[1])
    for kind, pattern in _UNREAD.items():
        if re.match(pattern, start):
            raise InputError(f"{file.name} is a {kind} file, which is not read. Export it as CSV or GraphML.")
    if len(re.findall(r"[\x00-\x08]", start.replace(hint.separator or "\n", ""))) > len(start) / 100:
        raise InputError(f"{file.name} is not text, nor a known graph format. Export the table as CSV.")
    return read_delimited(file, hint)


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
