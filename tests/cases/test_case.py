import errno
import os
import random
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import PureWindowsPath

import pytest

from arc_core.cases import Case, Cut, Files, Settings, Verdict, Workspace, saved_cases
from arc_core.cases.files import files_at
from arc_core.cases.library import verdict_count
from arc_core.cases.storage import CaseError, address
from arc_core.errors import InputError

NORMAL, ANOMALOUS, DISMISSED, VICTIM, NONE = Verdict


def state(case):
    table = Case(case.id).verdicts.table  # as another process would read it
    return {node: (verdict, note) for node, verdict, note, _ in table.itertuples()}


def test_the_latest_verdict_holds_and_notes_outlast_it(case):
    case.record({"a": NORMAL, "007": ANOMALOUS, "NA": DISMISSED})
    case.annotate(["a"], "=1+1'; --")
    case.record({"a": NONE, "007": NORMAL})
    assert state(case) == {"a": ("", "=1+1'; --"), "007": ("normal", ""), "NA": ("dismissed", "")}
    assert (case.verdicts.normal, case.verdicts.anomalous, case.verdicts.dismissed) == (["007"], [], ["NA"])
    assert abs(case.verdicts.table["time"]["a"] - datetime.now(UTC)) < timedelta(minutes=5)


def test_undo_takes_back_one_whole_step(case):
    case.record({"a": NORMAL})
    case.record({"a": ANOMALOUS, "b": ANOMALOUS})
    case.record({"b": ANOMALOUS})  # changes nothing, so it is no step
    assert case.verdicts.anomalous == ["a", "b"]
    assert case.undo() == ["a", "b"]
    case.record({"c": DISMISSED})
    assert (case.verdicts.normal, case.verdicts.anomalous, case.verdicts.dismissed) == (["a"], [], ["c"])
    assert [case.undo(), case.undo(), case.undo()] == [["c"], ["a"], []]


def test_hits_count_only_standing_verdicts_from_review(case):
    case.record({"d": ANOMALOUS})
    case.record({"a": ANOMALOUS, "b": DISMISSED, "c": ANOMALOUS}, reviewed=True)
    case.record({"c": NONE})
    assert case.verdicts.reviews == (1, 2)


def test_tabs_that_write_at_once_lose_nothing(case):
    def tab(name):
        own = Case(case.id)
        for number in range(10):
            own.record({f"{name}{number}": NORMAL})
        own.update(**{"x": {"kind": "user"}, "y": {"cut": Cut(top=3)}}[name])

    with ThreadPoolExecutor() as pool:
        list(pool.map(tab, "xy"))
    assert case.verdicts.normal == [f"{name}{number}" for name in "xy" for number in range(10)]
    assert case.settings == Settings("Small", kind="user", cut=Cut(top=3))


KILLED_WRITER = """
import sys, time
from arc_core.cases import Case, Verdict, case as module

case = Case(sys.argv[1])
case.record({"a": Verdict.NORMAL})
append = module.append

def hang(*arguments, **keywords):
    append(*arguments, **keywords)
    print("half written", flush=True)
    time.sleep(60)

module.append = hang
case.record({f"{number:0200}": Verdict.ANOMALOUS for number in range(20_000)})
"""


def test_a_kill_in_mid_write_loses_no_acknowledged_verdict(case):
    with subprocess.Popen([sys.executable, "-c", KILLED_WRITER, case.id], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        writer.kill()
    assert (case.folder / "case.sqlite").stat().st_size > 10**6  # the unfinished step had reached the file
    case.record({"b": ANOMALOUS})
    assert state(case) == {"a": ("normal", ""), "b": ("anomalous", "")}


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's folder private by other means")
def test_only_the_owner_can_read_a_case(case, home):
    paths = list(home.rglob("*"))
    assert {"case.sqlite", "edges.csv"} <= {path.name for path in paths}
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600, 0o700}


def test_rename_and_delete(case, home):
    case.rename("  March  ")
    with pytest.raises(InputError, match="needs a name"):
        case.rename(" ")
    assert [each.settings.name for each in saved_cases()] == ["March"]
    case.delete()
    assert list(home.rglob("*")) == [home / "cases"]
    with pytest.raises(CaseError, match="no longer"):
        case.record({"a": NORMAL})


def test_a_link_cannot_name_another_folder():
    with pytest.raises(InputError, match="names no case"):
        Case("../cases")


def test_a_full_disk_is_explained_and_changes_nothing(workspace, upload, monkeypatch):
    case, connect = workspace.case, sqlite3.connect
    case.record({"a": NORMAL})

    def cramped(*arguments, **keywords):
        database = connect(*arguments, **keywords)
        database.execute("PRAGMA max_page_count = 1")
        return database

    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sqlite3, "connect", cramped)
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(CaseError, match="is full, so this was not saved"):
        case.annotate(["a"], "long" * 10_000)
    with pytest.raises(CaseError, match="is full, so this was not saved"):
        workspace.reread(Files((upload("source,target\nx,y\n"),)), {})
    assert state(case) == {"a": ("normal", "")}
    assert [path.name for path in (case.folder / "data").rglob("*") if path.is_file()] == ["edges.csv"]
    assert Workspace.open(case).graph.num_nodes == 6


@pytest.mark.parametrize("content", [b"not a database" * 100, b""])
def test_a_damaged_database_is_explained(case, content):
    (case.folder / "case.sqlite").write_bytes(content)
    with pytest.raises(CaseError, match="is damaged"):
        Workspace.open(case)


@pytest.mark.parametrize(
    "spoil",
    [
        "DROP TABLE entries",
        "ALTER TABLE steps DROP COLUMN author",
        "DELETE FROM settings",
        "UPDATE settings SET value = '[1]'",
        """UPDATE settings SET value = '{"colour": 1}'""",
        "UPDATE settings SET value = CAST(x'ff' AS TEXT)",
        "DELETE FROM versions",
        "UPDATE versions SET data = '{}'",
        "UPDATE versions SET data = replace(data, 'data/', '../')",
        "UPDATE versions SET data = json_set(data, '$.options.colour', 1)",
        "UPDATE versions SET data = json_set(data, '$.options.edge_names', 1)",
        "UPDATE versions SET data = json_set(data, '$.kinds', 1)",
        "INSERT INTO steps VALUES (9, 'noon', '', 'note', '', 1, 0, NULL)",
        "INSERT INTO steps VALUES (9, '2025-01-01', '', 'undo', '', 1, 0, 4)",
        "INSERT INTO steps VALUES (9, '2025-01-01', '', 'note', '', 7, 0, NULL)",
        "INSERT INTO entries VALUES (1, 'node', '', x'00ff', '', '', '')",
    ],
)
def test_damage_inside_the_tables_is_explained(case, spoil):
    with closing(sqlite3.connect(case.database)) as database, database:
        database.execute(spoil)
    with pytest.raises(CaseError, match="is damaged"):
        Workspace.open(Case(case.id))


def test_stray_bytes_in_the_database_raise_no_raw_error(case):
    case.record({"a": NORMAL, "b": ANOMALOUS}, note="seen")
    whole, chance, refused = case.database.read_bytes(), random.Random(0), 0
    written = [place for place, byte in enumerate(whole) if byte]
    for _ in range(150):
        spoilt = bytearray(whole)
        spoilt[chance.choice(written)] = chance.randrange(256)
        case.database.write_bytes(spoilt)
        try:
            fresh = Case(case.id)
            assert len(fresh.verdicts.log) + len(fresh.verdicts.table) + verdict_count(fresh) <= 8
            fresh.record({"c": NORMAL}, note=fresh.settings.name)
        except CaseError:
            refused += 1
    assert refused > 20


def test_a_home_on_a_network_share(upload, monkeypatch, tmp_path):
    assert address(PureWindowsPath(r"\\server\share\a b\c.db")) == "file:////server/share/a%20b/c.db?mode=rw"
    assert address(PureWindowsPath(r"C:\cases\c.db")) == "file:///C%3A/cases/c.db?mode=rw"
    monkeypatch.setenv(
        "ARC_GAD_HOME", f"{'/' * (os.name == 'posix')}{tmp_path}/50% #1"
    )  # as such a path begins
    case = Workspace.create(Settings(), Files((upload("source,target\na,b\n"),))).case
    case.record({"a": NORMAL})
    assert state(case) == {"a": ("normal", "")}


def test_a_changed_data_file_is_noticed(case):
    case.data.paths[0][1].write_text("source,target\nx,y\n")
    with pytest.raises(CaseError, match=r"edges\.csv is missing or has changed"):
        Workspace.open(case)


def test_a_newer_format_is_refused(case):
    with closing(sqlite3.connect(case.folder / "case.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(CaseError, match="newer"):
        Workspace.open(case)


def test_unreadable_files_leave_no_case(upload, tmp_path):
    for edges in (upload(""), tmp_path / "absent.csv"):
        with pytest.raises(InputError, match=edges.name):
            Workspace.create(Settings(), Files((edges,)))
    assert saved_cases() == []


def test_typed_paths(tmp_path):
    months = [tmp_path / f"2025-0{month}.csv" for month in (1, 2)]
    for path in months:
        path.touch()
    assert files_at(f' "{months[0]}" ') == months[:1]
    assert files_at(str(tmp_path / "2025-*.csv")) == months
    assert files_at(" ") == []
