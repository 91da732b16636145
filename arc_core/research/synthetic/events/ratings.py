"""Ratings, of products or of other members."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from arc_core.graph import Relation
from arc_core.research.synthetic.events.draft import HOUR, Draft
from arc_core.research.synthetic.events.family import Family


class Ratings(Draft):
    PARTIES = ("rater", "rated")
    RELATIONS = (Relation("rater", "rated"),)
    KINDS: ClassVar = {"member": "M", "product": "P"}
    ROW_ID = "rating_id"
    SIZES = (1500, 10_000)
    NODES_A_ROUND = (1500, 6000)
    SPANS = (60, 365)

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        self.mutual = self.setting("mutual", self.chance(0.4))  # members rate members, after a trade
        self.has_score = self.setting("score", self.chance(0.5))
        self.activity = self.setting("activity", self.between(3, 15))  # ratings a member, in the span
        self.members = self.new(self.size * (1 if self.mutual else 0.8), "member")
        self.uncast = rng.permutation(self.members)
        self.rated = self.members if self.mutual else self.newcomers(0.2 * self.size, "product")

    def newcomers(self, count: float, role: str) -> np.ndarray:
        """New nodes of the kind that is rated."""
        return self.new(count, role, "member" if self.mutual else "product")

    def active(self, count: int) -> np.ndarray:
        """Members, the busier the more often."""
        return self.popular(self.members, count, 2.5)

    def rate(
        self, time: np.ndarray, raters: np.ndarray, rated: np.ndarray, mean: Any, spread: float = 1
    ) -> None:
        score = self.rng.normal(mean, spread, np.shape(time)).round().clip(1, 5)
        self.add(time, raters, rated, score=score)

    def live(self) -> None:
        rng, count = self.rng, round(len(self.members) * self.activity)
        raters, rated = self.active(count), self.popular(self.rated, count, rng.uniform(2, 3.5))
        # Members rate in spells, and most have only one.
        spell = self.anytime(self.total)[raters] + rng.normal(
            0, self.between(1, self.days, self.total)[raters]
        )
        time = np.where(self.chance(rng.uniform(0.2, 0.8), count), spell % self.days, self.anytime(count))
        quality = rng.normal(4.1, 0.5, self.total)
        self.rate(time, raters, rated, quality[rated])
        if self.mutual:
            back = self.chance(rng.uniform(0.3, 0.8), count)
            later = time[back] + self.between(HOUR / 6, 3, back.sum())
            self.rate(later, rated[back], raters[back], quality[raters[back]])
        self.come_and_go(self.rated[len(self.rated) // 20 :], self.between(0.05, 0.4))

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        once = ~self.repeats(rows)
        return {name: cells[once] for name, cells in rows.items() if self.has_score or name != "score"}


def launches(site: Ratings) -> None:
    """Something new draws a crowd that then thins out."""
    new = site.newcomers(site.size * site.between(0.001, 0.005), "launch")
    which = site.repeat(np.arange(len(new)), 40)
    time = site.anytime(len(new))[which] + site.rng.exponential(site.between(1, 15, len(new))[which])
    site.rate(time, site.active(len(which)), new[which], 4.3)


def fans(site: Ratings) -> None:
    """Each part of a series is rated soon after it appears by some of the same fans, and by others."""
    for _ in range(1 + site.size // 3000):
        club, series = site.cast(site.count(15, 60), "fan"), site.newcomers(site.count(3, 9), "series")
        fan, part = np.nonzero(site.chance(site.rng.uniform(0.25, 0.55), (len(club), len(series))))
        raters, part = np.append(club[fan], site.active(2 * len(fan))), np.tile(part, 3)
        time = site.anytime(len(series))[part] + site.rng.exponential(site.between(2, 12), len(part))
        site.rate(time, raters, series[part], 4.6, 0.7)


def _crew(site: Ratings, density: float, window: float) -> None:
    """A crew rates the same little-known targets, each within `window` days, all high or all low."""
    crew = site.recruit(site.count(6, 30), "paid rater")
    targets = site.rng.choice(site.rated[len(site.rated) // 10 :], site.count(4, 14), replace=False)
    targets = targets[~np.isin(targets, crew)]
    member, target = np.nonzero(
        site.chance(density, (len(crew), len(targets))) | (np.arange(len(targets)) == 0)
    )
    start = site.rng.uniform(0, site.days * site.between(0.02, 0.6), len(targets))
    (time,) = site.place(start[target] + site.rng.uniform(0, window, len(target)))
    site.rate(time, crew[member], targets[target], site.one_of({5: 0.75, 1: 0.25}), 0.4)


def lockstep(site: Ratings) -> None:
    _crew(site, site.rng.uniform(0.65, 1), site.between(HOUR, 3))


def dense_block(site: Ratings) -> None:
    _crew(site, site.rng.uniform(0.7, 1), site.days * site.rng.uniform(0.2, 0.8))


def exit_scam(site: Ratings) -> None:
    """A seller earns a few good ratings, cheats many at once, draws their bad ratings and is gone."""
    seller = site.accuse(site.newcomers(1, "fraudster"), "fraudster")
    cheated, content = np.unique(site.active(site.count(6, 40))), site.active(site.count(1, 12))
    trust = site.days * site.between(0.03, 0.4)
    complaints = trust + site.rng.exponential(site.between(0.2, 4), len(cheated))
    early, late = site.place(site.rng.uniform(0, trust, len(content)), complaints)
    with site.honestly():
        site.rate(early, content, seller, 4.5)
    site.rate(late, cheated, seller, 1, 0.4)


RATINGS = Family(
    Ratings, (launches, fans), {"lockstep": lockstep, "dense block": dense_block, "exit scam": exit_scam}
)
