"""Seeded tables of events in time, with planted schemes among honest look-alikes.

Call a family as `EVENT_FAMILIES["bank"](num_nodes=None, seed=0, typologies=None)`. Each seed draws its own
size, span, clock, habits and schemes, so that a constant chosen on many seeds suits no one table.
"""

from arc_core.research.synthetic.events.bank import BANK
from arc_core.research.synthetic.events.cards import CARDS
from arc_core.research.synthetic.events.family import Family
from arc_core.research.synthetic.events.flows import FLOWS
from arc_core.research.synthetic.events.logons import LOGONS
from arc_core.research.synthetic.events.ratings import RATINGS
from arc_core.research.synthetic.events.signups import SIGNUPS
from arc_core.research.synthetic.events.table import EventTable, Scheme

EVENT_FAMILIES: dict[str, Family] = {
    "bank": BANK,
    "logons": LOGONS,
    "signups": SIGNUPS,
    "cards": CARDS,
    "flows": FLOWS,
    "ratings": RATINGS,
}

__all__ = ["EVENT_FAMILIES", "EventTable", "Scheme"]
