"""The tables of a case's database, as the ordered steps that lead from nothing to today's format.

A new case runs all of them, so it cannot differ from an upgraded one. A released step never changes.
"""

import sqlite3

_TO_FORMAT_1 = [
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE steps (step INTEGER PRIMARY KEY, time TEXT NOT NULL, reviewed INTEGER NOT NULL)",
    """CREATE TABLE entries (
        step INTEGER NOT NULL, node TEXT NOT NULL, verdict TEXT NOT NULL, note TEXT NOT NULL
    )""",
]

_TO_FORMAT_2 = [
    "ALTER TABLE steps RENAME TO old_steps",
    "ALTER TABLE entries RENAME TO old_entries",
    # Each state that the data has had, as the JSON of a `Data`. The last one is in force.
    "CREATE TABLE versions (version INTEGER PRIMARY KEY, period INTEGER NOT NULL, data TEXT NOT NULL)",
    """CREATE TABLE steps (
        step INTEGER PRIMARY KEY,
        time TEXT NOT NULL,
        author TEXT NOT NULL,
        action TEXT NOT NULL,
        reason TEXT NOT NULL,
        version INTEGER NOT NULL,  -- of the data that was on screen
        reviewed INTEGER NOT NULL,
        reverts INTEGER  -- the step that an undo takes back, or that a redo repeats
    )""",
    # What a step leaves of each thing that it changes.
    """CREATE TABLE entries (
        step INTEGER NOT NULL,
        about TEXT NOT NULL,
        kind TEXT NOT NULL,  -- '?' beside an id as format 1 showed it, until the case's graph has been read
        id TEXT NOT NULL,
        verdict TEXT NOT NULL,
        note TEXT NOT NULL,
        detail TEXT NOT NULL
    )""",
    # What spoke against each node in each period, and what that was made from; both are JSON.
    "CREATE TABLE evidence (period INTEGER PRIMARY KEY, basis TEXT NOT NULL, lines TEXT NOT NULL)",
    "CREATE INDEX entries_by_step ON entries (step)",
    "INSERT INTO versions SELECT 1, 1, value FROM settings WHERE name = 'data'",
    "DELETE FROM settings WHERE name = 'data'",
    """INSERT INTO steps
        WITH changes AS (
            SELECT step, verdict != lag(verdict, 1, '') OVER (PARTITION BY node ORDER BY step) AS judged
            FROM old_entries
        )
        SELECT step, time, '', CASE WHEN max(judged) THEN 'verdict' ELSE 'note' END, '', 1, reviewed, NULL
        FROM old_steps JOIN changes USING (step) GROUP BY step""",
    "INSERT INTO entries SELECT step, 'node', '?', node, verdict, note, '' FROM old_entries ORDER BY rowid",
    "DROP TABLE old_steps",
    "DROP TABLE old_entries",
    *(
        f"""CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} {condition}
            BEGIN SELECT raise(ABORT, 'the log only grows'); END"""
        for change, table, condition in [
            ("delete", "steps", ""),
            ("update", "steps", ""),
            ("delete", "entries", ""),
            ("update", "entries", "WHEN old.kind != '?'"),
        ]
    ),
]

MIGRATIONS = [_TO_FORMAT_1, _TO_FORMAT_2]
FORMAT_VERSION = len(MIGRATIONS)  # of a case's database and of the file that it travels in


def format_of(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def migrate(database: sqlite3.Connection, to: int = FORMAT_VERSION) -> None:
    """Bring the tables up to that format. It runs in the caller's transaction, and is undone with it."""
    for number in range(format_of(database), to):
        for statement in MIGRATIONS[number]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {number + 1}")
