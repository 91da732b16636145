"""Many small teams of nodes, honest or gangs, handled all at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Teams:
    """The members of a team are consecutive in `nodes`. The other arrays are aligned with it."""

    nodes: np.ndarray
    first: np.ndarray  # where the member's team starts
    size: np.ndarray

    @classmethod
    def split(cls, nodes: np.ndarray, smallest: int, largest: int, rng: np.random.Generator) -> Teams:
        """Cut `nodes` into teams. A remainder below `smallest` joins the last team."""
        cuts = rng.integers(smallest, largest + 1, len(nodes)).cumsum()
        bounds = np.r_[0, cuts[cuts <= len(nodes) - smallest], len(nodes)]
        sizes = np.diff(bounds)
        return cls(nodes, bounds[:-1].repeat(sizes), sizes.repeat(sizes))

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def rank(self) -> np.ndarray:
        """Each member's place in its team; the leader's is 0."""
        return np.arange(len(self)) - self.first

    @property
    def leader(self) -> np.ndarray:
        return self.nodes[self.first]

    @property
    def following(self) -> np.ndarray:
        """The next member, round the team."""
        return self.nodes[self.first + (self.rank + 1) % self.size]

    def pairs(self, density: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """That share of the pairs within each team, each in a random direction."""
        rank = self.rank
        later = np.arange(len(self)).repeat(rank)
        earlier = self.first[later] + np.arange(len(later)) - (rank.cumsum() - rank)[later]
        ends = self.nodes[np.stack([earlier, later])[:, rng.random(len(later)) < density]]
        sources, targets = np.where(rng.random(ends.shape[1]) < 0.5, ends, ends[::-1])
        return sources, targets
