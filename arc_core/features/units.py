"""How a feature's values are written for the analyst."""

from __future__ import annotations

import math
from enum import Enum, auto
from functools import lru_cache

import numpy as np

EXACT_DECIMALS = 4  # a number with no more than these is written in full, as the file has it
DURATIONS = {"days": 1, "hours": 24, "minutes": 24 * 60, "seconds": 24 * 60 * 60}  # in a day


class Unit(Enum):
    NUMBER = auto()
    COUNT = auto()
    SHARE = auto()
    YES_NO = auto()
    DATE = auto()  # days since 1970
    DAYS = auto()


@lru_cache(maxsize=4096, typed=True)  # the same ranges come up in reason after reason
def show(value: float, unit: Unit, finer: int = 0) -> str:
    """`value` in its `unit`, with `finer` more digits than usual."""
    match unit:
        case Unit.SHARE:
            nearest = min(value, 1 - value)  # "0%" and "100%" mean exactly that
            decimals = math.ceil(-math.log10(nearest)) - 2 if 1e-12 < nearest < 0.01 else 0
            return f"{value:.{decimals + finer}%}"
        case Unit.YES_NO:
            return "yes" if value >= 0.5 else "no"
        case Unit.DATE:
            moment = np.datetime64(round(value * DURATIONS["seconds"]), "s")
            return str(moment).replace("T", " ").removesuffix(" 00:00:00")
        case Unit.DAYS:
            name = duration_unit(value)
            return f"{_number(round(value * DURATIONS[name], 2 + finer), finer)} {name}"
    return _number(value, finer)


def duration_unit(days: float) -> str:
    """The largest of the `DURATIONS` of which there are at least two."""
    return next((name for name, count in DURATIONS.items() if days * count >= 2), "seconds")


def _number(value: float, finer: int) -> str:
    """In full if that is short, and else to two decimals or three digits, whichever is finer."""
    if not 1e-6 <= abs(value) < 1e18:
        return f"{value + 0:.{6 + finer}g}"
    # Twelve digits drop the noise of a sum. A float32 is written as briefly as identifies it.
    whole = math.floor(math.log10(abs(value))) + 1
    number = (
        float(str(value))
        if isinstance(value, np.float32)
        else round(float(value), max(12 - whole + finer, 2))
    )
    decimals = len(np.format_float_positional(number).partition(".")[2])
    if decimals > EXACT_DECIMALS + finer:
        decimals = max(2, 3 - whole) + finer
    return f"{number:,.{decimals}f}"
