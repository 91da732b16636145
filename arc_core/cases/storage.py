"""The folder that holds the cases, its databases, and what to tell the analyst when either fails."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from platformdirs import user_data_path

from arc_core.cases.migrations import FORMAT_VERSION, format_of, migrate
from arc_core.errors import WorkbenchError

MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
_PATIENCE = 30  # seconds that one writer waits for another
_PATIENCE_WITH_DATA = 3600  # reading a hundred million rows takes its time
_BROKEN = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, 0)


class CaseError(WorkbenchError):
    """A case could not be read or saved. What was saved before is unchanged."""


class DamagedError(CaseError):
    def __init__(self, reason: object) -> None:
        super().__init__(
            f"This case is damaged: {reason}. Open an exported copy, or start again from the data."
        )
        self.reason = reason


class OutdatedError(CaseError):
    """Another tab or process changed the case after it was read, so nothing was done."""


def cases_folder() -> Path:
    home = os.environ.get("ARC_GAD_HOME") or user_data_path("arc-gad", appauthor=False)
    return Path(home).expanduser().absolute() / "cases"


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Without this, a power cut can lose the new name of a file that a committed state names."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def new_database(path: Path, version: int = FORMAT_VERSION) -> Iterator[sqlite3.Connection]:
    """Empty tables of that format, to be filled in one transaction."""
    with explained_failures():
        make_private_folder(path.parent.parent)
        make_private_folder(path.parent)
        path.touch(mode=0o600)
    with _connected(path, "BEGIN IMMEDIATE") as database:
        migrate(database, version)
        yield database


@contextmanager
def transaction(path: Path, *, write: bool = False, as_stored: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk by the time it ends.

    An older format is upgraded with the first write. Until then, readers get an upgraded copy in memory,
    unless they ask for the tables `as_stored`.
    """
    with _connected(path, "BEGIN IMMEDIATE" if write else "BEGIN") as database:
        check_version(version := format_of(database))
        if write:
            migrate(database)
        if write or as_stored or version == FORMAT_VERSION:
            yield database
            return
        with closing(sqlite3.connect(":memory:")) as copy:
            database.backup(copy)
            migrate(copy)
            yield copy


@contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    """One thread of one process at a time. The system lifts the lock of a process that is killed."""
    _check_present(lock.parent)
    with explained_failures():
        holder = sqlite3.connect(lock, _PATIENCE_WITH_DATA)
    with closing(holder):
        with explained_failures():
            lock.chmod(0o600)
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN IMMEDIATE")
        yield


def address(path: PurePath) -> str:
    """SQLite refuses the host that `as_uri` makes of a network share's server."""
    return f"file://{quote(os.fsencode(('/' if path.drive.endswith(':') else '') + path.as_posix()))}?mode=rw"


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise CaseError("This case was saved by a newer ARC Workbench. Update this one to open it.")
    if version < 1:
        raise DamagedError("it has no format version")


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """A database or a case file may hold anything."""
    try:
        yield
    except MALFORMED as error:
        raise DamagedError(f"its {what} cannot be read ({str(error).rstrip('.')})") from error


def texts(*values: str) -> tuple[str, ...]:
    """For `parsing`: a TypeError unless all are text."""
    "".join(values)
    return values


@contextmanager
def explained_failures() -> Iterator[None]:
    full = (
        f"The disk that holds {cases_folder()} is full, so this was not saved. Free some space and repeat it."
    )
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _BROKEN:
            raise DamagedError(error) from error
        raise CaseError(full if code == sqlite3.SQLITE_FULL else _unusable(error)) from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
        raise DamagedError("its tables cannot be read") from error
    except OSError as error:
        raise CaseError(full if error.errno == errno.ENOSPC else _unusable(error)) from error


@contextmanager
def _connected(path: Path, begin: str) -> Iterator[sqlite3.Connection]:
    _check_present(path)
    with explained_failures(), closing(sqlite3.connect(address(path), _PATIENCE, uri=True)) as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("PRAGMA secure_delete = ON")
        with database:
            database.execute(begin)
            yield database


def _check_present(path: Path) -> None:
    with explained_failures():
        if not path.exists():
            raise CaseError("This case is no longer on this computer. Open another one on the Data page.")


def _unusable(error: Exception) -> str:
    return (
        f"The case could not be read or saved ({error}). Check that {cases_folder()} can be written to "
        "and has free space, or set ARC_GAD_HOME to another folder."
    )
