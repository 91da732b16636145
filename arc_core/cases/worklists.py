"""The five things that an analyst can work down. Each numbers its entries, so that one filter serves all."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np
import pandas as pd

from arc_core.cases.finding import FINDING, Finding
from arc_core.cases.findings import findings_of
from arc_core.cases.items import (
    GROUP,
    PATTERN,
    Item,
    finding_item,
    pattern_item,
    pattern_key,
    pattern_numbers,
    with_rows,
)
from arc_core.cases.log import NODE, ROW
from arc_core.cases.notes import shared
from arc_core.cases.snapshot import Snapshot

Columns = dict[str, Callable[[], pd.Series]]  # by name; a column is made only when it is filtered by


class Worklist(ABC):
    """Arrays hold the numbers of entries: a node's position, a row's number, a pattern's, or a place."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.graph, self.result = snapshot, snapshot.graph, snapshot.result

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """By number, also of entries that are not listed."""

    @abstractmethod
    def item(self, number: int) -> Item: ...

    @abstractmethod
    def numbers(self, items: Iterable[Item]) -> list[int]:
        """The entries that these items stand for."""

    def ranked(self) -> np.ndarray:
        return np.arange(len(self.scores))

    def flagged(self) -> np.ndarray:
        return self.ranked()

    def new(self) -> np.ndarray:
        """What the latest data has brought or reopened, most urgent first."""
        return np.empty(0, int)

    def columns(self) -> Columns:
        return {}

    @cached_property
    def standing(self) -> pd.DataFrame:
        """By number, the `verdict` and `note` of the entries that may have either."""
        return self._standing()

    @property
    def judged(self) -> pd.Index:
        return self.standing.index[self.standing["verdict"] != ""]

    def order(self) -> np.ndarray:
        """What is new and awaits a verdict, then the rest by rank."""
        ranked, new = self.ranked(), self.new()
        new = new[~np.isin(new, self.judged)]
        return np.concatenate([new, ranked[~np.isin(ranked, new)]]) if len(new) else ranked

    def _standing(self) -> pd.DataFrame:
        items = map(self.item, range(len(self.scores)))
        return _table(dict(enumerate(standing_of(self.snapshot, item) for item in items)))


class Nodes(Worklist):
    @property
    def scores(self) -> np.ndarray:
        return self.result.values

    def item(self, number: int) -> Item:
        return Item((self.graph.ids[number],))

    def numbers(self, items: Iterable[Item]) -> list[int]:
        return self.graph.ids.get_indexer(_nodes_of(items)).tolist()

    def ranked(self) -> np.ndarray:
        return self.snapshot.order

    def flagged(self) -> np.ndarray:
        return self.snapshot.flagged_positions

    def new(self) -> np.ndarray:
        return self.snapshot.alerts.positions

    def columns(self) -> Columns:
        """The node table's columns, then the distances from watchlists, then what was measured."""
        features = self.result.profile.features
        own = _columns_of(self.graph.nodes.frame)
        watched: Columns = {
            f"Links from {name}": partial(_reachable, distances)
            for name, distances in self.snapshot.watchlists.distances.items()
        }
        measured: Columns = {
            each.name: partial(pd.Series, each.values, copy=False)
            for each in features.activity + features.structure
        }
        return own | watched | measured | own

    def _standing(self) -> pd.DataFrame:
        table = self.snapshot.verdicts.nodes
        return table[["verdict", "note"]].set_axis(self.graph.ids.get_indexer(table.index))


class Rows(Worklist):
    @property
    def scores(self) -> np.ndarray:
        return self.result.rows.values

    def item(self, number: int) -> Item:
        return Item(rows=(self.graph.row_ids[number],), what=ROW)

    def numbers(self, items: Iterable[Item]) -> list[int]:
        return self.graph.row_ids.get_indexer([each.rows[0] for each in items if each.what == ROW]).tolist()

    def ranked(self) -> np.ndarray:
        return self.result.rows.order

    def flagged(self) -> np.ndarray:
        return self.snapshot.flagged_rows

    def new(self) -> np.ndarray:
        return self.flagged()[self.snapshot.alerts.new_rows[self.flagged()]]

    def columns(self) -> Columns:
        def party(name: str) -> pd.Series:
            return pd.Series(pd.Categorical.from_codes(self.graph.parties[name], self.graph.ids))

        parties: Columns = {name: partial(party, name) for name in self.graph.parties}
        return parties | _columns_of(self.graph.rows.frame)

    def _standing(self) -> pd.DataFrame:
        table = self.snapshot.verdicts.rows
        return table[["verdict", "note"]].set_axis(self.graph.row_positions(table.index))


class Patterns(Worklist):
    """A pattern has the verdict that all of its rows have. So one that goes on in new data is open again."""

    @property
    def scores(self) -> np.ndarray:
        return self.result.rows.scored.strengths

    def item(self, number: int) -> Item:
        return pattern_item(self.snapshot, self.result.rows.pattern(int(number)))

    def numbers(self, items: Iterable[Item]) -> list[int]:
        keys = {item.key for item in items}
        return [number for number in self.ranked().tolist() if pattern_key(self.snapshot, number) in keys]

    def ranked(self) -> np.ndarray:
        """The detector's, then those that it has dropped because they were cleared."""
        standing = np.array([pattern.number for pattern in self.result.patterns], int)
        return pd.unique(np.concatenate([standing, self.standing.index]))

    def flagged(self) -> np.ndarray:
        """Those whose most involved node is. The flagged rows would take a sort of all rows."""
        leaders = [self.result.rows.pattern(number).positions[0] for number in self.ranked().tolist()]
        return self.ranked()[np.isin(leaders, self.snapshot.flagged_positions)]

    def new(self) -> np.ndarray:
        return self.ranked()[np.isin(self.ranked(), list(self.snapshot.alerts.new_patterns))]

    def columns(self) -> Columns:
        def column(fact: Callable[..., object], dtype: str | None = None) -> pd.Series:
            facts = {number: fact(self.result.rows.pattern(number)) for number in self.ranked().tolist()}
            return pd.Series(facts, dtype=dtype).reindex(range(len(self.scores)))

        columns: Columns = {
            "Kind": partial(column, lambda pattern: pattern.kind, "category"),
            "Members": partial(column, lambda pattern: " ".join(pattern.nodes), "str"),
            "Number of rows": partial(column, lambda pattern: len(pattern.row_numbers), "float"),
        }
        return columns | (
            {"Start": partial(column, lambda each: each.start)} if self.graph.time_column else {}
        )

    def _standing(self) -> pd.DataFrame:
        if (rows := self.snapshot.verdicts.rows).empty:
            return _table({})
        numbers = pattern_numbers(self.snapshot, self.graph.row_positions(rows.index))
        sizes, standing = np.bincount(self.result.rows.events.schemes.numbers), {}
        for number, own in rows[numbers >= 0].groupby(numbers[numbers >= 0]):
            standing[number] = _in_common(own) if len(own) == sizes[number] else ("", "")
        return _table(standing)


class Groups(Worklist):
    @property
    def scores(self) -> np.ndarray:
        return self.result.values[[group[0] for group in self.snapshot.groups]]

    def item(self, number: int) -> Item:
        return Item(tuple(self.graph.ids[self.snapshot.groups[number]]), what=GROUP)

    def numbers(self, items: Iterable[Item]) -> list[int]:
        positions = self.graph.ids.get_indexer(_nodes_of(each for each in items if each.what == GROUP))
        return (self.snapshot.group_numbers[positions[positions >= 0]] - 1).tolist()

    def new(self) -> np.ndarray:
        numbers = pd.unique(self.snapshot.group_numbers[self.snapshot.alerts.positions])
        return numbers[numbers > 0] - 1

    def _standing(self) -> pd.DataFrame:
        touched = self.snapshot.group_numbers[self.graph.ids.get_indexer(self.snapshot.verdicts.nodes.index)]
        numbers = np.unique(touched[touched > 0] - 1).tolist()
        return _table({number: standing_of(self.snapshot, self.item(number)) for number in numbers})


class OwnFindings(Worklist):
    """Oldest first. They have no score."""

    @cached_property
    def findings(self) -> list[Finding]:
        return list(findings_of(self.snapshot).values())

    @property
    def scores(self) -> np.ndarray:
        return np.full(len(self.findings), np.nan)

    def item(self, number: int) -> Item:
        return finding_item(self.snapshot, self.findings[number])

    def numbers(self, items: Iterable[Item]) -> list[int]:
        keys = {item.key for item in items}
        return [number for number, finding in enumerate(self.findings) if finding.id in keys]


WORKLISTS: dict[str, Callable[[Snapshot], Worklist]]
WORKLISTS = {NODE: Nodes, PATTERN: Patterns, ROW: Rows, GROUP: Groups, FINDING: OwnFindings}


def standing_of(snapshot: Snapshot, item: Item) -> tuple[str, str]:
    """The verdict and the note that all of the item's rows have or, if it has none, all of its nodes."""
    verdicts = snapshot.verdicts
    if item.what == PATTERN and verdicts.rows.empty:  # which spares the making of all row ids
        return "", ""
    rows = with_rows(snapshot, item).rows
    table = (verdicts.rows if rows else verdicts.nodes)[["verdict", "note"]]
    return _in_common(table.reindex(list(rows or item.nodes), fill_value=""))


def _in_common(members: pd.DataFrame) -> tuple[str, str]:
    verdicts = members["verdict"].unique()
    return verdicts[0] if len(verdicts) == 1 else "", shared(members["note"]) if len(members) else ""


def _table(standing: dict[int, tuple[str, str]]) -> pd.DataFrame:
    return pd.DataFrame(list(standing.values()), pd.Index(standing, int), ["verdict", "note"], dtype=str)


def _nodes_of(items: Iterable[Item]) -> list[str]:
    return [node for item in items if item.what in (NODE, GROUP) for node in item.nodes]


def _columns_of(frame: pd.DataFrame) -> Columns:
    return {name: partial(frame.__getitem__, name) for name in frame}


def _reachable(distances: np.ndarray) -> pd.Series:
    return pd.Series(distances).where(distances >= 0)
