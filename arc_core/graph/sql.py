"""DuckDB, for work on Arrow tables. It installs nothing, and touches no file unless told to."""

from collections.abc import Sequence

import pyarrow as pa


def query(sql: str, values: Sequence[object] = (), *, files: bool = False, **tables: pa.Table) -> pa.Table:
    """The result of `sql`, with `values` for $1, $2 and so on, over the named `tables`."""
    import duckdb

    settings = {"autoinstall_known_extensions": False, "enable_external_access": files, "temp_directory": ""}
    with duckdb.connect(config={name: str(value) for name, value in settings.items()}) as connection:
        for name, table in tables.items():
            connection.register(name, table)
        return connection.sql(sql, params=list(values) or None).to_arrow_table()
