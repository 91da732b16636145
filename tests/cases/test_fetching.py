import io
import os
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from arc_core.cases import Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases.fetching import new_rows, source_of
from arc_core.errors import InputError
from arc_core.io.sources.address import Address
from arc_core.io.sources.database import Query
from tests.databases import PAYMENTS, january, leaks, paid

ALL = "select * from payments"
LATEST = "2025-01-30 10:00:00"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))


def case_of(database, sql=ALL, **options):
    return Workspace.create(Settings("bank"), Files((Query.of(database.url, sql).extract(),)), options)


def fetch(workspace, database, sql=None):
    file = new_rows(workspace.data, Query.of(database.url, sql or source_of(workspace.data).sql))
    return workspace.add_data(Files((file,))) if file else workspace


def payments(workspace):
    cells = workspace.graph.rows.cells(np.arange(workspace.graph.num_rows))
    return Counter(zip(cells["payer"], cells["payee"], cells["amount"].astype(float), strict=True))


def counted(rows):
    return Counter(row[:3] for row in rows)


@pytest.fixture
def sent(monkeypatch):
    """How many rows each query has brought from the database."""
    counts, tables = [], Query.tables

    def counting(*arguments):
        parts = list(tables(*arguments))
        counts.append(sum(map(len, parts)))
        yield from parts

    monkeypatch.setattr(Query, "tables", counting)
    return counts


def test_a_case_opens_without_its_database_and_keeps_no_password(database, tmp_path, monkeypatch):
    rows = january(database)
    case = case_of(database).case
    case.record({"a1": Verdict.NORMAL})
    monkeypatch.setattr(Query, "tables", lambda *_: pytest.fail("it connected"))
    packed = io.BytesIO(export_case(case))
    for each in (case, import_case(packed)):
        workspace = Workspace.open(each)
        assert payments(workspace) == counted(rows)
        source = source_of(workspace.data)
        assert (source.address.with_secrets(), source.sql) == (Address.of(database.url), ALL)
    archive = zipfile.ZipFile(packed)
    saved = [path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert not leaks(*saved, *map(archive.read, archive.namelist()), case.verdicts.history.to_csv())


@pytest.mark.slow
def test_rows_at_the_latest_time_are_neither_lost_nor_doubled(database, sent):
    rows = january(database)
    paid(database, twin := rows[-1])
    workspace = case_of(database)
    assert fetch(workspace, database) is workspace
    later = [twin, ("a1", "a2", 7.25, LATEST, "booked"), ("a1", "new", 8.5, "2025-02-01 09:00:00", "booked")]
    paid(database, *later)
    workspace = fetch(workspace, database)
    assert payments(workspace) == counted([*rows, twin, *later]) and workspace.data.period == 2
    assert fetch(workspace, database) is workspace
    for _ in range(2):
        paid(database, later[-1])
        workspace = fetch(workspace, database)
    assert payments(workspace) == counted([*rows, twin, *later, later[-1], later[-1]])
    assert sent == [31, 2, 5, 1, 2, 3]


@pytest.mark.parametrize(
    ("kind", "spell", "asked"),
    [
        ("timestamptz", lambda time: f"{time.tz_localize('UTC').tz_convert('Asia/Kolkata').isoformat()}", 3),
        ("timestamp", lambda time: f"{time + pd.Timedelta(microseconds=123456)}", 3),
        ("date", lambda time: f"{time:%Y-%m-%d}", 3),
        ("bigint", lambda time: time.value // 10**6, 3),
        ("integer", lambda time: f"{time:%Y%m%d}", 3),
        ("numeric", lambda time: time.day_of_year**2 / 4, 3),
        ("text", lambda time: f"{time:%d/%m/%Y %H:%M}", 32),
    ],
)
def test_any_kind_of_time_bounds_the_fetch(database, sent, kind, spell, asked):
    def row(n, day):
        return (
            f"a{n % 7}",
            f"a{(3 * n + 1) % 7}",
            1.5 * n,
            spell(pd.Timestamp(2025, 1, 1, 23) + pd.Timedelta(days=day)),
            "x",
        )

    rows = [*(row(n, n) for n in range(30)), row(30, 29), row(31, 33)]
    database.run(PAYMENTS.format(time=kind))
    paid(database, *rows[:30])
    workspace = case_of(database, date_column="booked_at")
    paid(database, *rows[30:])
    assert payments(fetch(workspace, database)) == counted(rows) and sent == [30, asked]


def test_a_day_with_its_clock_in_another_column(database):
    database.run(PAYMENTS.format(time="date").replace("status", "time"))
    rows = [
        (f"a{n % 7}", f"a{n % 5}", 1.5 * n, f"2025-01-0{1 + n // 12}", f"{8 + n % 12}:30:00")
        for n in range(34)
    ]
    paid(database, *rows[:30])
    workspace = case_of(database)
    assert workspace.graph.schema.time_parts == {"clock": "time"}
    paid(database, *rows[30:])
    assert payments(fetch(workspace, database)) == counted(rows)


def test_rows_without_a_time_or_in_the_future_hide_none(database):
    rows = [
        *january(database),
        ("a1", "a2", 1.5, None, "held"),
        ("a2", "a3", 2.5, "2205-01-01 10:00:00", "x"),
    ]
    paid(database, *rows[30:])
    workspace = case_of(database)
    later = [("a4", "a2", 3.5, None, "held"), ("a1", "a5", 4.5, "2025-02-01 09:00:00", "booked")]
    paid(database, *later)
    assert payments(fetch(workspace, database)) == counted(rows + later)


def test_a_table_without_times_gives_the_rows_that_the_case_lacks(database):
    rows = january(database)
    workspace = case_of(database, "select payer, payee, amount from payments")
    paid(database, rows[3], rows[4])
    assert payments(fetch(workspace, database)) == counted([*rows, rows[3], rows[4]])


@pytest.mark.parametrize("columns", ["*", "*, 'T' || cast(2 * amount as integer) as tx_id"])
def test_an_updated_row_is_not_new(database, columns):
    rows = january(database)
    workspace = case_of(database, f"select {columns} from payments")
    assert bool(workspace.graph.schema.row_id) == (columns != "*")
    database.run("update payments set status = 'returned'; alter table payments add branch text default 'x'")
    paid(database, later := ("a1", "a2", 7.5, LATEST, "booked", "y"))
    assert payments(fetch(workspace, database)) == counted([*rows, later])


def test_rows_outside_a_date_limit_or_from_a_file_are_not_fetched_again(database, tmp_path):
    rows = [*january(database), ("a1", "a2", 7.25, "2025-02-13 09:00:00", "booked")]
    workspace = case_of(database, date_to="2025-01-15")
    assert fetch(workspace, database) is workspace
    (tmp_path / "more.csv").write_text(
        "payer,payee,amount,booked_at,status\na1,a2,7.250,13/02/2025 09:00,booked"
    )
    rows.append(("a3", "a2", 9.5, "2025-02-14 09:00:00", "booked"))
    paid(database, *rows[30:])
    assert payments(fetch(workspace.add_data(Files((tmp_path / "more.csv",))), database)) == counted(rows)


def test_another_query_adds_what_the_case_lacks_and_becomes_its_source(database):
    rows = january(database)
    workspace = fetch(case_of(database, f"{ALL} where amount > 100"), database, ALL)
    assert payments(workspace) == counted(rows) and source_of(workspace.data).sql == ALL


def test_a_query_that_has_lost_its_time_changes_nothing(database):
    january(database)
    workspace = case_of(database)
    database.run("alter table payments rename booked_at to posted_at")
    with pytest.raises(InputError, match="lacks 'booked_at'"):
        fetch(workspace, database)
    assert workspace.case.data.version == 1


def test_the_name_of_the_time_is_never_taken_for_sql(database, sent):
    rows = january(database)
    workspace = case_of(
        database, """select payer, payee, amount, booked_at as "at"") or 1 --'" from payments"""
    )
    paid(database, later := ("a1", "a2", 7.25, "2025-02-01 09:00:00", "booked"))
    assert payments(fetch(workspace, database)) == counted([*rows, later]) and sent == [30, 2]


def test_a_case_of_files_has_no_source(tmp_path):
    frame = pd.DataFrame({"payer": [*"abc"], "payee": [*"bca"]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "b.parquet")
    workspace = Workspace.create(Settings("files"), Files((tmp_path / "a.csv", tmp_path / "b.parquet")))
    assert source_of(workspace.data) is None


@pytest.mark.parametrize(
    ("said", "taken"),
    [
        ("sqlite:////share/bank.db", "sqlite:////share/bank.db"),
        ("sqlite:///share/bank.db", None),
        ("postgresql://ann:Hunter2@db/bank", "postgresql://ann@db/bank"),
        ("postgresql://db/bank?sslkeylogfile=notes.txt", None),
    ],
)
def test_the_source_that_a_file_names_is_checked_but_not_looked_for(tmp_path, monkeypatch, said, taken):
    origin = {"arc-gad address": said, "arc-gad query": ALL}
    parquet.write_table(pa.table({"payer": ["a"]}, metadata=origin), tmp_path / "rows.parquet")
    looked, exists = [], os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: looked.append(str(path)) or exists(path))
    source = Query.behind(tmp_path / "rows.parquet")
    assert (source and source.address.with_secrets()) == taken and "share" not in "".join(looked)
