"""What the analyst takes away: tables as CSV or Excel, a subgraph for Gephi, and a report."""

from arc_core.export.delimited import write_csv
from arc_core.export.handover import Handover

__all__ = ["Handover", "write_csv"]
