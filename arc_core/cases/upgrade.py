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
from arc_core.io import Alternative, Unclear, preview_table
from arc_core.progress import Progress

OFFERED = 3  # readings


class UnsettledError(Unclear):
    """No reading fits the case. `Workspace.open` takes the overrides of one as its `answers`."""


def upgraded(case: Case, data: Data, answers: dict[str, Any] | None, progress: Progress) -> Dataset:
    """Nothing is written until the one commit at the end, so a failure or a kill changes nothing."""
    with storage.transaction(case.database) as database:
        search = Search(data, case.settings, _unplaced(database), progress)
    graph = search.fitting() if answers is None else search.read(answers)
    if graph is None or graph.reading is None:
        raise _question(search)
    dataset = Dataset(replace(data, version=data.version + 1), graph)
    case.commit(dataset.data, "upgrade", f"read as: {graph.reading.sentence}", partial(_place, dataset))
    return dataset


def _question(search: Search) -> UnsettledError:
    missing = next(iter(search.missing), search.settings.kind)
    why = search.failure or f"No reading of them has all the nodes that it names, such as {missing!r}."
    if isinstance(why, Unclear):
        why = "They can be read in more than one way."
    ranked = [each for _, each in sorted(search.tried, key=lambda tried: -tried[0])]
    distinct: dict[str, Alternative] = {}
    for each in [*getattr(search.failure, "alternatives", []), *ranked, *search.proposals({})]:
        distinct.setdefault(each.sentence, each)
    return UnsettledError(
        f"The case {search.settings.name} is from an earlier version, which did not store how its files were "
        f"read. {why} Choose a reading on the Data page. Its verdicts and notes are kept.",
        list(distinct.values())[:OFFERED],
        getattr(search.failure, "preview", None) or preview_table(search.data.files.edges[0], **search.own),
    )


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
