"""The folder that holds the cases, its databases, and what to tell the analyst when either fails."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from arc_core.errors import WorkbenchError

FORMAT_VERSION = 1  # of a case's database and of the file that it travels in

_SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- A step is what one Undo takes back. Its number is never used again, so the last one identifies the log.
CREATE TABLE steps (step INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, reviewed INTEGER NOT NULL);
CREATE TABLE entries (
    step INTEGER NOT NULL,
    node TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('normal', 'anomalous', 'dismissed', '')),
    note TEXT NOT NULL,
    PRIMARY KEY (step, node)
);
"""


class CaseError(WorkbenchError):
    """A case could not be read or saved. What was saved before is unchanged."""


def cases_folder() -> Path:
    home = os.environ.get("ARC_GAD_HOME") or user_data_path("arc-gad", appauthor=False)
    return Path(home).expanduser().absolute() / "cases"


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)


def create_database(path: Path) -> None:
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk by the time it ends."""
    if not path.exists():
        raise CaseError("This case is no longer on this computer. Open another one on the Data page.")
    with explained_failures(), closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", 30, uri=True)) as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("PRAGMA secure_delete = ON")
        with database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            check_version(database.execute("PRAGMA user_version").fetchone()[0])
            yield database


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise CaseError("This case was saved by a newer ARC Workbench. Update this one to open it.")
    if version < FORMAT_VERSION:
        raise damaged("it has no format version")


def damaged(reason: str) -> CaseError:
    return CaseError(f"This case is damaged: {reason}. Open an exported copy, or start again from the data.")


@contextmanager
def explained_failures() -> Iterator[None]:
    full = (
        f"The disk that holds {cases_folder()} is full, so this was not saved. Free some space and repeat it."
    )
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(str(error)) from error
        raise CaseError(full if code == sqlite3.SQLITE_FULL else _unusable(error)) from error
    except OSError as error:
        raise CaseError(full if error.errno == errno.ENOSPC else _unusable(error)) from error


def _unusable(error: Exception) -> str:
    return (
        f"The case could not be read or saved ({error}). Check that {cases_folder()} can be written to "
        "and has free space, or set ARC_GAD_HOME to another folder."
    )
