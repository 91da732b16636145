"""What the analyst takes away: tables as CSV or Excel, a subgraph for Gephi, and a report."""

from arc_core.export.delimited import write_csv
from arc_core.export.excel import EXCEL_ROWS, write_excel
from arc_core.export.graphml import write_graphml
from arc_core.export.handover import Handover
from arc_core.export.report import write_report
from arc_core.export.rows import pattern_sheets, pattern_table, row_table
from arc_core.export.scope import Scope
from arc_core.export.workbook import write_evidence

__all__ = [
    "EXCEL_ROWS",
    "Handover",
    "Scope",
    "pattern_sheets",
    "pattern_table",
    "row_table",
    "write_csv",
    "write_evidence",
    "write_excel",
    "write_graphml",
    "write_report",
]
