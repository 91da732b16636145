"""Who there is, how active they are, and whom they tend to deal with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arc_core.research.synthetic.teams import Teams

DAYS = 90


@dataclass(frozen=True)
class Style:
    """What sets one graph of a family apart from another."""

    activity: float  # about how many ties a node starts
    tail: float  # spread of the logarithm of activity
    cohesion: float  # share of ties that stay in the community
    closure: float  # share of ties among close acquaintances, which makes triangles
    community_size: int
    blatancy: float  # 0 for careful fraud, 1 for obvious fraud

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Style:
        return cls(
            activity=1.5 * 5 ** rng.random(),
            tail=rng.uniform(0.7, 1.5),
            cohesion=rng.uniform(0.7, 0.97),
            closure=rng.uniform(0.15, 0.6),
            community_size=int(40 * 8 ** rng.random()),
            blatancy=rng.uniform(0.05, 0.85),
        )


class Population:
    """Established nodes sit in a row, cut into communities. Newcomers follow, and borrow a seat in the row.

    Ordinary ties lead only to established nodes, so a newcomer has just the ties that it is given.
    """

    def __init__(
        self, established: int, newcomers: int, hubs: int, style: Style, rng: np.random.Generator
    ) -> None:
        self.rng, self.style, self.established = rng, style, established
        self.num_nodes = established + newcomers
        size = min(style.community_size, established // 3)
        communities = Teams.split(np.arange(established), size // 2, size * 3 // 2, rng)
        self.seat = np.r_[np.arange(established), rng.integers(established, size=newcomers)]
        self._first, self._size = communities.first, communities.size
        self.hubs = (2 * np.arange(hubs) + 1) * established // (2 * hubs)
        self.members = np.setdiff1d(np.arange(established), self.hubs, assume_unique=True)
        self.activity = self.heavy_tailed(self.num_nodes, style.activity)
        self._by_activity = self.members.repeat(self.activity[self.members])
        self._by_popularity = self.hubs.repeat(self.heavy_tailed(hubs, 8))
        late = (rng.random(self.num_nodes) < 0.15) | (np.arange(self.num_nodes) >= established)
        self.joined = np.where(
            late, rng.uniform(0, DAYS - 10, self.num_nodes), -rng.exponential(900, self.num_nodes)
        )

    def heavy_tailed(self, count: int, mean: float) -> np.ndarray:
        """Whole numbers from 1 up, most of them small."""
        tail = self.style.tail
        return np.ceil(mean * self.rng.lognormal(-(tail**2) / 2, tail, count)).astype(int)

    def by_community(self, values: np.ndarray) -> np.ndarray:
        """From one random value for each node, the one that its community shares."""
        return values[self._first[self.seat]]

    def contacts(self, nodes: np.ndarray) -> np.ndarray:
        """Another node for each: a close acquaintance, or an active member, mostly of its community."""
        seat, count = self.seat[nodes], len(nodes)
        first, size = self._first[seat], self._size[seat]
        close = first + (seat - first + self.rng.choice([-3, -2, -1, 1, 2, 3], count)) % size
        chosen = np.where(
            self.rng.random(count) < self.style.closure, close, self._draw(self._by_activity, nodes)
        )
        return np.where(chosen == nodes, first + (seat - first + 1) % size, chosen)

    def hubs_near(self, nodes: np.ndarray) -> np.ndarray:
        """A hub for each node, by popularity, mostly of its community."""
        return self._draw(self._by_popularity, nodes)

    def strangers(self, count: int) -> np.ndarray:
        """Members drawn evenly, whatever their activity or community."""
        return self.rng.choice(self.members, count)

    def teams(self, share: float) -> Teams:
        """Honest close-knit groups, which a detector must tell from gangs."""
        rows = self.members[: len(self.members) // 8 * 8].reshape(-1, 8)
        return Teams.split(rows[self.rng.random(len(rows)) < share].ravel(), 8, 8, self.rng)

    def _draw(self, tickets: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Draw from sorted tickets, on which a node appears as often as its weight."""
        low = np.searchsorted(tickets, self._first)[self.seat[nodes]]
        high = np.searchsorted(tickets, self._first + self._size)[self.seat[nodes]]
        local = (self.rng.random(len(nodes)) < self.style.cohesion) & (high > low)
        return tickets[self.rng.integers(np.where(local, low, 0), np.where(local, high, len(tickets)))]
