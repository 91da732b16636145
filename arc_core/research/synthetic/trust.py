"""Traders on a marketplace who rate one another from -10 to 10."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World


class Trust(World):
    PREFIX = "trader"

    def populate(self) -> None:
        people = self.people
        self.warmth = self.rng.lognormal(0.4, 0.5, self.num_nodes)
        self.disputes = self.rng.beta(0.5, 12, self.num_nodes)
        self._trade(people.hubs, people.contacts(people.hubs))
        friends, others = people.teams(0.03).pairs(0.5, self.rng)
        self._rate(friends, others, 6, self.daytime(friends))

    def behave(self, nodes: np.ndarray) -> None:
        with_dealer = self.chance(0.25, len(nodes))
        self._trade(nodes, np.where(with_dealer, self.people.hubs_near(nodes), self.people.contacts(nodes)))

    def _trade(self, buyers: np.ndarray, sellers: np.ndarray) -> None:
        time = self.daytime(buyers)
        soured, back = self.chance(self.disputes[sellers], len(buyers)), self.chance(0.7, len(buyers))
        self._rate(buyers, sellers, np.where(soured, -4, self.warmth[buyers]), time)
        self._rate(
            sellers[back], buyers[back], np.where(soured, -2, self.warmth[sellers])[back], time[back] + 0.1
        )

    def _rate(
        self, raters: np.ndarray, rated: np.ndarray, about: float | np.ndarray, time: np.ndarray
    ) -> None:
        strength = (np.abs(about) * self.rng.lognormal(0, 0.5, len(raters))).round().clip(1, 10)
        self.add(raters, rated, rating=(np.sign(about) * strength).astype(int), time=time)

    def exit_scam(self, gang: Teams) -> None:
        """Victims complain within days of one another, and some are rated down in return."""
        scammers = self.several(gang.nodes, self.level(2, 7))
        victims = self.people.contacts(self.people.contacts(scammers))
        time, back = self.burst(scammers, self.level(8, 2)), self.chance(0.3, len(scammers))
        self._rate(victims, scammers, self.level(-4, -10), time)
        self._rate(scammers[back], victims[back], -8, time[back] + 0.1)

    def scammer(self, gang: Teams) -> None:
        self.exit_scam(gang)
        self.blend_in(gang)

    def sybils(self, gang: Teams) -> None:
        for _ in range(2):
            raters, rated = gang.pairs(self.level(0.25, 0.7), self.rng)
            leaders = gang.leader[np.searchsorted(gang.nodes, raters)]
            self._rate(raters, rated, self.level(3, 10), self.burst(leaders, self.level(8, 1)))
        self.blend_in(gang)

    def slander(self, gang: Teams) -> None:
        for _ in range(round(self.level(2, 4))):
            rivals = self.people.hubs_near(gang.nodes)[gang.first]
            self._rate(gang.nodes, rivals, self.level(-4, -10), self.burst(gang.leader, 3))

    TYPOLOGIES: ClassVar = {
        "scammer": Typology(scammer, newcomers=True),
        "exit scam": Typology(exit_scam),
        "sybil group": Typology(sybils, (5, 12), newcomers=True),
        "slander": Typology(slander, (3, 7)),
    }
