"""Friendships among people whose profiles follow their communities."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World

# The median of each number, and the spread of its logarithm.
NUMBERS = {
    "age": (34, 0.25),
    "posts_per_month": (12, 0.9),
    "photos": (60, 1.0),
    "likes_per_month": (90, 0.9),
    "groups_joined": (8, 0.6),
    "bio_length": (70, 0.6),
    "minutes_per_visit": (11, 0.5),
    "links_per_month": (5, 0.8),
}


class Social(World):
    PREFIX = "user"
    DIRECTED = False
    HUB_SHARE = 0.01
    CATEGORIES: ClassVar = {
        "interest": ("music", "sport", "games", "food", "travel", "science", "film", "crafts"),
        "language": ("en", "es", "de", "fr", "pt"),
        "device": ("phone", "tablet", "desktop"),
    }

    def populate(self) -> None:
        rng, people, count = self.rng, self.people, self.num_nodes
        likeness = rng.uniform(0.45, 0.85)
        traits = rng.normal(size=(3, count))  # hidden, so that columns are correlated
        for name, (median, spread) in NUMBERS.items():
            mix = rng.normal(size=4)
            own = mix @ np.r_[traits, rng.normal(size=(1, count))] / np.linalg.norm(mix)
            value = likeness**0.5 * people.by_community(own) + (1 - likeness) ** 0.5 * rng.permutation(own)
            self.profile[name] = (median * np.exp(spread * value)).round()
        for name, values in self.CATEGORIES.items():
            shared, own = rng.integers(len(values), size=(2, count))
            follows = self.chance(0 if name == "device" else likeness, count)
            self.profile[name] = np.where(follows, people.by_community(shared), own)
        self.profile["bio_length"][self.chance(0.1, count)] = np.nan
        self.profile["birth_month"] = rng.integers(1, 13, count)
        self.profile["posts_per_month"][people.hubs] *= 4
        self.add(people.hubs, people.contacts(people.hubs))
        self.add(*people.teams(0.08).pairs(0.8, rng))

    def behave(self, nodes: np.ndarray) -> None:
        to_celebrity = self.chance(0.1, len(nodes))
        self.add(nodes, np.where(to_celebrity, self.people.hubs_near(nodes), self.people.contacts(nodes)))

    def _copy_profiles(self, nodes: np.ndarray, models: np.ndarray, share: float) -> None:
        for values in self.profile.values():
            copied = self.chance(share, len(nodes))
            values[nodes[copied]] = values[models[copied]]

    def odd_profile(self, gang: Teams) -> None:
        for name, (_, spread) in NUMBERS.items():
            nodes = gang.nodes[self.chance(0.35, len(gang))]
            shift = spread * self.level(1.5, 3.5) * self.rng.choice([-1, 1], len(nodes))
            self.profile[name][nodes] = (self.profile[name][nodes] * np.exp(shift)).round()

    def stolen_profile(self, gang: Teams) -> None:
        self._copy_profiles(gang.nodes, self.people.strangers(len(gang)), self.level(0.7, 1))

    def random_friends(self, gang: Teams) -> None:
        fakes = self.several(gang.nodes, self.level(1.5, 3) * self.people.style.activity)
        self.add(fakes, self.people.strangers(len(fakes)))

    def bot_farm(self, gang: Teams) -> None:
        self._copy_profiles(gang.nodes, gang.leader, self.level(0.7, 0.98))
        self.add(*gang.pairs(self.level(0.15, 0.6), self.rng))
        bots = self.several(gang.nodes, self.people.style.activity)
        self.add(bots, self.people.strangers(len(bots)))

    TYPOLOGIES: ClassVar = {
        "odd profile": Typology(odd_profile),
        "stolen profile": Typology(stolen_profile),
        "random friends": Typology(random_friends, newcomers=True),
        "bot farm": Typology(bot_farm, (8, 20), newcomers=True),
    }
