"""Reading graph files."""

from arc_core.io.files import MAX_BYTES
from arc_core.io.labels import labels_from, read_ids, read_labelled, read_labels
from arc_core.io.options import SEPARATORS, ReadOptions, add_read_flags, options_from_flags
from arc_core.io.read import preview_table, read_graph
from arc_core.io.reading import LeftOut, Preview, Reading

__all__ = [
    "MAX_BYTES",
    "SEPARATORS",
    "LeftOut",
    "Preview",
    "ReadOptions",
    "Reading",
    "add_read_flags",
    "labels_from",
    "options_from_flags",
    "preview_table",
    "read_graph",
    "read_ids",
    "read_labelled",
    "read_labels",
]
