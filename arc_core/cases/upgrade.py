"""Giving a case of format 1 what it lacks: a Schema, and the identity of each node in its log."""

from __future__ import annotations

import sqlite3
from dataclasses import replace
from functools import partial
from typing import Any

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.data import Data
from arc_core.cases.dataset import Dataset
from arc_core.cases.format_1 import Search
from arc_core.cases.log import AS_SHOWN, NODE, Moved, Subject, saved_subjects
from arc_core.graph import NOBODY
from arc_core.io import Alternative
from arc_core.progress import Progress

OFFERED = 3  # readings


class UnsettledError(storage.CaseError):
    """No reading fits the case. `Workspace.open` takes the overrides of one as its `answers`."""

    def __init__(self, search: Search) -> None:
        ids, name = search.ids, search.settings.name
        why = search.failure or f"No reading of its files has the nodes that it names, such as {ids[0]!r}."
        super().__init__(
            f"{name} was saved by an earlier version, which did not store how its files were read. {why} "
            "Choose a reading on the Data page. Its verdicts and notes are kept."
        )
        ranked = [each for _, each in sorted(search.tried, key=lambda tried: -tried[0])]
        offered = [*getattr(search.failure, "alternatives", []), *ranked]
        distinct: dict[str, Alternative] = {}
        for each in offered:
            distinct.setdefault(each.sentence, each)
        self.alternatives = list(distinct.values())[:OFFERED]


def upgraded(case: Case, data: Data, answers: dict[str, Any] | None, progress: Progress) -> Dataset:
    """Nothing is written until the one commit at the end, so a failure or a kill leaves the case as it was."""
    with storage.transaction(case.database) as database:
        search = Search(data, case.settings, _unplaced(database), progress)
    graph = search.fitting() if answers is None else search.read(answers)
    if graph is None or graph.reading is None:
        raise UnsettledError(search)
    dataset = Dataset(replace(data, version=data.version + 1), graph)
    case.commit(dataset.data, "upgrade", f"read as: {graph.reading.sentence}", partial(_place, dataset))
    return dataset


def _unplaced(database: sqlite3.Connection) -> list[str]:
    return sorted({subject.id for _, subject in saved_subjects(database) if subject.kind == AS_SHOWN})


def _place(dataset: Dataset, database: sqlite3.Connection) -> Moved:
    nodes = _unplaced(database)
    found = dataset.graph.find(nodes)
    places = [
        (dataset.data.named(node) or Subject(NODE, "", node))[1:] if position == NOBODY else identity
        for node, position, identity in zip(nodes, found, dataset.graph.identities(found), strict=True)
    ]
    database.execute("CREATE INDEX entries_by_id ON entries (id)")
    database.executemany(
        "UPDATE entries SET kind = ?, id = ? WHERE kind = ? AND id = ?",
        ((*place, AS_SHOWN, node) for place, node in zip(places, nodes, strict=True)),
    )
    database.execute("DROP INDEX entries_by_id")
    return {}
