"""What a typology's search returns, and the measures of chance and stake that all of them share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlog1py

from arc_core.features.runs import Runs
from arc_core.features.timeline import Timeline
from arc_core.patterns.config import PatternConfig


@dataclass(frozen=True, eq=False)
class Matches:
    """Any number of matches of one typology."""

    typology: str
    evidence: np.ndarray  # positive, one for each match
    hubs: np.ndarray  # the node at the centre of each; NOBODY where its members are equals
    numbers: np.ndarray  # with `events`: which match holds which event
    events: np.ndarray
    principals: tuple[str, ...] = ()  # parties whose every node in these events is at the core

    @classmethod
    def above_zero(
        cls,
        typology: str,
        evidence: np.ndarray,
        hubs: np.ndarray,
        numbers: np.ndarray,
        events: np.ndarray,
        principals: tuple[str, ...] = (),
    ) -> Matches:
        """Of these candidates, those with positive evidence."""
        kept = evidence > 0
        held = kept[numbers]
        renumbered = (np.cumsum(kept) - 1)[numbers[held]]
        return cls(typology, evidence[kept], hubs[kept], renumbered, events[held], principals)


class Search:
    """One table under examination. `caveats` collects the places where a search was cut short."""

    def __init__(self, timeline: Timeline, config: PatternConfig) -> None:
        self.timeline, self.config = timeline, config
        self.caveats: list[str] = []

    @cached_property
    def stakes(self) -> np.ndarray:
        """How much each event matters, from 0 to 1: by its amount, or else by how rare a step it is."""
        timeline, config = self.timeline, self.config
        if timeline.priced:
            return timeline.percentiles**config.stake_power
        return config.usual_stake + (1 - config.usual_stake) * np.tanh(
            (timeline.rarity / config.rare_step) ** 2
        )

    def stake_of(self, runs: Runs) -> np.ndarray:
        return runs.total(self.stakes) / runs.sizes

    def damped(self, nats: np.ndarray) -> np.ndarray:
        """Chance is no model of weddings and paydays, so a huge surprisal counts as a large one."""
        return self.config.damping * np.arcsinh(np.maximum(nats, 0) / self.config.damping)


def binomial_surprisal(hits: np.ndarray, trials: np.ndarray, chance: np.ndarray | float) -> np.ndarray:
    """Minus the log of the chance of just so many hits; 0 unless they are more than expected."""
    chance = np.clip(chance, 1e-12, 1 - 1e-12)
    ways = gammaln(trials + 1) - gammaln(hits + 1) - gammaln(trials - hits + 1)
    return np.where(
        hits > trials * chance, -ways - hits * np.log(chance) - xlog1py(trials - hits, -chance), 0
    )


def burst_surprisal(counts: np.ndarray, totals: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """How unlikely it is that, of `totals` events spread evenly, any `counts` fall within these gaps."""
    return binomial_surprisal(counts - 1, totals - 1, gaps) - np.log(totals)


def unbeaten(candidates: Runs, evidence: np.ndarray) -> np.ndarray:
    """Of overlapping candidates, those that are the strongest for every one of their items."""
    rank = np.argsort(np.argsort(evidence, kind="stable"))
    strongest = np.zeros(candidates.items.max(initial=0) + 1, rank.dtype)
    np.maximum.at(strongest, candidates.items, rank[candidates.numbers])
    return candidates.highest(strongest) == rank
