"""New accounts, one row each, with the device, card, e-mail, phone, address and IP that they gave."""

from arc_core.research.synthetic.events.family import Family
from arc_core.research.synthetic.events.signups.groups import LOOKALIKES, TYPOLOGIES
from arc_core.research.synthetic.events.signups.life import Signups

SIGNUPS = Family(Signups, LOOKALIKES, TYPOLOGIES)
