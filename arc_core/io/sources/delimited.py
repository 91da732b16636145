"""Delimited text: CSV and its relatives, and the edge lists of SNAP and KONECT."""

from __future__ import annotations

import csv
import re
import tempfile
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.matching import rewritten
from arc_core.graph.schema import Layout
from arc_core.graph.sql import query
from arc_core.io.cells.text import as_text, matches
from arc_core.io.sources.csv_rows import COMMENT, SPACED_COMMENT, parse_rows
from arc_core.io.sources.files import File, reading_as
from arc_core.io.sources.header import TOP_ROWS, Row, Top, find_top
from arc_core.io.sources.margins import trimmed
from arc_core.io.sources.table import RawTable
from arc_core.io.words import vocabulary
from arc_core.io.words.names import says


def read_delimited(file: File, hint: Layout) -> RawTable:
    """`file` is in UTF-8."""
    skip = hint.skip_rows or 0
    lines = file.head_lines()[: 5 * TOP_ROWS + skip]
    comments = _comments(lines)
    data = [line for i, line in enumerate(lines) if line.strip() and i not in comments and i >= skip]
    if not data:
        raise InputError(f"{file.name} is empty. Choose a file with one row for each edge or node.")
    with reading_as(file.name, "a table", "Check its encoding, separator and quotation marks."):
        separator = hint.separator or _sniff(data[:100])
        file, delimiter = _regular(file, separator, data[:TOP_ROWS])
        plain = ["" if i in comments else line for i, line in enumerate(file.head_lines()[: len(lines)])]
        rows = _split(plain, delimiter)
        top = _with_commented_names(find_top(rows, hint), comments, separator, hint)
        start = top.row + top.header
        while top.header and start < len(rows) and not rows[start]:  # names may run over several lines
            if start in comments and top.row not in comments:  # under the names, #7 may be an id
                break
            start += 1
        table = parse_rows(file, delimiter, len(top.names), start if any(rows[start:]) else None)
    above = sum(bool(line.strip(f" {separator}")) for line in lines[: top.row])
    table = trimmed(table.laid_out(separator=separator), top, above, hint.foot_rows)
    said = " ".join(line for i, line in comments.items() if i < start)
    return replace(
        table if table.named or hint.skip_rows is not None else _without_size_line(table),
        directed=False
        if re.search(r"(?i)\bundirected\b|^%\s*sym\b|MatrixMarket.* symmetric", said)
        else None,
        two_kinds=bool(re.match(r"%\s*bip\b", said)) or None,
    )


def _comments(lines: list[str]) -> dict[int, str]:
    tagged = sum(bool(re.match(r"#\w", line)) for line in lines)
    plain = [line for line in lines if line.strip() and not re.match(COMMENT, line)]
    tags_are_ids = (
        tagged > max(len(plain), 5) or not plain or any(re.match(r"\S+[\s,;]#\w", x) for x in plain)
    )
    return {
        i: line for i, line in enumerate(lines) if re.match(SPACED_COMMENT if tags_are_ids else COMMENT, line)
    }


def _sniff(lines: list[str]) -> str:
    """DuckDB finds the separator, but knows neither decimal commas nor the habits of edge lists."""
    body = lines[len(lines) // 3 :]  # below any title
    if all(re.fullmatch(r"\d+ \d+(\t[-\d.\s]+| -?\d+,\d+)", line) for line in body):
        return " "
    outside = [re.sub(r'"[^"]*"', "x", line) for line in lines if "," in line or line in body]
    if mark := next((mark for mark in ("\t", ";") if all(mark in line.strip() for line in outside)), None):
        return mark
    with tempfile.TemporaryDirectory() as folder:  # it wants a file, which gets only the shape of the rows
        (path := Path(folder, "shape.csv")).write_text(re.sub(r'[^,;|\t"\n]+', "x", "\n".join(body)))
        asked = "select Delimiter, len(Columns) from sniff_csv($1, ignore_errors=true, null_padding=true)"
        separator, width = query(asked, [str(path)], files=True).to_pylist()[0].values()
    if width > 1:
        return separator
    if all("::" in line for line in body):
        return "::"
    one_name = " " not in lines[0].strip() and says(lines[0], vocabulary.IDS, vocabulary.ENTITIES)
    return " " if " " in "".join(body) and not one_name else ","


def _gaps(separator: str, lines: list[str]) -> list[tuple[str, str]]:
    """Rewrites that put one tab between cells that are aligned, or parted by several characters."""

    def widths(gap: str) -> set[int]:
        return {len(re.split(gap, line.strip())) for line in lines[:1] + lines[len(lines) // 2 :]}

    text = "\n".join(lines)
    if len(separator.encode()) > 1:
        return [(re.escape(separator), "\t")]
    if (
        separator == "\t"
        and "\t\t" in text
        and len({x.count("\t") for x in lines}) > 1 == len(widths(r"\t+"))
    ):
        return [(r"\t+", "\t")]
    if separator != " " or not re.search(r"(?m)^ | $|  |\t|-\d\d \d\d:", text):
        return []
    if '"' in text:
        between = (r'(?m)("[^"\n]*"|[^ \t\n]+)(?:[ \t]+|$)', "\\1\t")
    elif len(widths(r"\s\s+")) == 1 < min(len(widths(r"\s+")), *widths(r"\s\s+")):  # cells have single spaces
        between = (r"[ \t]{2,}", "\t")
    else:
        between = (r"[ \t]+", "\t")
    return [(r"(\d{4}-\d\d-\d\d) (\d\d:)", r"\1T\2"), between, (r"(?m)^[ \t]+|[ \t]+$", "")]


def _regular(file: File, separator: str, lines: list[str]) -> tuple[File, str]:
    """The file as plain CSV with one character between its cells, and that character."""
    rewrites = _gaps(separator, lines)
    delimiter = "\t" if rewrites else separator
    text, gap = "\n".join(lines), re.escape(delimiter)
    if re.search(before_quote := f'(?m)(^|{gap})(?:=| +)"', text):  # Excel keeps ="007" as text
        rewrites.append((before_quote, r'\1"'))
    if re.search(rf"(?m)(^|{gap})'[^'\n]*'{gap}'", text) and '"' not in "".join(lines[1:]):
        rewrites.append((rf"(?m)'([^'\n]*)'({gap}|$)", r'"\1"\2'))
    if file.read(3) == BOM_UTF8 and sum(block.count(BOM_UTF8) for block in file.blocks()) > 1:
        rewrites.append((r"(?m)^\xef\xbb\xbf", ""))  # files joined end to end
    if rewrites or b"\r\r\n" in file.read(2**20):
        content = pa.array([file.read().removeprefix(BOM_UTF8)], pa.large_binary())
        file = File(file.name, rewritten(content, [(r"\r*\n|\r", "\n"), *rewrites])[0].as_py())
    return file, delimiter


def _split(lines: list[str], delimiter: str) -> list[Row]:
    """One row for each line; a row that runs over several lines leaves the later ones empty."""
    rows: list[Row] = []
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter)
    for row in reader:
        rows.append([cell.strip() for cell in row])
        rows += [[]] * (reader.line_num - len(rows))
    return rows


def _with_commented_names(top: Top, comments: dict[int, str], separator: str, hint: Layout) -> Top:
    """SNAP, NumPy and others put the column names in the last comment."""
    above = [i for i in comments if (hint.skip_rows or 0) <= i < top.row]
    if hint.header is False or not above or (top.header and not hint.header):
        return top
    at = next((i for i in above if re.match(r"(?i)#fields\b", comments[i])), above[-1])  # as in logs
    text = re.sub(r"^\s*(#+|%+|//)\s*(\w+: |fields\t)?", "", comments[at]).strip()
    delimited = separator != " " and separator in text
    cells = [cell.strip() for cell in (text.split(separator) if delimited else re.split(r"[,\s]+", text))]
    if re.match(r"#[,;|\t]", comments[at]):  # "#" may be the name of a column of row numbers
        cells = ["#", *filter(None, cells)][-len(top.names) :]
    prose = re.search(r": |=", text) or any(cell[:1].isdigit() for cell in cells)
    familiar = sum(says(cell, vocabulary.KNOWN) for cell in cells) >= 2 or (delimited and ", " not in text)
    pointed_at = hint.header and hint.skip_rows == at
    return (
        Top(at, True, cells)
        if len(cells) == len(top.names) and (pointed_at or (familiar and not prose))
        else top
    )


def _without_size_line(table: RawTable) -> RawTable:
    """A first line of "nodes edges" can be as long as an edge; its counts betray it."""
    first = [cell for column in table.cells[:1].columns for cell in as_text(column).to_pylist() if cell]
    if len(table) < 6 or len(first) not in (2, 3) or first[-1] != str(len(table) - 1):
        return table
    ends = as_text(
        pa.chunked_array([part for column in table.cells[1:].columns[:2] for part in column.chunks])
    )
    if not (all(map(str.isdecimal, first)) and matches(ends, r"^\d{1,18}$").all()):
        return table
    if max(map(int, first[:-1])) - pc.max(ends.cast(pa.int64())).as_py() not in (0, 1):
        return table
    doubt = (
        f"{table.where(0)} was taken to state the size of the graph. If it is an edge, set the rows to skip."
    )
    table = table.doubting(doubt).laid_out(skip_rows=int(table.lines[0]))
    return table.without(np.arange(len(table)) == 0, "title or comment")
