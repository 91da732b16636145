"""Bank transfers among people, small businesses, merchants and employers."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.population import DAYS
from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World

CARD, APP, WIRE = range(3)
PERSONAL, STUDENT, BUSINESS, MERCHANT = range(4)
REPORTING_LIMIT = 10_000


class Payments(World):
    PREFIX = "acct"
    CATEGORIES: ClassVar = {
        "channel": ("card", "app", "wire"),
        "account_type": ("personal", "student", "business", "merchant"),
        "region": ("north", "east", "south", "west", "central"),
    }

    def populate(self) -> None:
        rng, people, count = self.rng, self.people, self.num_nodes
        kind = rng.choice(3, count, p=[0.72, 0.18, 0.1])
        kind[people.hubs] = MERCHANT
        wealth = people.by_community(rng.normal(0, 0.3, count)) + rng.normal(0, 0.45, count)
        self.usual = np.array([60, 25, 400, 150])[kind] * np.exp(wealth)
        home = people.by_community(rng.integers(5, size=count))
        self.profile = {
            "account_type": kind,
            "account_age_days": (DAYS - people.joined).astype(int),
            "region": np.where(self.chance(0.85, count), home, rng.integers(5, size=count)),
            "balance": self.usual * rng.lognormal(3, 0.9, count),
            "credit_score": np.where(self.chance(0.06, count), np.nan, rng.normal(680, 60, count).round()),
        }
        staff = people.members[self.chance(0.25, len(people.members))]
        paydays = np.tile(np.arange(24.3, DAYS, 30), len(staff))
        employers, staff = people.hubs_near(staff).repeat(3), staff.repeat(3)
        paid = paydays > people.joined[staff]
        self.add(
            employers[paid],
            staff[paid],
            amount=25 * self.usual[staff[paid]].clip(max=200),
            time=paydays[paid],
            channel=WIRE,
        )
        self._pay(*people.teams(0.04).pairs(0.5, rng))
        self._pay(people.hubs, people.contacts(people.hubs))

    def behave(self, nodes: np.ndarray) -> None:
        shopping = self.chance(0.3, len(nodes))
        payees = np.where(shopping, self.people.hubs_near(nodes), self.people.contacts(nodes))
        self._pay(nodes, payees)
        again, back = self.chance(0.25, len(nodes)), self.chance(0.15, len(nodes)) & ~shopping
        self._pay(np.r_[nodes[again], payees[back]], np.r_[payees[again], nodes[back]])

    def _pay(self, payers: np.ndarray, payees: np.ndarray) -> None:
        count = len(payers)
        amount = self._amounts(payers) * np.where(self.chance(0.01, count), 12, 1)
        channel = np.where(self.profile["account_type"][payees] == MERCHANT, CARD, APP)
        channel[self.chance(amount / (amount + 1500), count)] = WIRE
        younger = np.where(self.people.joined[payers] > self.people.joined[payees], payers, payees)
        self.add(payers, payees, amount=amount, time=self.daytime(younger), channel=channel)

    def _amounts(self, payers: np.ndarray) -> np.ndarray:
        return self.usual[payers] * self.rng.lognormal(0, 0.8, len(payers))

    def _move(self, payers: np.ndarray, payees: np.ndarray, amount: np.ndarray, time: np.ndarray) -> None:
        channel = np.where(self.chance(self.level(0.3, 0.95), len(payers)), WIRE, APP)
        self.add(payers, payees, amount=amount, time=time, channel=channel)

    def _loot(self, count: int) -> np.ndarray:
        """Large sums that stay under the reporting limit."""
        return REPORTING_LIMIT * self.rng.uniform(0.8, 0.99, count) * 0.03 ** self.level(1, 0)

    def _circulate(self, gang: Teams, sums: np.ndarray) -> None:
        """Pass a sum round each gang several times, every member keeping a small cut."""
        for _ in range(round(self.level(2, 5))):
            amount = (sums * self.rng.uniform(0.95, 1, len(gang)))[gang.first] * 0.99**gang.rank
            time = self.burst(gang.nodes, 0)[gang.first] + gang.rank * self.level(0.6, 0.02)
            self._move(gang.nodes, gang.following, amount, time)

    def ring(self, gang: Teams) -> None:
        self._circulate(gang, self._loot(len(gang)))
        self.blend_in(gang)

    def camouflaged_ring(self, gang: Teams) -> None:
        """Long-standing accounts, and sums that would suit them."""
        self._circulate(gang, self.usual[gang.nodes] * self.level(2, 8))

    def _smurf(self, gang: Teams) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        member = self.several(np.flatnonzero(gang.rank > 0), self.level(1.5, 4))
        leaders = gang.leader[member]
        self.blend_in(gang)
        return gang.nodes[member], leaders, self._loot(len(member)), self.burst(leaders, self.level(8, 2))

    def fan_in(self, gang: Teams) -> None:
        self._move(*self._smurf(gang))

    def fan_out(self, gang: Teams) -> None:
        smurfs, leaders, amount, time = self._smurf(gang)
        self._move(leaders, smurfs, amount, time)

    def mule(self, gang: Teams) -> None:
        """Money from strangers leaves again soon, nearly whole."""
        mules = self.several(gang.nodes, self.level(2, 5))
        amount, time = self._loot(len(mules)), self.daytime(mules)
        exits = self.people.strangers(len(gang))[np.searchsorted(gang.nodes, mules)]
        self._move(self.people.strangers(len(mules)), mules, amount, time)
        self._move(mules, exits, 0.96 * amount, time + self.rng.exponential(self.level(1, 0.03), len(mules)))

    def takeover(self, gang: Teams) -> None:
        """An ordinary account is drained within hours."""
        victims = self.several(gang.nodes, self.level(2, 6))
        amount = self._amounts(victims) * self.level(4, 25)
        self._move(victims, self.people.strangers(len(victims)), amount, self.burst(victims, 0.1))
        self.profile["balance"][gang.nodes] *= self.level(0.5, 0.01)

    def card_testing(self, gang: Teams) -> None:
        cards = self.several(gang.nodes, self.level(4, 16))
        shops = self.people.hubs_near(self.people.strangers(len(cards)))
        amount = self._amounts(cards) * self.level(0.5, 0.03)
        self.add(cards, shops, amount=amount, time=self.burst(cards, self.level(0.5, 0.02)), channel=CARD)

    TYPOLOGIES: ClassVar = {
        "laundering ring": Typology(ring, (4, 8), newcomers=True),
        "camouflaged ring": Typology(camouflaged_ring, (3, 7)),
        "fan-in": Typology(fan_in, (6, 12), newcomers=True),
        "fan-out": Typology(fan_out, (6, 12)),
        "mule": Typology(mule, newcomers=True),
        "account takeover": Typology(takeover),
        "burst": Typology(card_testing),
    }
