"""People who open one account each, with identifiers of their own or behind a carrier's address."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from arc_core.graph import NOBODY, Relation
from arc_core.research.synthetic.events.draft import Draft
from arc_core.research.synthetic.events.signups import spelling

IDENTIFIERS = ("device", "card", "email", "phone", "address", "ip")
MOST_BLANK = {"device": 0.1, "card": 0.4, "email": 0.02, "phone": 0.4, "address": 0.25, "ip": 0.02}


class Signups(Draft):
    PARTIES = ("account", *IDENTIFIERS)
    RELATIONS = tuple(Relation("account", kind) for kind in IDENTIFIERS)
    KINDS: ClassVar = {kind: kind[0].upper() for kind in PARTIES}
    IDENTIFIER_KINDS = frozenset(IDENTIFIERS)
    CATEGORIES: ClassVar = {
        "browser": ("Chrome", "Safari", "Edge", "Firefox", "Opera"),
        "referral": ("search", "direct", "social", "friend", "affiliate"),
        "promotion": ("none", "WELCOME", "FRIEND", "STUDENT"),
    }
    ROW_ID = "signup_id"
    SIZES = (2000, 20_000)
    NODES_A_ROUND = (5000, 15_000)

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        self.sharing = self.setting("sharing", self.between(0.5, 2))  # how common honest sharing is
        self.placeholders = self.setting("placeholders", self.chance(0.5))  # some blanks are written as N/A
        self.blank = {kind: most * self.between(0.05, 1) for kind, most in MOST_BLANK.items()}
        self.mobile = self.between(0.05, 0.4)
        self.carriers = self.new(self.size * self.between(0.001, 0.01), "carrier", "ip")
        self.price = self.between(15, 4000)

    def habits(self, count: int) -> dict[str, np.ndarray]:
        """The other columns of this many unrelated accounts."""
        return {
            **{
                name: self.popular(np.arange(len(values)), count, 2)
                for name, values in self.CATEGORIES.items()
            },
            "form_seconds": self.rng.lognormal(4.6, 0.6, count),
            "first_order": self.price * self.rng.lognormal(0, 0.7, count),
        }

    def shared(self, kind: str, groups: np.ndarray, share: float = 1) -> np.ndarray:
        """One new identifier for each group, for this share of its members; NOBODY for the others."""
        values = self.new(groups.max(initial=0) + 1, kind, kind)[groups]
        return np.where(self.chance(share, len(groups)), values, NOBODY)

    def enrol(
        self,
        role: str,
        time: np.ndarray,
        groups: np.ndarray,
        alike: float,
        respelt: float = 0.1,
        **given: np.ndarray,
    ) -> np.ndarray:
        """New accounts. Where no identifier is `given`, each has its own or leaves it blank.

        `alike` is the chance that an account's other cell is its group's, and `respelt` the chance that it
        writes an e-mail address, a phone number or a street address another way.
        """
        count = len(time)
        parties = {"account": self.new(count, role)[:count]}
        for kind in IDENTIFIERS:
            own = self.shared(kind, np.arange(count), 1 - self.blank[kind])
            if kind == "ip":
                own = np.where(self.chance(self.mobile, count), self.popular(self.carriers, count, 2), own)
            parties[kind] = np.where(given.get(kind, NOBODY) == NOBODY, own, given.get(kind, NOBODY))
        columns = self.habits(count)
        for name, usual in self.habits(groups.max(initial=0) + 1).items():
            near = (
                usual[groups]
                if name in self.CATEGORIES
                else usual[groups] * self.rng.lognormal(0, 0.08, count)
            )
            columns[name] = np.where(self.chance(alike, count), near, columns[name])
        for kind in spelling.PLACEHOLDERS:
            chances = np.where(
                parties[kind] == NOBODY, 0.4 * self.placeholders, respelt if kind in given else 0.1
            )
            columns[f"respelt {kind}"] = self.chance(chances, count)
        self.add(time, *parties.values(), by_day=True, **columns)
        return parties["account"]

    def live(self) -> None:
        count = round(self.size * (1 - 0.2 * self.sharing))
        growing = self.days * self.rng.random(count) ** self.between(0.7, 1.1)
        campaigns = self.rng.choice(self.anytime(3), count) + self.rng.exponential(1.5, count)
        time = np.where(self.chance(self.between(0.02, 0.2), count), campaigns, growing)
        self.enrol("person", time, np.arange(count), alike=0)

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        return rows | {
            "form_seconds": rows["form_seconds"].round(),
            "first_order": rows["first_order"].round(2),
        }

    def spell(self, kind: str, numbers: np.ndarray) -> pd.Series | None:
        return spelling.spell(kind, numbers)

    def respell(self, party: str, ids: pd.Series) -> pd.Series:
        return spelling.respell(party, ids, self.rng)
