"""The files that can be downloaded."""

import re
from collections.abc import Callable
from functools import partial
from typing import IO

import pandas as pd

from arc_core.cases import CASE_SUFFIX, Snapshot, export_case
from arc_core.export import (
    Handover,
    pattern_sheets,
    pattern_table,
    row_table,
    write_csv,
    write_evidence,
    write_excel,
    write_graphml,
    write_report,
)

FLAGGED, FLAGGED_ROWS, PATTERNS, ROWS = "Flagged nodes", "Flagged rows", "Patterns", "Edge rows"
EVERYONE, EVERY_ROW = "All nodes", "All rows"
REPORT, EVIDENCE, SUBGRAPH, CASE = "report.html", "evidence.xlsx", "subgraph.graphml", f"case{CASE_SUFFIX}"
_TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    FLAGGED: Handover.nodes,
    FLAGGED_ROWS: row_table,
    PATTERNS: lambda handover, as_written: pattern_table(handover),
    ROWS: Handover.edges,
    EVERYONE: partial(Handover.nodes, everyone=True),
    EVERY_ROW: partial(row_table, everyone=True),
}


def table_file(title: str, suffix: str) -> str:
    return title.lower().replace(" ", "-") + suffix


TABLES = {table_file(title, suffix): title for title in _TABLES for suffix in (".csv", ".xlsx")}
FILES = (*TABLES, REPORT, EVIDENCE, SUBGRAPH, CASE)
NEVER_NARROWED = (*(file for file, title in TABLES.items() if title in (EVERYONE, EVERY_ROW)), CASE)


def write_file(file: str, snapshot: Snapshot, handover: Handover, neighbours: bool, stream: IO[bytes]) -> str:
    """Writes one of `FILES`, and returns the name to save it under."""
    scope, settings = handover.scope, snapshot.settings
    if file == CASE:
        stream.write(
            export_case(snapshot.case, cut=settings.cut, row_cut=settings.row_cut, kind=settings.kind)
        )
    elif file == REPORT:
        write_report(handover, stream)
    elif file == EVIDENCE:
        write_evidence(handover, stream)
    elif file == SUBGRAPH:
        write_graphml(handover, stream, neighbours)
    elif file.endswith(".csv"):
        write_csv(_TABLES[TABLES[file]](handover, as_written=True), stream, bom=True)
    else:
        title = TABLES[file]
        sheets = pattern_sheets(handover) if title == PATTERNS else {title: _TABLES[title](handover)}
        write_excel(sheets, stream, handover.record(with_rows=title in (FLAGGED_ROWS, PATTERNS, EVERY_ROW)))
    return "-".join(
        filter(None, [_slug(handover.title) or "graph", _slug(scope.title if scope else ""), file])
    )


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60]
