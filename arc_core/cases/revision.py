"""A change to a case's data, and all that must follow it: the period, the verdicts, the tags and the log."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from arc_core.cases import arrivals
from arc_core.cases.case import Case
from arc_core.cases.data import Data
from arc_core.cases.dataset import Dataset
from arc_core.cases.files import Files
from arc_core.cases.finding import subjects_in_findings
from arc_core.cases.identities import carried, shown_in
from arc_core.cases.log import Moved, saved_subjects
from arc_core.cases.naming import EDGE_NAMES, NODE_NAMES, called, reading_options
from arc_core.cases.settings import Settings
from arc_core.errors import InputError
from arc_core.io import preview_table
from arc_core.progress import Progress, Step

DATE_LIMITS = ("date_from", "date_to")

# Is told whether edge files are to be removed, and gives any flags against which the new ones stand out.
Closing = Callable[[bool], list[str] | None]


@dataclass(frozen=True)
class Revision:
    files: Files  # all that the case is to have
    changes: dict[str, Any]  # to its options
    afresh: bool = False  # guess again whatever `changes` leave open
    for_new_files: bool = False  # the `changes` are no correction, and lapse if there are none

    def apply(self, case: Case, old: Dataset, closing: Closing | None, progress: Progress) -> Dataset:
        """Commit it, if `old` is still in force. Returns `old` itself where nothing would change.

        `closing` is called if a period ends. Without it none does, since nobody has seen the old data.
        """
        progress(Step("Copying the files into the case", 0))
        with case.trying(self.files.listed(), old.data) as paths:
            if not _edges(paths):
                raise InputError("A case needs an edge file. Keep one, or give another.")
            later = bool(_edges(paths) - _edges(old.data.paths))
            same_files = [path.parent for _, path in paths] == [path.parent for _, path in old.data.paths]
            if same_files and (self.for_new_files or not (self.changes or self.afresh)):
                return old
            new = self._read(old, paths, later, progress)
            if later and (self.for_new_files or not self.changes) and _only_repeats(old.data, new):
                return old
            settings, known = _following(case.settings, old, new), _arrivals(old, new)
            more = (later or _limits(old.data) != _limits(new.data)) and arrivals.unread(known, new.as_read)
            if more and closing:
                flagged = closing(bool(_edges(old.data.paths) - _edges(paths)))
                settings["flagged_before"] = flagged and shown_in(flagged, old.graph, new.graph)
                new.data = replace(new.data, period=old.data.period + 1)
            new.data = arrivals.stamped(new.data, new.as_read, known, more)

            def carry(database: sqlite3.Connection) -> Moved:
                saved = saved_subjects(database) + subjects_in_findings(database)
                return carried(
                    saved, old.data.moved, lambda: old.as_read, new.as_read, _same_rows(old.data, new.data)
                )

            new.data = case.commit(new.data, *_account(old.data, new.data), carry, **settings)
        return new

    def _read(self, old: Dataset, paths: list[tuple[str, Path]], later: bool, progress: Progress) -> Dataset:
        before = old.data
        kept = {name: value for name, value in before.options.items() if not later or name not in DATE_LIMITS}
        data = Data(paths, _holding(kept | self.changes), None, before.version + 1, before.period)
        if not (self.afresh or ("source" in self.changes and self._another_table(data, old))):
            limits = {name: data.options.get(name, "") for name in DATE_LIMITS}
            try:
                return Dataset(
                    data, replace(data, schema=before.schema).read(progress, self.changes | limits)
                )
            except InputError:
                if not self._another_table(data, old):
                    raise
        names = {name: value for name, value in kept.items() if name in (EDGE_NAMES, NODE_NAMES)}
        data = replace(data, options=_holding(names | self.changes))
        return Dataset(data, data.read(progress, data.options))

    def _another_table(self, data: Data, old: Dataset) -> bool:
        """Whether the files replace all others and lack their parties, so that the Schema says nothing."""
        if _edges(data.paths) & _edges(old.data.paths):
            return False
        columns = preview_table(data.files.edges[0], **reading_options(self.changes)).rows.columns
        return not {party.casefold() for party in old.as_read.relations[0]} <= {*columns.str.casefold()}


def _holding(options: dict[str, Any]) -> dict[str, Any]:
    """Without those that are withdrawn. For a column, "" is a choice: none."""
    return {
        name: value
        for name, value in options.items()
        if value not in (None, {}) and (value != "" or name not in DATE_LIMITS)
    }


def _edges(paths: list[tuple[str, Path]]) -> set[Path]:
    return {path.parent for part, path in paths if part == "edges"}


def _same_rows(old: Data, new: Data) -> bool:
    return (_limits(old), old.files.edges, old.rows) == (_limits(new), new.files.edges, new.rows)


def _limits(data: Data) -> list[str | None]:
    return [data.options.get(name) for name in DATE_LIMITS]


def _continues(old: Data, new: Data) -> bool:
    return old.files.edges == new.files.edges[: len(old.files.edges)]


def _arrivals(old: Dataset, new: Dataset) -> np.ndarray:
    """The periods of the new files' rows, as far as the case has had them."""
    known, graph = arrivals.unpacked(old.data), new.as_read
    if _continues(old.data, new.data) and (kept := arrivals.extended(known, graph)) is not None:
        return kept
    if old.data.files.edges == new.data.files.edges:
        return arrivals.stretched(known, graph)
    return arrivals.recognised(old.periods, old.as_read, graph)


def _only_repeats(old: Data, new: Dataset) -> bool:
    """Whether the change merely adds rows that the case has, such as a file again in a zip."""
    written, others = (
        new.as_read.rows.written,
        [(each.files.nodes, each.files.labels) for each in (old, new.data)],
    )
    if (
        not written
        or not _continues(old, new.data)
        or others[0] != others[1]
        or any(_limits(old) + _limits(new.data))
    ):
        return False
    earlier = int(
        np.searchsorted(np.cumsum([*map(len, written.files)]), len(arrivals.unpacked(old)), "right")
    )
    copies = (any(map(table.equals, written.files[:earlier])) for table in written.files[earlier:])
    layouts = [each.schema and each.schema.layouts.keys() for each in (old, new.data)]  # keyed by content
    return new.data.rows == old.rows or (layouts[0] == layouts[1] and all(copies))


def _following(settings: Settings, old: Dataset, new: Dataset) -> dict[str, Any]:
    """The settings that name nodes or columns, as the new data calls them."""
    changes: dict[str, Any] = {"sample": None}
    if len({(data.files.edges, data.files.nodes, repr(data.schema)) for data in (old.data, new.data)}) > 1:
        changes["trained_on"] = None
    if settings.flagged_before is not None:
        changes["flagged_before"] = shown_in(settings.flagged_before, old.graph, new.graph)
    if settings.label_column is not None:
        key = NODE_NAMES if settings.label_end is None else EDGE_NAMES
        names = (data.options.get(key, {}) for data in (old.data, new.data))
        changes["label_column"] = called(settings.label_column, *names)
    return changes


def _account(old: Data, new: Data) -> tuple[str, str]:
    """The action and the reason, for the log."""
    came = [path.name for part, path in new.paths if (part, path) not in old.paths]
    went = [path.name for part, path in old.paths if (part, path) not in new.paths]
    facts = [f"{what} {', '.join(names)}" for what, names in [("added", came), ("removed", went)] if names]
    for name in sorted({*old.options, *new.options}):
        if (value := new.options.get(name)) != old.options.get(name):
            facts.append(f"{name} no longer set" if value is None else f"{name} set to {value}")
    return "replace" if went else "add" if came else "correct", "; ".join(facts)
