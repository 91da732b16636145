"""The result of a query, as a Parquet file of text that says where it came from."""

from __future__ import annotations

import io
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

import pyarrow as pa

from arc_core.errors import InputError
from arc_core.io.sources import files
from arc_core.io.sources.address import Address
from arc_core.io.sources.dialects import Postgres, Since, SQLite
from arc_core.io.sources.table import unique_names
from arc_core.progress import Progress, Step, silent

_ADDRESS, _SQL, _TIME = b"arc-gad address", b"arc-gad query", b"arc-gad time"
_GROUP_BYTES = 2**24
_LAST_SEMICOLON = r";(\s|;|--[^\n']*+)*+\Z"
_ONE_SELECT = "Give one SELECT that only reads, and check its names."
_REMEDIES = {  # by what the driver says
    "password": "Check the user and the password. It can also come from PGPASSWORD or ~/.pgpass.",
    "Failed to connect": "Check the address, and that the server runs and lets this computer in.",
    "not a database|malformed|unable to open": "Give the path of a sound SQLite file that you may read.",
    "UTF8": "Store its text as UTF-8, or leave that column out.",
    "is locked|connection|canceling": "Try again.",
}


@dataclass(frozen=True)
class Query:
    address: Address
    sql: str

    @classmethod
    def of(cls, url: object, sql: str, password: str = "") -> Query:
        address, sql = Address.of(url, password), re.sub(_LAST_SEMICOLON, "", sql).strip()
        if not sql or "\0" in sql:
            raise InputError("A database needs a query. Give one, such as: select * from payments")
        return cls(address, sql)

    @classmethod
    def behind(cls, path: Path) -> Query | None:
        """The query whose result this file is. Anybody may have written that, so show it before it is run."""
        from pyarrow import parquet

        with suppress(pa.ArrowException, OSError, KeyError, ValueError):
            said = parquet.read_schema(path).metadata or {}
            address = Address(said[_ADDRESS].decode().strip())
            # A relative path would be looked for, and even that reaches out where a folder is on a network.
            if address.file is None or address.file.is_absolute():
                return cls.of(str(Address.of(str(address))), said[_SQL].decode())
        return None

    def extract(self, progress: Progress = silent) -> io.BytesIO:
        """All of its rows, as a file in memory."""
        with closing(self.tables(progress)) as tables:
            return self.as_file(tables)

    def as_file(self, tables: Iterator[pa.Table]) -> io.BytesIO:
        from pyarrow import parquet

        if (first := next(tables, None)) is None:
            raise InputError(f"The query gives no rows in {self.address}. Check its table and conditions.")
        file, now = io.BytesIO(), datetime.now().astimezone()
        # The time tells apart two fetches of equal rows, which a case would take for one file given twice.
        origin = {_ADDRESS: str(self.address), _SQL: self.sql, _TIME: now.isoformat()}
        with parquet.ParquetWriter(file, first.schema.with_metadata(origin), compression="zstd") as writer:
            for table in chain([first], tables):
                writer.write_table(table)
        name = re.sub(r"[^\w.-]", "_", self.address.name)
        file.name = f"{name} {now:%Y-%m-%d %H.%M.%S}.parquet"
        return file

    def tables(self, progress: Progress = silent, since: Since | None = None) -> Generator[pa.Table]:
        """Its rows, part by part as they arrive. The query is ended as soon as they pass a file's limits."""
        from adbc_driver_manager import Error

        progress(Step("Asking the database", 0))
        try:
            yield from self._stream(progress, since)
            return
        except (Error, OSError, pa.ArrowInvalid, UnicodeError) as error:
            said = str(error)
        # Raised out here, it holds none of the driver's frames, which have the password among their values.
        remedy = next((text for sign, text in _REMEDIES.items() if re.search(sign, said)), _ONE_SELECT)
        raise InputError(f"{self.address} could not be read: {_gist(said)}. {remedy}")

    def _stream(self, progress: Progress, since: Since | None) -> Iterator[pa.Table]:
        dialect = SQLite if self.address.file else Postgres
        rows = size = sent = 0
        batches = []
        with dialect.reading(self.address) as cursor:
            select = dialect.select(cursor, self.sql, since)
            names = unique_names(select.names)
            for batch in filter(len, cursor.execute(select.sql, select.values).fetch_record_batch()):
                rows, size = rows + len(batch), size + batch.nbytes
                files.check_size("The query's result", rows, files.MAX_ROWS, "rows")
                files.check_size("The query's result", size, files.MAX_BYTES, "bytes")
                progress(Step(f"Fetched {rows:,} rows", 0))
                batch.validate(full=True)  # SQLite stores any bytes as text
                batches.append(batch.rename_columns(names))
                if size - sent >= _GROUP_BYTES:
                    yield pa.Table.from_batches(batches)
                    batches, sent = [], size
        if batches:
            yield pa.Table.from_batches(batches)


def _gist(said: str) -> str:
    """The database's own words, without the driver's, and without our statement around the analyst's."""
    line = re.split(r"ERROR: |FATAL: |Failed to \w+( query)?: ", said.partition("\n")[0])[-1]
    return re.sub(r"^\w+: (\[\w+\] )?|\. SQLSTATE.*", "", line).strip(" .")[:300]
