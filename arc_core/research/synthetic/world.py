"""What all families share: casting the fraudsters, collecting rows, and making the Graph."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from arc_core.errors import InputError
from arc_core.graph import Graph, Role, Table
from arc_core.research.synthetic.population import DAYS, Population, Style
from arc_core.research.synthetic.teams import Teams

FIRST_DAY = np.datetime64("2025-01-06T00:00:00")


@dataclass(frozen=True, eq=False)
class Generated:
    """A graph and the truth about it, by id. Of two kinds of node, only the first is labelled."""

    graph: Graph
    labels: pd.Series  # True for an anomaly
    typologies: pd.Series  # "" for a normal node


@dataclass(frozen=True)
class Typology:
    plant: Callable[[Any, Teams], None]
    gang_sizes: tuple[int, int] = (1, 1)
    newcomers: bool = False  # accounts opened for the fraud; the others also lead an ordinary life


class World(ABC):
    """One graph in the making. A family says how nodes behave, and has a method for each typology."""

    TYPOLOGIES: ClassVar[dict[str, Typology]]
    PREFIX: ClassVar[str]
    HUB_SHARE: ClassVar[float] = 0.02
    HUB_KIND: ClassVar[str | None] = None  # set where the hubs are a second kind of node
    DIRECTED: ClassVar[bool] = True
    CATEGORIES: ClassVar[dict[str, tuple[str, ...]]] = {}  # these columns are filled with codes

    def __init__(self, people: Population) -> None:
        self.people, self.rng, self.num_nodes = people, people.rng, people.num_nodes
        self.profile: dict[str, np.ndarray] = {}
        self._rows: list[dict[str, np.ndarray]] = []

    @abstractmethod
    def populate(self) -> None:
        """Fill in the profiles and add the rows that `behave` does not make."""

    @abstractmethod
    def behave(self, nodes: np.ndarray) -> None:
        """Start one ordinary tie for each entry."""

    @classmethod
    def generate(
        cls,
        num_nodes: int = 5000,
        anomaly_share: float = 0.03,
        seed: int = 0,
        typologies: Iterable[str] | None = None,
        style: Style | None = None,
    ) -> Generated:
        """Anomalies are split evenly among `typologies` (default: all). The seed draws a missing `style`."""
        names = list(dict.fromkeys(cls.TYPOLOGIES if typologies is None else typologies))
        if not names or not set(names) <= set(cls.TYPOLOGIES):
            raise InputError(f"Choose typologies from {list(cls.TYPOLOGIES)}, not {names}.")
        if num_nodes < 50 or not 0 <= anomaly_share <= 0.3:
            raise InputError("Ask for at least 50 nodes and an anomaly share from 0 to 0.3.")
        rng = np.random.default_rng([seed, *cls.PREFIX.encode()])
        style = style or Style.draw(rng)
        hubs = max(2, round(cls.HUB_SHARE * num_nodes))
        anomalies = round(anomaly_share * (num_nodes - hubs if cls.HUB_KIND else num_nodes))
        # With few anomalies, fewer typologies leave enough members for a gang.
        names = rng.permutation(names)[: max(1, anomalies // 4)].tolist()
        counts = {name: len(range(place, anomalies, len(names))) for place, name in enumerate(names)}
        newcomers = sum(count for name, count in counts.items() if cls.TYPOLOGIES[name].newcomers)
        people = Population(num_nodes - newcomers, newcomers, hubs, style, rng)
        world = cls(people)
        gangs = world._cast(counts)
        world.populate()
        world.behave(people.members.repeat(people.activity[people.members]))
        truth = np.full(num_nodes, "", object)
        for name, gang in gangs.items():
            cls.TYPOLOGIES[name].plant(world, gang)
            truth[gang.nodes] = name
        return world._finish(truth)

    def level(self, careful: float, blatant: float) -> float:
        return careful + (blatant - careful) * self.people.style.blatancy

    def chance(self, share: float | np.ndarray, count: int) -> np.ndarray:
        return self.rng.random(count) < share

    def several(self, nodes: np.ndarray, mean: float) -> np.ndarray:
        """Each node at least once, and about `mean` times."""
        return nodes.repeat(1 + self.rng.poisson(self.rng.gamma(4, max(mean - 1, 0) / 4, len(nodes))))

    def daytime(self, nodes: np.ndarray) -> np.ndarray:
        """A time, in days, after each node joined and mostly in waking hours."""
        day = np.floor(self.rng.uniform(self.people.joined[nodes].clip(0), DAYS))
        return day + self.rng.normal(0.6, 0.17, len(nodes)) % 1

    def burst(self, nodes: np.ndarray, days: float) -> np.ndarray:
        """Times at any hour, close together for entries of the same node."""
        start = self.rng.uniform(self.people.joined.clip(0), DAYS - 8)
        return start[nodes] + self.rng.uniform(0, days, len(nodes))

    def blend_in(self, gang: Teams) -> None:
        """Give newcomers ordinary ties, the more the more careful they are."""
        self.behave(self.several(gang.nodes, self.level(self.people.style.activity, 1)))

    def add(self, sources: np.ndarray, targets: np.ndarray, **columns: ArrayLike) -> None:
        apart = sources != targets
        rows = {"source": sources, "target": targets, **columns}
        self._rows.append({name: np.broadcast_to(rows[name], apart.shape)[apart] for name in rows})

    def _cast(self, counts: dict[str, int]) -> dict[str, Teams]:
        """The gangs of each typology. Newcomers are in rising order, and a gang of them arrives together."""
        people, rng, gangs = self.people, self.rng, {}
        pools = {False: rng.permutation(people.members), True: np.arange(people.established, self.num_nodes)}
        for name, count in counts.items():
            typology = self.TYPOLOGIES[name]
            nodes, pools[typology.newcomers] = np.split(pools[typology.newcomers], [count])
            gang = gangs[name] = Teams.split(nodes, *typology.gang_sizes, rng)
            if typology.newcomers:
                people.seat[nodes] = people.seat[gang.leader]
                people.joined[nodes] -= rng.exponential(self.level(500, 0), count)  # left to age before use
                people.joined[nodes] = people.joined[gang.leader] - gang.rank
        return gangs

    def _finish(self, truth: np.ndarray) -> Generated:
        """Shuffle nodes and rows, so that neither an id nor a position gives the truth away."""
        count, kind = self.num_nodes, np.zeros(self.num_nodes, np.int8)
        kind[self.people.hubs] = self.HUB_KIND is not None
        order = np.argsort(kind + self.rng.random(count))
        position = np.argsort(order).astype(np.int32)
        labelled = count - int(kind.sum())
        ids = _numbered(self.PREFIX, labelled)
        if self.HUB_KIND:
            ids = ids.append(_numbered(self.HUB_KIND, count - labelled))
        rows = {name: np.concatenate([part.pop(name) for part in self._rows]) for name in list(self._rows[0])}
        sequence = np.argsort(rows["time"]) if "time" in rows else self.rng.permutation(len(rows["source"]))
        graph = Graph.of_edges(
            ids,
            position[rows.pop("source")[sequence]],
            position[rows.pop("target")[sequence]],
            directed=self.DIRECTED,
            nodes=self._table(self.profile, order),
            rows=self._table(rows, sequence),
            kinds=pd.Categorical.from_codes(kind[order], [self.PREFIX, self.HUB_KIND])
            if self.HUB_KIND
            else None,
            time_column="time" if "time" in rows else None,
        )
        typologies = pd.Series(truth[order[:labelled]], ids[:labelled], dtype=str)
        return Generated(graph, typologies != "", typologies)

    def _table(self, columns: dict[str, np.ndarray], order: np.ndarray) -> Table:
        typed, roles = {}, {}
        for name, values in columns.items():
            if name in self.CATEGORIES:
                typed[name] = pd.Categorical.from_codes(values[order], self.CATEGORIES[name])
                roles[name] = Role.CATEGORY
            elif name == "time":
                typed[name] = FIRST_DAY + (values[order] * 86400).astype("timedelta64[s]")
                roles[name] = Role.DATE
            else:
                typed[name], roles[name] = values[order].round(2), Role.NUMBER
        return Table(pd.DataFrame(typed, copy=False), roles)


def _numbered(prefix: str, count: int) -> pd.Index:
    return f"{prefix}-" + pd.RangeIndex(1, count + 1).astype(str).str.zfill(max(4, len(str(count))))
