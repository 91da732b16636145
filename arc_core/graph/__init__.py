"""The graph as the analyst supplied it: nodes of any number of kinds, and the event rows that link them."""

from arc_core.graph.graph import Graph
from arc_core.graph.schema import Relation, Schema
from arc_core.graph.table import NOBODY, Role, Table

__all__ = ["NOBODY", "Graph", "Relation", "Role", "Schema", "Table"]
