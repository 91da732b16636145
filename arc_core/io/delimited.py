"""Delimited text: CSV and its relatives, and the edge lists of SNAP and KONECT."""

from __future__ import annotations

import csv
import re
from codecs import BOM_UTF8

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.io import names
from arc_core.io.csv_rows import COMMENT, SPACED_COMMENT, parse_rows
from arc_core.io.files import File, reading_as
from arc_core.io.header import TOP_ROWS, Layout, Row, find_layout, finish
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable

HEAD_BYTES = 2**20


def head_lines(file: File) -> list[str]:
    head = file.read(HEAD_BYTES)
    lines = re.split(r"\r*\n|\r", head.decode("utf-8-sig", "replace"))
    return lines[:-1] if len(head) == HEAD_BYTES and len(lines) > 1 else lines


def read_delimited(file: File, options: ReadOptions) -> RawTable:
    """`file` is in UTF-8."""
    lines = head_lines(file)[: 5 * TOP_ROWS + (options.skip_rows or 0)]
    comment = _comment_pattern(lines)
    comments = {i: line for i, line in enumerate(lines) if re.match(comment, line)}
    data = [
        line
        for i, line in enumerate(lines)
        if line.strip() and i not in comments and i >= (options.skip_rows or 0)
    ]
    if not data:
        raise InputError(f"{file.name} is empty. Choose a file with one row for each edge or node.")
    separator = options.separator or _sniff(data[:100])
    file, delimiter = _regular(file, separator, data[:TOP_ROWS])
    with reading_as(file.name, "a table", "Check its encoding, separator and quotation marks."):
        plain = ["" if i in comments else line for i, line in enumerate(head_lines(file)[: len(lines)])]
        rows = _split(plain, delimiter)
        layout = find_layout(rows, options.header, options.skip_rows)
        layout = _with_commented_names(layout, comments, separator, options)
        start = layout.top + layout.header
        while layout.header and start < len(rows) and not rows[start]:  # names may run over several lines
            if start in comments and layout.top not in comments:  # under the names, #7 may be an id
                break
            start += 1
        table = parse_rows(file, delimiter, len(layout.names), start if any(rows[start:]) else None)
    table.found |= {
        "separator": separator,
        **_stated(" ".join(line for i, line in comments.items() if i < start)),
    }
    above = sum(bool(line.strip(f" {separator}")) for line in lines[: layout.top])
    return finish(table, layout, above)


def _comment_pattern(lines: list[str]) -> str:
    tagged = [line for line in lines if re.match(r"#\w", line)]
    plain = [line for line in lines if line.strip() and not re.match(COMMENT, line)]
    tags_are_ids = (
        len(tagged) > max(len(plain), 5)
        or not plain
        or any(re.search(r"^\S+[\s,;]#\w", line) for line in plain)
    )
    return SPACED_COMMENT if tags_are_ids else COMMENT


def _sniff(lines: list[str]) -> str:
    """The sniffer sees only the shape of the rows, so that quotes and prose cannot mislead it."""
    from clevercsv import Sniffer

    sample = re.sub(r'"[^"]*"', "x", "\n".join(line.strip(" ")[:2000] for line in lines))
    if sample.count("::") >= len(lines) and not re.search(r"[\t,;]", lines[0]):
        return "::"
    sample = re.sub(r"[^\d,;|\t \n]+", "x", sample)
    sample = re.sub(r"(?m)^.*[;|\t].*$", lambda line: line[0].replace(", ", " "), sample)
    sample = re.sub(r" *([,;|\t ]) *", r"\1", sample)
    tabbed = all(re.search(r"[x\d]\t+[x\d]", line) for line in sample.split("\n"))
    dialect = Sniffer().sniff(sample, delimiters=list("\t" if tabbed else ",;|\t "))
    separator = dialect.delimiter if dialect and dialect.delimiter else ","
    if separator == " " and " " not in lines[0].strip() and names.says(lines[0], names.IDS, names.ENTITIES):
        return ","  # one column of names with spaces in them
    spaced = r"\d+ \d+(\t[-\d.\s]+| -?\d+,\d+)"  # a tab or a decimal comma after ids parted by a space
    return " " if all(re.fullmatch(spaced, line) for line in lines) else separator


def _gaps(separator: str, lines: list[str]) -> list[tuple[str, str]]:
    """Rewrites that put one tab between cells that are aligned, or parted by several characters."""

    def widths(gap: str) -> set[int]:
        return {len(re.split(gap, line.strip())) for line in lines[:1] + lines[len(lines) // 2 :]}

    text = "\n".join(lines)
    if len(separator.encode()) > 1:
        return [(re.escape(separator), "\t")]
    if (
        separator == "\t"
        and len({line.count("\t") for line in lines}) > 1 == len(widths(r"\t+"))
        and "\t\t" in text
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
    text, rewrites = "\n".join(lines), _gaps(separator, lines)
    delimiter = "\t" if rewrites else separator
    gap = re.escape(delimiter)
    if re.search(before_quote := f'(?m)(^|{gap})(?:=| +)"', text):  # Excel keeps ="007" as text
        rewrites.append((before_quote, r'\1"'))
    if re.search(rf"(?m)(^|{gap})'[^'\n]*'{gap}'", text) and '"' not in "".join(lines[1:]):
        rewrites.append((rf"(?m)'([^'\n]*)'({gap}|$)", r'"\1"\2'))
    if file.read(3) == BOM_UTF8 and sum(block.count(BOM_UTF8) for block in file.blocks()) > 1:
        rewrites.append((r"(?m)^\xef\xbb\xbf", ""))  # files joined end to end
    if rewrites or b"\r\r\n" in file.read(HEAD_BYTES):
        content = pa.array([file.read().removeprefix(BOM_UTF8)], pa.large_binary())
        for pattern, replacement in [(r"\r*\n|\r", "\n"), *rewrites]:
            content = pc.replace_substring_regex(content, pattern, replacement)
        file = File(file.name, content[0].as_py())
    return file, delimiter


def _split(lines: list[str], delimiter: str) -> list[Row]:
    """One row for each line; a row that runs over several lines leaves the later ones empty."""
    rows: list[Row] = []
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter)
    for row in reader:
        rows.append([cell.strip() for cell in row])
        rows += [[]] * (reader.line_num - len(rows))
    return rows


def _with_commented_names(
    layout: Layout, comments: dict[int, str], separator: str, options: ReadOptions
) -> Layout:
    """SNAP, NumPy and others put the column names in the last comment."""
    above = [i for i in comments if (options.skip_rows or 0) <= i < layout.top]
    if options.header is False or not above or (layout.header and not options.header):
        return layout
    at = next((i for i in above if re.match(r"(?i)#fields\b", comments[i])), above[-1])  # as in logs
    text = re.sub(r"^\s*(#+|%+|//)\s*(\w+: |fields\t)?", "", comments[at]).strip()
    delimited = separator != " " and separator in text
    cells = [cell.strip() for cell in (text.split(separator) if delimited else re.split(r"[,\s]+", text))]
    if re.match(r"#[,;|\t]", comments[at]):  # "#" may be the name of a column of row numbers
        cells = ["#", *filter(None, cells)][-len(layout.names) :]
    prose = re.search(r": |=", text) or any(cell[:1].isdigit() for cell in cells)
    familiar = sum(names.says(cell, names.KNOWN) for cell in cells) >= 2 or (delimited and ", " not in text)
    pointed_at = options.header and options.skip_rows == at
    if len(cells) == len(layout.names) and (pointed_at or (familiar and not prose)):
        return Layout(at, True, cells)
    return layout


def _stated(comments: str) -> dict[str, bool]:
    """What the comments of SNAP and KONECT say about the graph."""
    stated = {}
    if re.search(r"(?i)\bundirected\b|^%\s*sym\b|MatrixMarket.* symmetric", comments):
        stated["directed"] = False
    if re.match(r"%\s*bip\b", comments):
        stated["two_kinds"] = True
    return stated
