"""From bytes to tables, one file a format. A source settles how a file is laid out, never what it means."""

from arc_core.io.sources.formats import Source, open_source
from arc_core.io.sources.table import RawTable

__all__ = ["RawTable", "Source", "open_source"]
