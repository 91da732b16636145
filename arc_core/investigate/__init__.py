"""Taking a flag apart: a node's rows and counterparties, traces and paths, groups, and their pictures."""

from arc_core.investigate.flow import Flow, flow_of
from arc_core.investigate.investigation import Investigation
from arc_core.investigate.svg import flow_svg
from arc_core.investigate.trail import Stop, Trail

__all__ = ["Flow", "Investigation", "Stop", "Trail", "flow_of", "flow_svg"]
