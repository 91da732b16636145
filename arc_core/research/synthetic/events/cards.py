"""Card payments by customers at terminals."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from arc_core.graph import Relation
from arc_core.research.synthetic.events.draft import HONEST, HOUR, MINUTE, Draft
from arc_core.research.synthetic.events.family import Family


class Cards(Draft):
    PARTIES = ("customer", "terminal")
    RELATIONS = (Relation("customer", "terminal"),)
    KINDS: ClassVar = {"customer": "C", "terminal": "M"}
    ROW_ID = "transaction_id"
    SIZES = (1000, 6000)
    NODES_A_ROUND = (150, 1000)

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        self.unit = self.setting("scale", self.one_of({1: 0.6, 10: 0.2, 100: 0.2})) * self.between(0.6, 1.6)
        self.activity = self.setting("activity", self.between(15, 90))  # payments a customer, in the span
        self.spread = self.setting("spread", rng.uniform(0.3, 0.8))  # of the logarithms of one's amounts
        self.customers = self.new(self.size * rng.uniform(0.4, 0.9), "customer")  # numbered from 0
        self.terminals = self.new(self.size - len(self.customers), "terminal", "terminal")
        self.uncast, self.unbreached = rng.permutation(self.customers), list(rng.permutation(self.terminals))
        self.reach = self.count(5, 40)  # the terminals near a customer's home
        # What each customer tends to spend, and each terminal to charge, against the usual.
        self.level = rng.lognormal(
            0, np.where(np.arange(self.total) < len(self.customers), 0.6, rng.uniform(0, 0.6))
        )
        self.breaches: list[tuple[int, float, float, int]] = []  # terminal, start, end and scheme

    def near(self, places: np.ndarray, others: np.ndarray, share: np.ndarray) -> np.ndarray:
        """For places from 0 to 1 round a circle, those of `others` that lie this share of it further on."""
        return others[((places + share) % 1 * len(others)).astype(int) % len(others)]

    def buy(
        self, time: np.ndarray, customers: np.ndarray, terminals: np.ndarray, times_usual: Any = 1
    ) -> None:
        usual = 40 * self.unit * self.level.take(customers, mode="wrap") * self.level[terminals]
        self.add(
            time,
            customers,
            terminals,
            amount=times_usual * usual * self.rng.lognormal(0, self.spread, len(time)),
        )

    def live(self) -> None:
        rng, buyers = self.rng, self.repeat(self.customers, self.activity, 0.7)
        away = rng.laplace(0, self.reach / 4, len(buyers)) / len(self.terminals)
        local = self.near(buyers / len(self.customers), self.terminals, away)
        online = self.partners(buyers, self.terminals[::20], 0.7, 3)
        self.buy(
            self.anytime(len(buyers)),
            buyers,
            np.where(self.chance(self.between(0.01, 0.3), len(buyers)), online, local),
        )
        self.come_and_go(self.customers, self.between(0.02, 0.2))
        self.come_and_go(self.terminals, self.between(0.02, 0.1))

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        start, end, scheme = np.zeros((3, self.total))
        for terminal, *breach in self.breaches:
            start[terminal], end[terminal], scheme[terminal] = breach
        at, time = rows["terminal"], rows["time"]
        breached = (start[at] <= time) & (time < end[at]) & (rows["scheme"] == HONEST)
        rows["scheme"][breached] = scheme[at[breached]]
        return rows | {"amount": rows["amount"].round(2).clip(0.01)}

    def crooked_terminal(self, role: str) -> np.ndarray:
        terminal = np.array([self.unbreached.pop()])
        self.stay(terminal)
        return self.accuse(terminal, role)


def holidays(cards: Cards) -> None:
    """Some days of spending a little more, far from home."""
    rng, travellers = cards.rng, cards.cast(len(cards.customers) * cards.between(0.02, 0.12), "traveller")
    who = cards.repeat(np.arange(len(travellers)), 3 + cards.activity / 10, 0.4)
    time = cards.anytime(len(travellers))[who] + cards.between(2, 12, len(travellers))[who] * rng.random(
        len(who)
    )
    resort = cards.near(
        rng.random(len(travellers))[who],
        cards.terminals,
        rng.integers(0, 12, len(who)) / len(cards.terminals),
    )
    cards.buy(time, travellers[who], resort, 1.4)


def large_purchases(cards: Cards) -> None:
    """Now and then anyone pays several times the usual, mostly at a shop where everyone does."""
    buyers = cards.repeat(cards.customers, cards.between(0.03, 0.3))
    stores = cards.name(
        cards.terminals[7::50] if len(cards.terminals) > 7 else cards.terminals, "furniture shop"
    )
    shops = np.where(
        cards.chance(0.85, len(buyers)),
        *(cards.rng.choice(g, len(buyers)) for g in (stores, cards.terminals)),
    )
    cards.buy(cards.anytime(len(buyers)), buyers, shops, cards.between(3, 10, len(buyers)))


def small_change(cards: Cards) -> None:
    """Ticket machines take tiny sums all the time, and a festival's stall from a crowd in one evening."""
    for role, length in ("ticket machine", cards.days), ("festival stall", 6 * HOUR):
        tills = cards.new(1 + len(cards.terminals) / 400, role, "terminal")
        till = cards.repeat(np.arange(len(tills)), 80)
        time = cards.rng.uniform(0, cards.days - length, len(tills))[till] + length * cards.rng.random(
            len(till)
        )
        fare = cards.unit * cards.between(1, 5, len(tills))[till] * cards.rng.integers(1, 4, len(till))
        cards.add(time, cards.rng.choice(cards.customers, len(till)), tills[till], amount=fare)


def stolen_card(cards: Cards) -> None:
    """For hours or weeks a thief spends several times the usual, near the owner's home or anywhere."""
    card, count = cards.accuse(cards.cast(1, "stolen card"), "stolen card"), cards.count(3, 15)
    cards.stay(card)
    (time,) = cards.place(cards.rng.uniform(0, cards.between(HOUR, 14), count), earliest=0.15)
    reach = cards.one_of({cards.reach / 2 / len(cards.terminals): 0.5, 0.5: 0.5})
    terminals = cards.near(
        card / len(cards.customers), cards.terminals, cards.rng.uniform(-reach, reach, count)
    )
    cards.buy(time, card, terminals, cards.between(2.5, 8))


def card_testing(cards: Cards) -> None:
    """Stolen numbers are tried with tiny sums at one terminal, and some are then used for large ones."""
    terminal = cards.crooked_terminal("testing terminal")
    victims = cards.rng.choice(cards.customers, cards.count(8, 50), replace=False)
    tests = cards.rng.exponential(cards.between(MINUTE / 6, 10 * MINUTE), len(victims)).cumsum()
    used = cards.chance(0.15, len(victims))
    tests, uses = cards.place(tests, tests + cards.between(HOUR, 3, len(victims)))
    cards.add(tests, victims, terminal, amount=cards.unit * cards.between(0.3, 2, len(victims)))
    cards.buy(uses[used], victims[used], cards.rng.choice(cards.terminals, used.sum()), 6)


def odd_amount(cards: Cards) -> None:
    """One payment, far above anything that this customer spends."""
    card = cards.accuse(cards.cast(1, "stolen card"), "stolen card")
    cards.stay(card)
    terminal = cards.near(card / len(cards.customers), cards.terminals, np.zeros(1))
    cards.buy(cards.anytime(1), card, terminal, cards.between(12, 60))


def compromised_terminal(cards: Cards) -> None:
    """For some weeks every payment at one terminal is fraud, and looks like any other."""
    terminal = cards.crooked_terminal("compromised terminal")
    ((start, end),) = cards.place(np.array([0, min(cards.between(7, 35), cards.days / 2)]))
    start, end = np.floor(start), np.floor(end)
    cards.breaches.append((terminal[0], start, end, cards.scheme))
    local = cards.near((terminal - cards.terminals[0]) / len(cards.terminals), cards.customers, np.zeros(1))
    cards.buy(cards.rng.uniform(start, end, 1), local, terminal)  # so that even a quiet one has a row


CARDS = Family(
    Cards,
    (holidays, large_purchases, small_change),
    {
        "stolen card": stolen_card,
        "card testing": card_testing,
        "odd amount": odd_amount,
        "compromised terminal": compromised_terminal,
    },
)
