"""Reading graph files: `sources` give tables, `infer` proposes a Schema, and `build` applies it."""

from arc_core.graph.options import SEPARATORS, ReadOptions
from arc_core.graph.reading import Alternative, LeftOut, Preview, Reading
from arc_core.io.flags import add_read_flags, options_from_flags
from arc_core.io.infer import Unclear, UnclearParties
from arc_core.io.labels import labels_from, read_ids, read_labelled, read_labels
from arc_core.io.read import alternatives, preview_table, read_graph
from arc_core.io.sources.files import MAX_BYTES

__all__ = [
    "MAX_BYTES",
    "SEPARATORS",
    "Alternative",
    "LeftOut",
    "Preview",
    "ReadOptions",
    "Reading",
    "Unclear",
    "UnclearParties",
    "add_read_flags",
    "alternatives",
    "labels_from",
    "options_from_flags",
    "preview_table",
    "read_graph",
    "read_ids",
    "read_labelled",
    "read_labels",
]
