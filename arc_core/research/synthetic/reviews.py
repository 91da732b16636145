"""Reviewers and the products that they rate."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World


class Reviews(World):
    PREFIX = "reviewer"
    HUB_KIND = "product"
    HUB_SHARE = 0.18
    CATEGORIES: ClassVar = {"purchase": ("unverified", "verified")}

    def populate(self) -> None:
        rng, people, count = self.rng, self.people, self.num_nodes
        self.quality = rng.normal(3.8, 0.7, count)
        self.leniency = rng.choice([-0.8, 0, 1.2], count, p=[0.15, 0.65, 0.2])
        self.wordiness = rng.lognormal(3.8, 0.5, count)
        self.binges = self.chance(0.1, count)  # honest people who write all their reviews in one sitting
        neighbours = people.members[
            np.searchsorted(people.members, people.hubs).clip(max=len(people.members) - 1)
        ]
        self._review(neighbours, people.hubs)

    def behave(self, nodes: np.ndarray) -> None:
        self._review(nodes, self.people.hubs_near(nodes))

    def _review(self, reviewers: np.ndarray, products: np.ndarray) -> None:
        count = len(reviewers)
        opinion = self.quality[products] + self.leniency[reviewers] + self.rng.normal(0, 0.8, count)
        self.add(
            reviewers,
            products,
            rating=np.where(self.chance(0.04, count), 1, opinion.round().clip(1, 5)).astype(int),
            time=np.where(self.binges[reviewers], self.burst(reviewers, 1), self.daytime(reviewers)),
            words=np.ceil(self.wordiness[reviewers] * self.rng.lognormal(0, 0.6, count)).astype(int),
            purchase=self.chance(0.85, count).astype(int),
        )

    def _fake(self, reviewers: np.ndarray, products: np.ndarray, time: np.ndarray) -> None:
        """Praise for a weak product, or an attack on a strong one."""
        count = len(reviewers)
        softened = self.chance(self.level(0.35, 0), count)
        words = self.wordiness[reviewers] * self.level(0.9, 0.2) * self.rng.lognormal(0, 0.4, count)
        self.add(
            reviewers,
            products,
            rating=np.where(self.quality[products] < 4.2, 5 - softened, 1 + softened),
            time=time,
            words=np.ceil(words).astype(int),
            purchase=self.chance(self.level(0.75, 0.05), count).astype(int),
        )

    def _clients(self, count: int) -> np.ndarray:
        """Products that pay for reviews: the worse of two."""
        offers = self.rng.choice(self.people.hubs, (2, count))
        return offers[self.quality[offers].argmin(axis=0), np.arange(count)]

    def _campaigns(self, gang: Teams, count: int) -> None:
        for campaign in range(count):
            joins = self.chance(self.level(0.6, 0.9) if campaign else 1, len(gang))
            products = self._clients(len(gang))[gang.first]
            time = self.burst(gang.leader, self.level(8, 1.5))
            self._fake(gang.nodes[joins], products[joins], time[joins])

    def block(self, gang: Teams) -> None:
        self._campaigns(gang, round(self.level(3, 7)))

    def camouflaged_block(self, gang: Teams) -> None:
        self._campaigns(gang, round(self.level(3, 5)))

    def throwaway(self, gang: Teams) -> None:
        self._campaigns(gang, 1)

    def spree(self, gang: Teams) -> None:
        reviewers = self.several(gang.nodes, self.level(4, 12))
        self._fake(reviewers, self._clients(len(reviewers)), self.burst(reviewers, self.level(1, 0.05)))

    def extremist(self, gang: Teams) -> None:
        reviewers = self.several(gang.nodes, self.level(3, 7))
        self._fake(reviewers, self.people.hubs_near(reviewers), self.daytime(reviewers))

    TYPOLOGIES: ClassVar = {
        "dense block": Typology(block, (7, 14), newcomers=True),
        "camouflaged block": Typology(camouflaged_block, (7, 20)),
        "throw-away": Typology(throwaway, (5, 15), newcomers=True),
        "burst": Typology(spree),
        "extreme ratings": Typology(extremist, newcomers=True),
    }
