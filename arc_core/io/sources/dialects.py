"""What PostgreSQL and SQLite each need to be told so that they only read, and give every cell as text.

The analyst's query runs only as a subquery, so it can be no command. The database writes the text, as it
would for a CSV export: the drivers' own types round decimals, and SQLite's follow from the first rows.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from arc_core.errors import InputError
from arc_core.io.sources.address import Address

PATIENCE = 10  # seconds, for a server to answer or a file to be unlocked
_MOMENTS = ("date", "timestamp without time zone", "timestamp with time zone")
_NUMBERS = ("smallint", "integer", "bigint", "numeric", "double precision")


@dataclass(frozen=True)
class Since:
    """Rows before this need not be sent. They still are, if the column's type has no reliable order."""

    column: str
    bound: datetime | str  # in UTC, or a number as the column writes it


@dataclass(frozen=True)
class Select:
    """A statement for the rows, and the names of its columns."""

    names: list[str]
    sql: str
    values: list[str] | None = None


class Postgres:
    @staticmethod
    @contextmanager
    def reading(address: Address) -> Iterator[Any]:
        """A cursor in a read-only transaction, which is never committed."""
        from adbc_driver_postgresql import dbapi

        url = address.with_secrets()
        if "connect_timeout=" not in address and "PGCONNECT_TIMEOUT" not in os.environ:
            url += f"{'&' if '?' in url else '?'}connect_timeout={PATIENCE}"
        with dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
            for command in ("BEGIN READ ONLY", "SET LOCAL DateStyle = ISO", "SET NAMES 'UTF8'"):
                cursor.execute(command)
            yield cursor

    @staticmethod
    def select(cursor: Any, sql: str, since: Since | None) -> Select:
        if re.search(r"(?i)\bset_config\b", sql):  # up to version 15, it can lift READ ONLY
            raise InputError("A query may only read, and set_config changes settings. Leave it out.")
        names = _column_names(cursor, sql)
        columns = [f"c{place}" for place in range(len(names))]
        rows, where = f"(\n{sql}\n) AS result ({', '.join(columns)})", ""
        if since and since.column in names:
            time = columns[names.index(since.column)]
            cursor.execute(f"SELECT pg_typeof((SELECT {time} FROM {rows} LIMIT 0))::text")
            (kind,) = cursor.fetchone()
            if kind in (_NUMBERS if isinstance(since.bound, str) else _MOMENTS):
                # With a parameter in the statement itself, the driver would hold all rows before the first.
                bound = since.bound if isinstance(since.bound, str) else f"{since.bound}+00"
                cursor.execute("SELECT set_config('arc_gad.since', $1, true)", [bound])
                where = f" WHERE {time} >= current_setting('arc_gad.since')::{kind} OR {time} IS NULL"
        return Select(names, f"SELECT {', '.join(f'concat({name})' for name in columns)} FROM {rows}{where}")


class SQLite:
    @staticmethod
    @contextmanager
    def reading(address: Address) -> Iterator[Any]:
        from adbc_driver_sqlite import dbapi

        file = address.file
        if file is None or not os.path.isfile(file):  # noqa: PTH113  (it never raises)
            raise InputError(f"There is no SQLite file at {file}. Check the path.")
        url = f"file://{quote(os.fsencode(('/' if file.drive.endswith(':') else '') + file.as_posix()))}"
        with dbapi.connect(f"{url}?mode=ro", autocommit=True) as connection, connection.cursor() as cursor:
            cursor.execute(f"PRAGMA busy_timeout = {1000 * PATIENCE}").fetchall()
            yield cursor

    @staticmethod
    def select(cursor: Any, sql: str, since: Since | None) -> Select:
        given = _column_names(cursor, sql)
        columns = ['"{}"'.format(name.replace('"', '""')) for name in given]
        firsts = [re.sub(r":\d+$", "", name) for name in given]  # a repeated name is numbered
        names = [first if first in given else name for name, first in zip(given, firsts, strict=True)]
        cells = [
            f"iif(typeof({name}) = 'blob', '\\x' || lower(hex({name})), ifnull(CAST({name} AS TEXT), ''))"
            for name in columns
        ]
        statement = f"SELECT {', '.join(cells)} FROM (\n{sql}\n)"
        if since is None or since.column not in names:
            return Select(names, statement)
        time = columns[names.index(since.column)]
        earlier = (
            f"typeof({time}) IN ('integer', 'real') AND +{time} < +CAST(? AS NUMERIC)"
            if isinstance(since.bound, str)
            else f"{time} LIKE '____-__-__%' AND julianday({time}) < julianday(?)"
        )
        return Select(names, f"{statement} WHERE ({earlier}) IS NOT TRUE", [str(since.bound)])


def _column_names(cursor: Any, sql: str) -> list[str]:
    names = cursor.execute(f"SELECT * FROM (\n{sql}\n) AS result LIMIT 0").fetch_arrow_table().column_names
    if not names:
        raise InputError("The query selects no column. Name those of the parties, or write select *.")
    return list(names)
