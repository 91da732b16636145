"""One saved case: a private folder with an SQLite database and copies of the data files."""

from __future__ import annotations

import json
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.cases import storage
from arc_core.cases.files import Files, Source, keep, keep_only
from arc_core.cases.settings import Settings
from arc_core.cases.verdicts import Verdict, Verdicts
from arc_core.errors import InputError, WorkbenchError

_ID = re.compile(r"[0-9a-f]{16}")
_LOG = "SELECT step, time, reviewed, node, verdict, note FROM steps JOIN entries USING (step) ORDER BY step"


@dataclass(frozen=True)
class Data:
    """What a case's graph is read from."""

    paths: list[tuple[str, Path]]  # as `Files.listed`
    options: dict[str, Any]  # keywords of `read_graph`, and the names of `naming`

    @property
    def files(self) -> Files:
        return Files.of([*self.paths])

    @property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of each file."""
        return [(path.name, path.parent.name) for _, path in self.paths]


class Case:
    """Every method reads or writes the disk, so any number of tabs and processes can share a case."""

    def __init__(self, case_id: str) -> None:
        if not _ID.fullmatch(case_id):
            raise InputError("This link names no case. Open one on the Data page.")
        self.id = case_id
        self.folder = storage.cases_folder() / case_id
        self._database = self.folder / "case.sqlite"
        self._verdicts: tuple[int | None, Verdicts] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    @staticmethod
    @contextmanager
    def new(settings: Settings) -> Iterator[Case]:
        """An empty case to fill, which is removed again if the filling fails."""
        case = Case(secrets.token_hex(8))
        try:
            with storage.explained_failures():
                storage.make_private_folder(case.folder.parent)
                storage.make_private_folder(case.folder)
                storage.create_database(case._database)
            case.update(**vars(settings))
            yield case
        except BaseException:
            shutil.rmtree(case.folder, ignore_errors=True)
            raise

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.folder.stat().st_mtime, UTC)

    def delete(self) -> None:
        with storage.explained_failures():
            if self.folder.exists():
                shutil.rmtree(self.folder)

    @property
    def settings(self) -> Settings:
        with storage.transaction(self._database) as database:
            return Settings(**_get(database, "settings"))

    def update(self, **changes: Any) -> None:
        """Change some fields of the settings."""
        with storage.transaction(self._database, write=True) as database:
            _put(database, "settings", asdict(replace(Settings(**_get(database, "settings")), **changes)))

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A case needs a name. Type one.")
        self.update(name=name.strip())

    @property
    def data(self) -> Data:
        with storage.transaction(self._database) as database:
            saved = _get(database, "data")
        if not saved:
            raise storage.damaged("its data was never saved in full")
        return Data([(part, self.folder / path) for part, path in saved["paths"]], saved["options"])

    @contextmanager
    def changing_data(self, files: Iterable[tuple[str, Source]], options: dict[str, Any]) -> Iterator[Data]:
        """Copies of the files to try out. They replace the case's data only if the block succeeds."""
        try:
            copies = [(part, keep(file, self.folder / "data")) for part, file in files]
            # A file that is given twice would count all its rows twice.
            data = Data(list({(part, path.parent): (part, path) for part, path in copies}.values()), options)
            yield data
            paths = [(part, path.relative_to(self.folder).as_posix()) for part, path in data.paths]
            with storage.transaction(self._database, write=True) as database:
                _put(database, "data", {"paths": paths, "options": options})
        finally:
            with storage.transaction(self._database) as database:
                wanted = [self.folder / path for _, path in _get(database, "data").get("paths", [])]
                keep_only(wanted, self.folder / "data")

    @property
    def verdicts(self) -> Verdicts:
        with storage.transaction(self._database) as database:
            return self._read_verdicts(database)

    def record(self, verdicts: Mapping[str, Verdict], *, reviewed: bool = False) -> None:
        """Save verdicts as one step. The nodes keep their notes."""
        self._change("verdict", {node: str(Verdict(verdict)) for node, verdict in verdicts.items()}, reviewed)

    def annotate(self, nodes: Iterable[str], note: str) -> None:
        self._change("note", dict.fromkeys(nodes, note), reviewed=False)

    def undo(self) -> list[str]:
        """Take back the last step, and return its nodes."""
        last = "FROM entries WHERE step = (SELECT max(step) FROM steps)"
        with storage.transaction(self._database, write=True) as database:
            nodes = [node for (node,) in database.execute(f"SELECT node {last}")]
            database.execute(f"DELETE {last}")
            database.execute("DELETE FROM steps WHERE step = (SELECT max(step) FROM steps)")
        return nodes

    def restore(self, steps: Iterable[tuple[datetime, bool, list[tuple[str, str, str]]]]) -> None:
        """Append steps from another copy of the case: time, reviewed, and each (node, verdict, note)."""
        with storage.transaction(self._database, write=True) as database:
            for step in steps:
                _append(database, *step)

    def _change(self, column: str, values: dict[str, str], reviewed: bool) -> None:
        with storage.transaction(self._database, write=True) as database:
            before = (
                self._read_verdicts(database).table[["verdict", "note"]].reindex(list(values), fill_value="")
            )
            after = before.assign(**{column: list(values.values())})
            if entries := list(after[after[column] != before[column]].itertuples(name=None)):
                _append(database, datetime.now(UTC), reviewed, entries)

    def _read_verdicts(self, database: sqlite3.Connection) -> Verdicts:
        (last,) = database.execute("SELECT max(step) FROM steps").fetchone()
        known = self._verdicts
        if known is None or known[0] != last:
            rows = database.execute(_LOG)
            log = pd.DataFrame(rows.fetchall(), columns=[column[0] for column in rows.description])
            log["time"] = pd.to_datetime(log["time"], utc=True, format="ISO8601")
            known = self._verdicts = last, Verdicts(log.astype({"step": int, "reviewed": bool}))
        return known[1]


def saved_cases() -> list[Case]:
    """The cases on this computer, the last changed first."""
    with storage.explained_failures():
        cases = [
            Case(folder.name) for folder in storage.cases_folder().glob("*") if _ID.fullmatch(folder.name)
        ]
        return sorted(cases, key=lambda case: case.changed, reverse=True)


def unused_name(name: str) -> str:
    """So that two files called edges.csv make cases that can be told apart."""
    taken = set()
    for case in saved_cases():
        with suppress(WorkbenchError):
            taken.add(case.settings.name)
    return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)


def untouched_case(settings: Settings) -> Case | None:
    """A saved case with just these settings and no verdicts, which serves as well as a new one."""
    for case in saved_cases():
        with suppress(WorkbenchError):
            if case.settings == settings and case.data and case.verdicts.log.empty:
                return case
    return None


def _get(database: sqlite3.Connection, name: str) -> dict[str, Any]:
    row = database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    try:
        return json.loads(row[0]) if row else {}
    except ValueError:
        raise storage.damaged("its settings cannot be read") from None


def _put(database: sqlite3.Connection, name: str, value: dict[str, Any]) -> None:
    database.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _append(
    database: sqlite3.Connection, time: datetime, reviewed: bool, entries: list[tuple[str, str, str]]
) -> None:
    values = time.isoformat(timespec="seconds"), reviewed
    step = database.execute("INSERT INTO steps (time, reviewed) VALUES (?, ?)", values).lastrowid
    database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", ((step, *entry) for entry in entries))
