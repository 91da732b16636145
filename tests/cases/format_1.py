"""Cases as format 1 stored them, written without the code under test."""

import hashlib
import io
import json
import secrets
import sqlite3
import zipfile
from contextlib import closing

from arc_core.cases import Case

TABLES = """
PRAGMA user_version = 1;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE steps (step INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, reviewed INTEGER NOT NULL);
CREATE TABLE entries (
    step INTEGER NOT NULL,
    node TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('normal', 'anomalous', 'dismissed', '')),
    note TEXT NOT NULL,
    PRIMARY KEY (step, node)
);
"""
TIME = "2026-05-06T07:08:09+00:00"


def _members(edges, nodes, labels):
    texts = [("edges", text) for text in ([edges] if isinstance(edges, str) else edges)]
    texts += [(part, text) for part, text in [("nodes", nodes), ("labels", labels)] if text]
    files = [(part, text.encode() if isinstance(text, str) else text) for part, text in texts]
    return [(part, f"{hashlib.sha256(content).hexdigest()}/{part}.csv", content) for part, content in files]


def marks(*nodes):
    return [[(node, "normal", "") for node in nodes]]


def old_folder(edges, steps=(), options=None, nodes=None, labels=None, **settings):
    """Each step is a list of (node, verdict, note). Every second one was given in review."""
    case, members = Case(secrets.token_hex(8)), _members(edges, nodes, labels)
    for _, member, text in members:
        (case.folder / "data" / member).parent.mkdir(parents=True)
        (case.folder / "data" / member).write_bytes(text)
    data = {"paths": [(part, f"data/{member}") for part, member, _ in members], "options": options or {}}
    with closing(sqlite3.connect(case.database)) as database, database:
        database.executescript(TABLES)
        for name, value in [("settings", {"name": "Old"} | settings), ("data", data)]:
            database.execute("INSERT INTO settings VALUES (?, ?)", [name, json.dumps(value)])
        for number, entries in enumerate(steps):
            step = 3 * number + 1  # undo left gaps
            database.execute("INSERT INTO steps VALUES (?, ?, ?)", [step, TIME, number % 2])
            database.executemany(
                "INSERT INTO entries VALUES (?, ?, ?, ?)", [(step, *each) for each in entries]
            )
    return case


def old_file(edges, steps=(), options=None, nodes=None, labels=None, **settings):
    members, packed = _members(edges, nodes, labels), io.BytesIO()
    manifest = {
        "format": "arc-gad case",
        "version": 1,
        "settings": {"name": "Old"} | settings,
        "files": [(part, member) for part, member, _ in members],
        "options": options or {},
        "steps": [{"time": TIME, "reviewed": bool(n % 2), "entries": each} for n, each in enumerate(steps)],
    }
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("case.json", json.dumps(manifest))
        for _, member, text in members:
            archive.writestr(member, text)
    return packed
