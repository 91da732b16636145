"""What all families share while a table is made: drawing settings, casting nodes and collecting rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from arc_core.graph import Relation

T = TypeVar("T")
HONEST = -1  # in place of a scheme's number
MINUTE, HOUR, MONTH = 1 / 1440, 1 / 24, 365 / 12  # times are counted in days, from a Monday's midnight


class Draft(ABC):
    """One table in the making. A family's constructor draws its world, and `live` adds the honest rows."""

    PARTIES: ClassVar[tuple[str, ...]]
    RELATIONS: ClassVar[tuple[Relation, ...]]
    KINDS: ClassVar[dict[str, str]]  # the letters that each kind's ids begin with; the main kind first
    IDENTIFIER_KINDS: ClassVar[frozenset[str]] = frozenset()
    CATEGORIES: ClassVar[dict[str, tuple[str, ...]]] = {}  # these columns are filled with codes
    ROW_ID: ClassVar[str] = "event_id"
    SIZES: ClassVar[tuple[int, int]]  # the range that `num_nodes` is drawn from
    NODES_A_ROUND: ClassVar[tuple[int, int]] = (3000, 12_000)  # for which each typology is planted once
    SPANS: ClassVar[tuple[int, int]] = (14, 365)
    RESOLUTIONS: ClassVar[dict[str, float]] = {"second": 0.45, "minute": 0.25, "day": 0.2, "order": 0.1}

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        self.rng, self._fixed = rng, fixed
        self.settings: dict[str, Any] = {}
        self.size = self.setting("num_nodes", self.count(*self.SIZES))
        self.days = self.setting("days", self.count(*self.SPANS))
        self.resolution = self.setting("resolution", self.one_of(self.RESOLUTIONS))
        self.night = self.setting("night", self.between(0.02, 0.5))  # activity then, against the day's
        self.cover = self.setting("cover", rng.uniform(0.15, 1))  # the culprits who lead an ordinary life too
        self.total = 0
        self.batches: list[dict[str, np.ndarray]] = []
        self.kinds: list[tuple[np.ndarray, int]] = []
        self.roles: list[tuple[np.ndarray, str]] = []
        self.stays: list[tuple[np.ndarray, ArrayLike, ArrayLike, ArrayLike]] = []
        self.culprits: list[tuple[np.ndarray, int]] = []
        self.scheme = HONEST  # the one that is being planted
        self.uncast = np.empty(0, int)  # ordinary nodes of the main kind, in random order

    @abstractmethod
    def live(self) -> None:
        """Add the honest rows."""

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        """The columns as the file has them, given all rows in time order."""
        return rows

    def spell(self, kind: str, numbers: np.ndarray) -> pd.Series | None:
        """Ids for these distinct random numbers, where the kind's letters and the digits will not do."""
        return None

    def respell(self, party: str, ids: pd.Series) -> pd.Series:
        """Other ways to write these ids, for the rows whose column `respelt <party>` is set."""
        return ids

    def setting(self, name: str, drawn: T) -> T:
        """What the seed drew, unless the caller fixed it."""
        self.settings[name] = self._fixed.get(name, drawn)
        return self.settings[name]

    def between(self, low: float, high: float, size: Any = None) -> Any:
        """Log-uniform, so that every order of magnitude is as likely."""
        return low * (high / low) ** self.rng.random(size)

    def count(self, low: float, high: float) -> int:
        return int(self.between(low, high + 1))

    def one_of(self, chances: Mapping[T, float]) -> T:
        return list(chances)[self.rng.choice(len(chances), p=list(chances.values()))]

    def chance(self, share: ArrayLike, size: Any = None) -> Any:
        return self.rng.random(size) < share

    def some(self, nodes: np.ndarray, share: float) -> np.ndarray:
        return nodes[self.chance(share, len(nodes))]

    def popular(self, nodes: np.ndarray, size: Any, skew: float = 3) -> np.ndarray:
        """Draws in which the first nodes come up far more often than the last; a `skew` of 1 is even."""
        return nodes[(len(nodes) * self.rng.random(size) ** skew).astype(int)]

    def repeat(self, nodes: np.ndarray, mean: float, spread: float = 0.8) -> np.ndarray:
        """Each node about `mean` times, some much more often than others."""
        rates = mean * self.rng.lognormal(-(spread**2) / 2, spread, len(nodes))
        return np.repeat(nodes, self.rng.poisson(rates))

    def anytime(self, size: Any = None) -> Any:
        return self.rng.uniform(0, self.days, size)

    def partners(self, nodes: np.ndarray, among: np.ndarray, loyalty: float, skew: float) -> np.ndarray:
        """For each entry, with the chance `loyalty`, one of that node's few regular partners; else anyone."""
        regulars = self.popular(among, (self.total, 5), skew)
        regular = regulars[nodes, self.popular(np.arange(5), len(nodes), 2)]
        return np.where(self.chance(loyalty, len(nodes)), regular, self.popular(among, len(nodes), skew))

    def repeats(self, rows: dict[str, np.ndarray]) -> np.ndarray:
        """All of each pair's honest rows but a random one, as keeping the first would crowd the start."""
        order = self.rng.permutation(len(rows["time"]))
        sources, targets = (rows[party][order] for party in self.RELATIONS[0])
        spare = rows["scheme"] == HONEST
        spare[order[np.unique(sources * (self.total + 1) + targets, return_index=True)[1]]] = False
        return spare

    def every(self, period: ArrayLike, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For series that start at `first` and recur: the series of each occurrence, and its time."""
        period = np.broadcast_to(period, first.shape)
        counts = np.ceil((self.days - first) / period).clip(0).astype(int)
        series = np.repeat(np.arange(len(first)), counts)
        turns = np.arange(len(series)) - (counts.cumsum() - counts)[series]
        return series, first[series] + turns * period[series]

    def place(self, *legs: np.ndarray, earliest: float = 0.05) -> list[np.ndarray]:
        """An episode's times, fitted into the span at a random start after its share `earliest`."""
        room, length = (0.99 - earliest) * self.days, max(leg.max() for leg in legs) + 1e-9
        squeeze = min(1, 0.95 * room / length)
        start = earliest * self.days + self.rng.uniform(0, room - squeeze * length)
        return [start + squeeze * leg for leg in legs]

    def new(self, count: float, role: str, kind: str | None = None) -> np.ndarray:
        """At least one new node, of the main kind unless said."""
        nodes = self.total + np.arange(max(1, round(count)))
        self.total += len(nodes)
        self.kinds.append((nodes, list(self.KINDS).index(kind) if kind else 0))
        return self.name(nodes, role)

    def name(self, nodes: np.ndarray, role: str) -> np.ndarray:
        self.roles.append((nodes, role))
        return nodes

    def cast(self, count: float, role: str) -> np.ndarray:
        """Ordinary nodes that have no part yet, or new ones when those run out."""
        count = max(1, round(count))
        if count > len(self.uncast):
            return self.new(count, role)
        nodes, self.uncast = self.uncast[:count], self.uncast[count:]
        return self.name(nodes, role)

    def accuse(self, nodes: np.ndarray, role: str) -> np.ndarray:
        self.culprits.append((nodes, self.scheme))
        return self.name(nodes, role)

    def recruit(self, count: int, role: str) -> np.ndarray:
        """Culprits, of whom some keep all their ordinary life, some a part and some none."""
        nodes = self.accuse(self.cast(count, role), role)
        self.stay(
            nodes, share=np.where(self.chance(self.cover, count), 1, self.rng.uniform(-0.5, 0.5, count))
        )
        return nodes

    @contextmanager
    def honestly(self) -> Iterator[None]:
        """Within a scheme, add rows that are no part of it."""
        scheme, self.scheme = self.scheme, HONEST
        yield
        self.scheme = scheme

    def stay(
        self, nodes: np.ndarray, since: ArrayLike = 0, until: ArrayLike = np.inf, share: ArrayLike = 1
    ) -> None:
        """Keep these nodes' honest rows only within these times, and with this share of their partners."""
        self.stays.append((nodes, since, until, share))

    def come_and_go(self, nodes: np.ndarray, share: float) -> None:
        """A share of these nodes arrive during the span, and half as many leave."""
        since = np.where(self.chance(share, len(nodes)), self.anytime(len(nodes)), 0)
        until = np.where(self.chance(share / 2, len(nodes)), self.rng.uniform(since, self.days), np.inf)
        self.stay(nodes, since, until)

    def add(self, time: ArrayLike, *parties: ArrayLike, by_day: bool = True, **columns: ArrayLike) -> None:
        """Add rows; the arguments are broadcast, and a column that is left out is 0.

        With `by_day`, times are drawn towards the waking hours of their day, and keep their order.
        """
        cells = {"time": self._waking(np.asarray(time)) if by_day else time, "scheme": self.scheme}
        cells |= dict(zip(self.PARTIES, parties, strict=True)) | columns
        self.batches.append(
            dict(zip(cells, map(np.ravel, np.broadcast_arrays(*cells.values())), strict=True))
        )

    def _waking(self, time: np.ndarray) -> np.ndarray:
        hours = np.array([0, 7, 9, 18, 22, 24]) * HOUR
        passed = np.append(0, np.cumsum(np.diff(hours) * [self.night, 0.6, 1, 0.6, self.night]))
        day = np.floor(time)
        return day + np.interp(time - day, passed / passed[-1], hours)
