"""A whole case as one file: a zip of `case.json` and the data files."""

from __future__ import annotations

import io
import json
import sqlite3
import zipfile
import zlib
from dataclasses import asdict, replace
from typing import Any

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.data import read_data
from arc_core.cases.files import Source, keep, opened
from arc_core.cases.migrations import FORMAT_VERSION
from arc_core.cases.settings import Settings, read_settings, write_settings
from arc_core.errors import InputError
from arc_core.io import MAX_BYTES

CASE_SUFFIX = ".arccase"
_FORMAT = "arc-gad case"
_TABLES = ["versions", "steps", "entries", "evidence"]
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    storage.DamagedError,
    *storage.MALFORMED,
)

Tables = dict[str, list[Any]]


def export_case(case: Case, **settings: Any) -> bytes:
    """The content of a case file. `settings` replace the saved ones, in the file only."""
    packed = io.BytesIO()
    with storage.exclusively(case.folder / "data.lock"):  # or a change could remove a file that is listed
        with storage.transaction(case.database) as database:
            paths = {path for _, path in read_data(database, case.folder).paths}
            manifest = {
                "format": _FORMAT,
                "version": FORMAT_VERSION,
                "settings": asdict(replace(read_settings(database), **settings)),
                "tables": {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in _TABLES},
            }
        with (
            storage.explained_failures(),
            zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr("case.json", json.dumps(manifest))
            for path in sorted(paths):
                archive.write(path, f"{path.parent.name}/{path.name}")
    return packed.getvalue()


def import_case(source: Source) -> Case:
    """Save the case in this file, a path or an open file, as a new one."""
    try:
        with opened(source) as content, zipfile.ZipFile(content) as archive:
            if any(member.file_size > MAX_BYTES for member in archive.infolist()):
                raise ValueError("it unpacks to more than the size limit")
            return _unpack(archive, json.loads(archive.read("case.json")))
    except _UNREADABLE as error:
        name, reason = getattr(source, "name", "This file"), getattr(error, "reason", error)
        raise InputError(
            f"{name} is damaged or is not a case file ({reason}). Export the case again."
        ) from error


def _unpack(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Case:
    """The tables are filled in the file's own format, and from there on are upgraded like any folder's."""
    if manifest["format"] != _FORMAT:
        raise ValueError("unknown format")
    storage.check_version(version := manifest["version"])
    # The other computer's device may not exist on this one.
    settings = Settings(**manifest["settings"] | {"device": "auto"})
    tables = (
        _tables_of_format_1(manifest)
        if version == 1
        else {name: manifest["tables"][name] for name in _TABLES}
    )
    with Case.new() as case:
        with storage.new_database(case.database, version) as database:
            write_settings(database, settings)
            _fill(database, tables)
        for _, path in case.data.paths:
            with archive.open(f"{path.parent.name}/{path.name}") as member:
                if keep(member, case.folder / "data") != path:
                    raise ValueError("a checksum does not match")
        _ = case.verdicts  # a log that cannot be read is refused now
    return case


def _fill(database: sqlite3.Connection, tables: Tables) -> None:
    for name, rows in tables.items():
        if rows:
            database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _tables_of_format_1(manifest: dict[str, Any]) -> Tables:
    paths = [(part, f"data/{member}") for part, member in manifest["files"]]
    steps = list(enumerate(manifest["steps"], 1))
    return {
        "settings": [("data", json.dumps({"paths": paths, "options": manifest["options"]}))],
        "steps": [(number, step["time"], step["reviewed"]) for number, step in steps],
        "entries": [(number, *entry) for number, step in steps for entry in step["entries"]],
    }
