"""Payments among the accounts of a bank."""

from arc_core.research.synthetic.events.bank.life import Bank
from arc_core.research.synthetic.events.bank.lookalikes import LOOKALIKES
from arc_core.research.synthetic.events.bank.schemes import TYPOLOGIES
from arc_core.research.synthetic.events.family import Family

BANK = Family(Bank, LOOKALIKES, TYPOLOGIES)
