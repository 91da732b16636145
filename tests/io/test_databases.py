import csv
import logging
import re
import socket
import sqlite3
import traceback
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

from arc_core import read_graph
from arc_core.errors import InputError
from arc_core.io.sources import dialects, files
from arc_core.io.sources.address import Address
from arc_core.progress import Cancelled
from tests.databases import PASSWORD, january, leaks

ALL = "select * from payments"
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select i as a, i + 1 as b from n"


def refusal(*arguments, **keywords):
    """The message. No part of the traceback may hold the password."""
    with pytest.raises(InputError) as caught:
        read_graph(*arguments, **keywords)
    assert not leaks(*traceback.format_exception(caught.value), caught.value.__context__)
    return str(caught.value)


def assert_alike(graph, other):
    rows = np.arange(other.num_rows)
    pd.testing.assert_frame_equal(graph.rows.cells(rows), other.rows.cells(rows))
    pd.testing.assert_frame_equal(graph.rows.frame, other.rows.frame)
    assert graph.rows.roles == other.rows.roles
    assert graph.reading.sentence == other.reading.sentence
    assert [*graph.ids] == [*other.ids] and [*graph.row_ids] == [*other.row_ids]


@pytest.mark.postgres
def test_postgres_reads_as_its_own_csv_export(postgres, tmp_path):
    postgres.run("""
        create type channel as enum ('card', 'wire');
        create table payments as select
            md5(n::text)::uuid as tx_id, lpad((n % 13)::text, 4, '0') as payer,
            nullif(lpad((n * 5 % 17)::text, 4, '0'), '0003') as payee, (n * 10.1)::numeric(12, 2) as amount,
            timestamptz '2025-03-29 12:00:00.25+00' + n * interval '1 hour' as booked_at,
            12345678901234567890.123456789 + n as exact, n % 3 = 0 as instant, nullif(n % 5, 0) as tries,
            (n / 10.0)::real as rate, date '2024-01-01' + n as due, null::text as nothing,
            (array['card', 'wire'])[n % 2 + 1]::channel as channel, ('10.0.0.' || n)::inet as seen,
            jsonb_build_object('n', n) as extra, array[n, 1] as tags, n * interval '1 second' as took,
            E'Zoë said "a,b"\\n' || n % 4 as "Free ""text"" 100%", (n * 1.5)::money as fee
        from generate_series(1, 60) n""")
    (tmp_path / "export.csv").write_text(postgres.run(f"copy ({ALL}) to stdout with csv header"), "utf-8")
    graph = read_graph(postgres.url, query=ALL)
    assert_alike(graph, read_graph(tmp_path / "export.csv"))
    first = graph.rows.cells(np.arange(1)).iloc[0]
    assert [*first[["payer", "amount", "exact"]]] == ["0001", "10.10", "12345678901234567891.123456789"]
    assert graph.rows.frame["booked_at"][0] == pd.Timestamp("2025-03-29 13:00:00.25")
    assert graph.rows.frame["instant"].sum() == 20 and graph.rows.frame["tries"].isna().sum() == 12


@pytest.mark.postgres
def test_the_servers_way_with_dates_and_letters_does_not_matter(postgres):
    january(postgres)
    url = f"{postgres.url}?options={quote('-c DateStyle=SQL,MDY -c client_encoding=LATIN1')}"
    graph = read_graph(url, query="select payer || chr(233) as payer, payee, booked_at from payments")
    assert "a1é" in graph.ids and graph.rows.cells(np.arange(1))["booked_at"][0] == "2025-01-01 10:00:00"


def test_sqlite_reads_as_a_file_however_late_and_loose_its_types(sqlite, tmp_path):
    rows = [(n % 13, n * 5 % 17, n, None, None) for n in range(3000)]
    rows += [("007", 2**53 + 1, 0.1, "late", 49.47), ("x", 7, "12.5", 3, None)]
    names = ["payer", "payee", "amount", 'the "memo"', "fee"]
    with closing(sqlite3.connect(sqlite.path)) as connection, connection:
        connection.execute("create table payments (payer, payee, amount, 'the \"memo\"', fee)")
        connection.executemany("insert into payments values (?, ?, ?, ?, ?)", rows)
    with (tmp_path / "export.csv").open("w", newline="") as file:
        csv.writer(file).writerows([names, *rows])
    graph = read_graph(sqlite.url, query=ALL)
    assert_alike(graph, read_graph(tmp_path / "export.csv"))
    assert {"007", "7", "9007199254740993"} <= {*graph.ids}


def test_repeated_names_order_bytes_and_a_closing_semicolon(database):
    january(database)
    blob = "x'00ff'" if database.url.startswith("sqlite") else "'\\x00ff'::bytea"
    query = f"select payer, payee, amount, amount, {blob} as raw from payments order by 3 desc; -- all\n"
    cells = read_graph(database.url, query=query).rows.cells(np.arange(30))
    assert [*cells] == ["payer", "payee", "amount", "amount (2)", "raw"]
    assert [*cells["amount"].astype(float)] == [10.5 * n for n in range(30, 0, -1)]
    assert {*cells["raw"]} == {"\\x00ff"}


@pytest.mark.parametrize(
    "query",
    [
        "delete from payments",
        "delete from payments returning *",
        f"{ALL}; drop table payments",
        f"commit; delete from payments; {ALL}",
        "set transaction read write",
        "with gone as (delete from payments returning *) select * from gone",
        "select * into copied from payments",
        "attach 'FOLDER/other.db' as other",
        "vacuum into 'FOLDER/other.db'",
        "pragma user_version = 7",
    ],
)
def test_only_one_select_runs(database, tmp_path, query):
    january(database)
    before = database.dump()
    assert "one SELECT" in refusal(database.url, query=query.replace("FOLDER", str(tmp_path)))
    assert database.dump() == before


def test_a_query_that_closes_our_bracket_writes_nothing(database):
    january(database)
    before = database.dump()
    with suppress(InputError):
        read_graph(database.url, query=f"{ALL}) as a; commit; delete from payments; select * from ({ALL}")
    assert database.dump() == before


@pytest.mark.postgres
def test_no_function_writes(postgres):
    january(postgres)
    postgres.run("""
        create sequence numbers;
        create function wipe() returns int language sql as 'delete from payments; select 1';
        create function unlock() returns text language sql
            as $$ select set_config('transaction_read_only', null, true) $$""")
    before = postgres.dump()
    for call in ["wipe()", "nextval('numbers')"]:
        assert "read-only transaction" in refusal(postgres.url, query=f"select *, {call} from payments")
    lifted = "select *, set_config('transaction_read_only', null, true), nextval('numbers') from payments"
    assert "set_config" in refusal(postgres.url, query=lifted)
    with suppress(InputError):  # up to version 15 this runs, and is rolled back
        read_graph(postgres.url, query="select *, unlock(), wipe() from payments")
    assert postgres.dump() == before


def test_a_missing_sqlite_file_is_not_made(sqlite, tmp_path):
    assert "no SQLite file" in refusal(sqlite.url, query=ALL)
    assert "sqlite:///file" in refusal(f"sqlite:///{tmp_path}/new.db?mode=rwc", query=ALL)
    assert not [*tmp_path.iterdir()]
    sqlite.path.write_text("payer,payee\n" * 20)
    assert "not a database" in refusal(sqlite.url, query=ALL)


def test_an_sqlite_path_may_be_relative_or_lack_the_fourth_slash(sqlite, monkeypatch):
    january(sqlite)
    monkeypatch.chdir(sqlite.path.parent)
    assert {Address.of(f"sqlite:///{sqlite.path.name}"), Address.of(f"sqlite://{sqlite.path}")} == {
        sqlite.url
    }


@pytest.mark.parametrize(("limit", "unit"), [("MAX_ROWS", "rows"), ("MAX_BYTES", "bytes")])
def test_an_endless_result_is_refused_at_the_limit(database, monkeypatch, limit, unit):
    january(database)
    monkeypatch.setattr(files, limit, 50_000)
    assert f"more than the limit of 50,000 {unit}" in refusal(database.url, query=ENDLESS)


def test_an_endless_result_can_be_cancelled(database):
    january(database)

    def cancel(step):
        if step.stage.startswith("Fetched"):
            raise Cancelled

    with pytest.raises(Cancelled):
        read_graph(database.url, query=ENDLESS, progress=cancel)


def test_faults_of_the_query_are_named(database):
    january(database)
    assert "nowhere" in refusal(database.url, query="select * from nowhere")
    assert "syntax error" in refusal(database.url, query="select payer,, from payments")
    assert "gives no rows" in refusal(database.url, query=f"{ALL} where amount < 0")
    assert "needs a query" in refusal(database.url, query=" ; ")
    assert "and a query" in refusal(database.url)
    late = ENDLESS.replace("i + 1 as b", "abs(-9223372036854775807 - i / 5000) as b")
    assert re.search("overflow|out of range", refusal(database.url, query=late))


def test_text_that_is_no_unicode_is_refused(sqlite):
    january(sqlite)
    assert "UTF-8" in refusal(sqlite.url, query="select payer, cast(x'ff' as text) from payments")


@pytest.mark.postgres
def test_a_wrong_or_missing_password_is_named(postgres):
    assert "password authentication failed" in refusal(postgres.url.replace("Hunter2", "Hunter22"), query=ALL)
    assert "PGPASSWORD" in refusal(postgres.public, query=ALL)


@pytest.mark.slow
def test_a_server_that_refuses_or_is_silent_is_given_up(monkeypatch):
    monkeypatch.setattr(dialects, "PATIENCE", 1)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        url = f"postgresql://ann:{PASSWORD}@127.0.0.1:{server.getsockname()[1]}/bank"
        assert "that the server runs" in refusal(url, query=ALL)
        server.listen()
        assert "timeout expired" in refusal(url, query=ALL)


@pytest.mark.postgres
def test_the_password_may_come_in_any_usual_way(postgres, monkeypatch, tmp_path, caplog):
    january(postgres)
    caplog.set_level(logging.DEBUG)
    steps = []
    for url in [
        postgres.public.replace("@", f":{PASSWORD}@"),
        f"{postgres.public}?password={quote(PASSWORD)}",
    ]:
        graph = read_graph(url, query=ALL, progress=steps.append)
        assert graph.num_rows == 30 and not leaks(graph.reading, graph.schema, steps, caplog.text)
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert read_graph(postgres.public, query=ALL).num_rows == 30
    monkeypatch.delenv("PGPASSWORD")
    monkeypatch.delenv("PGPASSFILE")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".pgpass").touch(0o600)
    (tmp_path / ".pgpass").write_text("127.0.0.1:*:*:ann:" + PASSWORD.replace(":", "\\:"), "utf-8")
    assert read_graph(postgres.public, query=ALL).num_rows == 30


@pytest.mark.parametrize(
    ("typed", "shown", "secrets"),
    [
        ("postgres://ann:Hunter2@db/bank", "ann@db/bank", "?password=Hunter2"),
        (" POSTGRESQL+psycopg://ann:Hunter2@Xyzzy/#?@db", "ann@db", "?password=Hunter2%40Xyzzy%2F%23%3F"),
        ("postgresql://ann:%48unter2%zz@[::1]:5,b/x", "ann@[::1]:5,b/x", "?password=Hunter2%25zz"),
        ("postgresql://ann@corp:Hunter2@db/bank", "ann%40corp@db/bank", "?password=Hunter2"),
        ("postgresql://db:5432/bank?password=Hunter2@Xyzzy", "db:5432/bank", "?password=Hunter2%40Xyzzy"),
        ("postgresql:///b?pass%77ord=Hunter2&host=/run", "/b?host=/run", "&password=Hunter2"),
        ("postgresql://db?sslmode=require&sslpassword=Plugh", "db?sslmode=require", "&sslpassword=Plugh"),
    ],
)
def test_an_address_shows_all_but_its_passwords(typed, shown, secrets):
    address = Address.of(typed)
    assert address == f"postgresql://{shown}" == Address.of(str(address))
    assert address.with_secrets() == address + secrets


@pytest.mark.parametrize(
    "typed",
    [
        "postgresql://ann:Hunter2/bank",
        "postgresql://ann:Hunter2%40db/bank",
        "postgresql://ann%3AHunter2@db/bank",
        "postgresql://ann%3AHunter2%40db/bank",
        "postgresql://ann:12?user=Hunter2@db/bank",
        "postgresql://ann:Hunter2%00@db/bank",
        "postgresql://db/bank?Password=Hunter2",
        "postgresql://db/bank?pwd=Hunter2@Xyzzy",
        "postgresql://db/bank?password=Hunter2&Xyzzy",
        "postgresql://db/bank?sslmode=require;password=Hunter2",
        "postgresql://db/bank&password=Hunter2@Xyzzy",
        "postgresql://db/bank#Hunter2",
        "postgresql://db/?dbname=x%20password%3DHunter2",
        "postgresql:/ann:Hunter2@db/bank",
        "jdbc:postgresql://db/bank?password=Hunter2",
        "mysql://ann:Hunter2@db/bank",
        "sqlite://:Hunter2@/bank.db",
        "sqlite:///bank.db?key=Hunter2",
        "host=db password=Hunter2",
    ],
)
def test_a_mistyped_address_is_refused_and_never_quoted(typed):
    with pytest.raises(InputError) as caught:
        Address.of(typed)
    assert not leaks(caught.value)
    for as_a_file in (typed, [Path(typed)]):
        assert "where a file belongs" in refusal(as_a_file)
