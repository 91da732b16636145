"""What the analyst takes away: tables as CSV or Excel, a subgraph for Gephi, and a report."""

from arc_core.export.delimited import write_csv
from arc_core.export.excel import EXCEL_ROWS, write_excel
from arc_core.export.graphml import write_graphml
from arc_core.export.handover import Handover
from arc_core.export.report import write_report
from arc_core.export.scope import Scope

__all__ = ["EXCEL_ROWS", "Handover", "Scope", "write_csv", "write_excel", "write_graphml", "write_report"]
