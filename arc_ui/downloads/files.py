"""The files that the Export page offers."""

import re
from typing import IO

from arc_core.cases import CASE_SUFFIX, Snapshot, export_case
from arc_core.export import Handover, Scope, write_csv, write_excel, write_graphml, write_report

FLAGGED, EVERYONE, ROWS = "Flagged nodes", "All nodes", "Edge rows"
REPORT, SUBGRAPH, CASE = "report.html", "subgraph.graphml", f"case{CASE_SUFFIX}"


def table_file(title: str, suffix: str) -> str:
    return title.lower().replace(" ", "-") + suffix


TABLES = {
    table_file(title, suffix): title for title in (FLAGGED, EVERYONE, ROWS) for suffix in (".csv", ".xlsx")
}
FILES = (*TABLES, REPORT, SUBGRAPH, CASE)
NEVER_NARROWED = (table_file(EVERYONE, ".csv"), table_file(EVERYONE, ".xlsx"), CASE)


def write_file(
    file: str, snapshot: Snapshot, scope: Scope | None, neighbours: bool, stream: IO[bytes]
) -> str:
    """Writes one of `FILES`, and returns the name to save it under."""
    handover = Handover.of(snapshot, scope)
    if file == CASE:
        stream.write(export_case(snapshot.case, cut=snapshot.settings.cut, kind=snapshot.settings.kind))
    elif file == REPORT:
        write_report(handover, stream)
    elif file == SUBGRAPH:
        write_graphml(handover, stream, neighbours)
    else:
        title, as_csv = TABLES[file], file.endswith(".csv")
        if title == ROWS:
            table = handover.edges(as_written=as_csv)
        else:
            table = handover.nodes(title == EVERYONE, as_written=as_csv)
        if as_csv:
            write_csv(table, stream, bom=True)
        else:
            write_excel({title: table}, stream, handover.record())
    return "-".join([_slug(handover.title) or "graph", *([_slug(scope.title)] if scope else []), file])


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60]
