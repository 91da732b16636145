"""Who logged on from which host to which."""

from arc_core.research.synthetic.events.family import Family
from arc_core.research.synthetic.events.logons.life import Logons
from arc_core.research.synthetic.events.logons.lookalikes import LOOKALIKES
from arc_core.research.synthetic.events.logons.schemes import TYPOLOGIES

LOGONS = Family(Logons, LOOKALIKES, TYPOLOGIES)
