"""Seeded tables of events in time, with planted schemes among honest look-alikes.

Call a family as `EVENT_FAMILIES["bank"](num_nodes=None, seed=0, typologies=None)`. Each seed draws its own
size, span, clock, habits and schemes, so that a constant chosen on many seeds suits no one table.
"""

from arc_core.research.synthetic.events.bank import BANK
from arc_core.research.synthetic.events.family import Family
from arc_core.research.synthetic.events.table import EventTable, Scheme

EVENT_FAMILIES: dict[str, Family] = {"bank": BANK}

__all__ = ["EVENT_FAMILIES", "EventTable", "Scheme"]
