"""Taking a flag apart: a node's rows and counterparties, traces and paths, groups, and their pictures."""

from arc_core.investigate.flow import Flow, flow_of
from arc_core.investigate.svg import flow_svg

__all__ = ["Flow", "flow_of", "flow_svg"]
