"""A whole case as one file: a zip of `case.json` and the data files."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from dataclasses import asdict
from datetime import datetime
from typing import Any

from arc_core.cases.case import Case
from arc_core.cases.files import Source, opened
from arc_core.cases.naming import reading_options
from arc_core.cases.settings import Settings
from arc_core.cases.storage import FORMAT_VERSION, check_version, explained_failures
from arc_core.cases.verdicts import Verdict
from arc_core.errors import InputError
from arc_core.io import MAX_BYTES, ReadOptions

CASE_SUFFIX = ".arccase"
_FORMAT = "arc-gad case"
_MALFORMED = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    RuntimeError,
)


def export_case(case: Case) -> bytes:
    data = case.data
    members = {path: f"{path.parent.name}/{path.name}" for _, path in data.paths}
    manifest = {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "settings": asdict(case.settings),
        "files": [(part, members[path]) for part, path in data.paths],
        "options": data.options,
        "steps": [
            {
                "time": time.isoformat(),
                "reviewed": bool(reviewed),
                "entries": step[["node", "verdict", "note"]].to_numpy().tolist(),
            }
            for (_, time, reviewed), step in case.verdicts.log.groupby(["step", "time", "reviewed"])
        ],
    }
    packed = io.BytesIO()
    with explained_failures(), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("case.json", json.dumps(manifest))
        for path, member in members.items():
            archive.write(path, member)
    return packed.getvalue()


def import_case(source: Source) -> Case:
    """Save the case in this file as a new one."""
    try:
        with opened(source) as content, zipfile.ZipFile(content) as archive:
            if any(member.file_size > MAX_BYTES for member in archive.infolist()):
                raise ValueError("it unpacks to more than the size limit")
            return _unpack(archive, json.loads(archive.read("case.json")))
    except _MALFORMED as error:
        name = getattr(source, "name", "This file")
        raise InputError(
            f"{name} is damaged or is not a case file ({error}). Export the case again."
        ) from error


def _unpack(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Case:
    if manifest["format"] != _FORMAT:
        raise ValueError("unknown format")
    check_version(manifest["version"])
    ReadOptions(**reading_options(manifest["options"]))
    # The other computer's device may not exist on this one.
    with Case.new(Settings(**manifest["settings"] | {"device": "auto"})) as case:
        case.restore(
            (
                datetime.fromisoformat(step["time"]),
                bool(step["reviewed"]),
                [(str(node), str(Verdict(verdict)), str(note)) for node, verdict, note in step["entries"]],
            )
            for step in manifest["steps"]
        )
        files = [(part, archive.open(member)) for part, member in manifest["files"]]
        with case.changing_data(files, manifest["options"]) as data:
            if not data.files.edges:
                raise ValueError("it has no edge file")
            if [path.parent.name for _, path in data.paths] != [file.name.split("/")[0] for _, file in files]:
                raise ValueError("a checksum does not match")
    return case
