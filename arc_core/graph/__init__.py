"""The graph as the analyst supplied it: nodes of any number of kinds, and the event rows that link them."""

from arc_core.graph.graph import NOBODY, Graph, Relation
from arc_core.graph.table import Role, Table

__all__ = ["NOBODY", "Graph", "Relation", "Role", "Table"]
