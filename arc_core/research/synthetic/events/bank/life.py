"""A bank's ordinary customers: salaries, rent, bills, shopping, friends, trade and cash."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from arc_core.graph import NOBODY, Relation
from arc_core.research.synthetic.events.draft import MONTH, Draft

TRANSFER, CARD, DEBIT, CASH = range(4)


class Bank(Draft):
    PARTIES = ("payer", "payee")
    RELATIONS = (Relation("payer", "payee"),)
    KINDS: ClassVar = {"account": "A"}
    CATEGORIES: ClassVar = {
        "channel": ("transfer", "card", "direct debit", "cash"),
        "currency": ("EUR", "USD", "GBP", "SEK", "JPY"),
    }
    ROW_ID = "transaction_id"
    SIZES = (1200, 6000)

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        # Prices below are written as if in euros; `unit` turns them into the bank's own currency.
        scale = self.setting("scale", self.one_of({1: 0.55, 10: 0.2, 100: 0.15, 1000: 0.1}))
        self.unit = scale * self.between(0.6, 1.6)
        limit = self.one_of({10_000: 0.4, 15_000: 0.2, 5000: 0.2, 3000: 0.1, 2000: 0.1})
        self.threshold = self.setting("threshold", limit * scale)
        self.coin = scale
        self.currencies = self.setting("currencies", self.one_of({1: 0.65, 2: 0.15, 3: 0.1, 5: 0.1}))
        self.outside = self.setting("outside", self.one_of({"none": 0.45, "blank": 0.25, "hub": 0.3}))
        self.trade_outside = self.setting("trade_outside", self.chance(0.3) and self.outside != "none")
        self.one_off = self.setting("one_off", bool(self.chance(0.12)))  # pairs hardly ever repeat
        self.loyalty = 0 if self.one_off else rng.uniform(0.5, 0.9)
        self.has_channel = self.setting("channel", bool(self.chance(0.6)))
        self.activity = self.setting("activity", self.between(6, 30))  # card payments a person, in the span
        self.pace = self.setting(
            "pace", self.between(0.02, min(3, self.days / 25))
        )  # days that dirty money rests
        self.stakes = self.setting("stakes", self.between(700, 30_000))

        self.people = self.new(0.86 * self.size, "person")
        self.uncast = rng.permutation(self.people)
        self.shops = self.new(self.size * self.between(0.03, 0.1), "shop")
        self.employers = self.new(self.size * self.between(0.008, 0.03), "employer")
        self.landlords = self.new(self.size * self.between(0.008, 0.03), "landlord")
        self.utilities = self.new(3 + self.size**0.25, "utility")
        self.exchanges = self.new(2 + self.size / 3000, "exchange")
        self.world = self.new(1, "outside")[0] if self.outside == "hub" else NOBODY
        self.income = self.money(2400, rng.uniform(0.3, 0.6), len(self.people))  # people are numbered from 0

    def money(self, median: ArrayLike, spread: float, size: Any = None) -> Any:
        return self.unit * np.asarray(median) * self.rng.lognormal(0, spread, size)

    def rounded(self, amounts: np.ndarray, share: float = 1) -> np.ndarray:
        """A share of the amounts cut to one or two significant digits, as people choose them."""
        step = 10 ** (np.floor(np.log10(amounts)) - self.chance(0.6, np.shape(amounts)))
        return np.where(self.chance(share, np.shape(amounts)), amounts // step * step, amounts)

    def pay(
        self, time: ArrayLike, payer: ArrayLike, payee: ArrayLike, amount: ArrayLike, channel: int = TRANSFER
    ) -> None:
        self.add(time, payer, payee, amount=amount, channel=np.int8(channel))

    def monthly(self, day: np.ndarray, late: float = 0.3) -> tuple[np.ndarray, np.ndarray]:
        """As `every`, for payments that are due on this day of the month and come about `late` days after."""
        series, time = self.every(MONTH, (day + self._first_of_month) % MONTH)
        return series, np.floor(time) + self.rng.exponential(late, len(time))

    def live(self) -> None:
        self._first_of_month = self.rng.uniform(0, MONTH)
        self.come_and_go(self.people, self.setting("turnover", self.between(0.03, 0.25)))
        self.come_and_go(self.shops[len(self.shops) // 4 :], self.settings["turnover"])
        quiet = self.some(self.people, 0.05)
        self.stay(quiet, share=self.rng.uniform(0, 0.3, len(quiet)))
        self._salaries()
        self._bills()
        self._shopping()
        self._friends()
        self._trade()
        if self.outside != "none":
            self._cash()

    def _salaries(self) -> None:
        rng, staff = self.rng, self.some(self.people, self.rng.uniform(0.55, 0.9))
        firm = self.popular(np.arange(len(self.employers)), len(staff), 2.5)
        period = rng.choice([MONTH, 14, 7], len(self.employers), p=[0.8, 0.15, 0.05])
        payday = (
            np.where(period == MONTH, self._first_of_month + rng.uniform(24, 30, len(period)), 4) % period
        )
        who, time = self.every(period[firm], payday[firm])
        time = np.floor(time) + rng.random(len(period))[firm[who]] * 0.5 + rng.uniform(0, 0.004, len(who))
        varies = self.chance(0.4, len(staff))[who] * rng.normal(0, 0.07, len(who))
        pay = self.income[staff[who]] * period[firm[who]] / MONTH * np.exp(varies)
        self.pay(time, self.employers[firm[who]], staff[who], pay)

    def _bills(self) -> None:
        rng, tenants = self.rng, self.some(self.people, self.rng.uniform(0.25, 0.55))
        who, time = self.monthly(rng.integers(0, 4, len(tenants)), late=0.8)
        rent = self.rounded(self.income[tenants] * rng.uniform(0.2, 0.45, len(tenants)))
        self.pay(time, tenants[who], self.popular(self.landlords, len(tenants), 2)[who], rent[who])

        payers = self.repeat(self.people, self.between(0.5, 2), 0.3)
        firm = self.popular(np.arange(len(self.utilities)), len(payers), 2)
        who, time = self.monthly(rng.uniform(0, MONTH, len(payers)))
        tariff = self.money(35, 0.8, len(self.utilities))[firm] * rng.choice([1, 1.5, 2], len(payers))
        metered = (firm % 2)[who] * rng.normal(0, 0.25, len(who))
        self.pay(time, payers[who], self.utilities[firm[who]], tariff[who] * np.exp(metered), DEBIT)

    def _shopping(self) -> None:
        rng, buyers = self.rng, self.repeat(self.people, self.activity)
        shop = self.partners(buyers, np.arange(len(self.shops)), self.loyalty, rng.uniform(2, 4))
        price = self.money(28, 0.7, len(self.shops))[shop] * rng.lognormal(0, 0.7, len(shop))
        time = self.anytime(len(buyers))
        self.pay(time, buyers, self.shops[shop], price, CARD)
        back = self.some(np.arange(len(buyers)), 0.01)
        self.pay(
            time[back] + rng.exponential(4, len(back)),
            self.shops[shop[back]],
            buyers[back],
            price[back],
            CARD,
        )

        buyers = self.repeat(self.people, 0.05 + self.days / 700)  # a sofa, a holiday, a new roof
        sellers = np.where(
            self.chance(0.6, len(buyers)), *(rng.choice(g, len(buyers)) for g in (self.shops, self.people))
        )
        self.pay(
            self.anytime(len(buyers)), buyers, sellers, self.rounded(self.money(1500, 1, len(buyers)), 0.5)
        )

    def _friends(self) -> None:
        rng, payers = self.rng, self.repeat(self.people, self.activity * self.between(0.08, 0.5))
        near = (payers + rng.choice([-3, -2, -1, 1, 2, 3], len(payers))) % len(self.people)
        friends = np.where(
            self.chance(0.6, len(payers)), near, self.partners(payers, self.people, self.loyalty, 1)
        )
        time, amount = self.anytime(len(payers)), self.rounded(self.money(45, 1.2, len(payers)), 0.6)
        self.pay(time, payers, friends, amount)
        loans = self.some(np.arange(len(payers)), 0.1)
        self.pay(
            time[loans] + self.between(0.05, 30, len(loans)), friends[loans], payers[loans], amount[loans]
        )

    def _trade(self) -> None:
        firms = np.concatenate([self.employers, self.shops, self.landlords, self.utilities])
        payers = self.repeat(firms, self.activity * self.between(0.3, 1.2))
        invoice = self.money(1400, 0.9, self.total)[payers] * self.rng.lognormal(0, 0.9, len(payers))
        suppliers = self.partners(payers, firms, self.loyalty, 2)
        self.pay(self.anytime(len(payers)), payers, suppliers, self.rounded(invoice, 0.2))
        savers = self.repeat(self.some(self.people, 0.06), 2)
        stake = self.rounded(self.money(500, 1.3, len(savers)), 0.7)
        self.pay(self.anytime(len(savers)), savers, self.exchanges[savers % len(self.exchanges)], stake)

    def _cash(self) -> None:
        people = self.repeat(self.people, self.activity * self.between(0.05, 0.3))
        self.pay(
            self.anytime(len(people)),
            people,
            self.world,
            self.rounded(self.money(90, 0.9, len(people))),
            CASH,
        )
        people = self.repeat(self.people, 0.3)
        self.pay(
            self.anytime(len(people)),
            self.world,
            people,
            self.rounded(self.money(400, 1.3, len(people)), 0.7),
            CASH,
        )
        tills = self.name(self.some(self.shops, 0.25), "cash business")
        who, time = self.every(7, self.rng.uniform(0, 7, len(tills)))
        takings = self.money(2500, 0.8, len(tills))[who] * self.rng.lognormal(0, 0.3, len(who))
        self.pay(time, self.world, tills[who], takings, CASH)

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        rng, count = self.rng, len(rows["time"])
        kept = ~self.repeats(rows) | self.chance(0.03, count) if self.one_off else np.ones(count, bool)
        if self.currencies > 1:  # a payment is made in the currency of the account that gets it
            abroad = self.chance(self.between(0.05, 0.4), self.total + 1)
            held = (rng.integers(1, self.currencies, self.total + 1) * abroad).astype(np.int8)
            rows["currency"] = np.where(
                (rows["channel"] == CASH) | (rows.get("domestic", 0) > 0), 0, held[rows["payee"]]
            )
            rows["amount"] = rows["amount"] * np.array([1, 1.09, 0.85, 11.3, 162])[rows["currency"]]
        if self.trade_outside:  # shops, employers and utilities bank elsewhere
            seen = np.append(np.arange(self.total), NOBODY)
            seen[np.concatenate([self.shops, self.employers, self.utilities])] = self.world
            rows["payer"], rows["payee"] = seen[rows["payer"]], seen[rows["payee"]]
            kept &= rows["payer"] != rows["payee"]
        digits = 2 if self.coin < 100 else 0
        rows["amount"] = rows["amount"].round(digits).clip(10.0**-digits)
        unwritten = ["domestic"] if self.has_channel else ["domestic", "channel"]
        return {name: cells[kept] for name, cells in rows.items() if name not in unwritten}
