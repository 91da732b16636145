import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pandas as pd
import pytest

from arc_core.cases import (
    Case,
    Cut,
    Files,
    Settings,
    Workspace,
    export_case,
    import_case,
    migrations,
    saved_cases,
)
from arc_core.cases.data import Data
from arc_core.cases.library import unused_name, verdict_count
from arc_core.cases.storage import CaseError
from arc_core.cases.upgrade import UnsettledError
from arc_core.graph import Role
from tests.cases.format_1 import TIME, marks, old_file, old_folder

PAYMENTS = "payer,payee,amount,booked,origin,destination,caught\n" + "".join(
    f"a{row % 11},a{row * row % 13},{row * 7 % 90}.5,2025-01-{row % 28 + 1:02},"
    f"{['DE', 'FR', 'PL'][row % 3]},{['DE', 'NL', 'PL', 'AT'][row % 4]},{int(row == 3)}\n"
    for row in range(60)
)
ACCOUNTS = {f"a{number}" for number in (*range(11), 12)}
RATINGS = "user,film,stars\n1,101,5\n2,101,3\n2,102,4\n3,102,1\n"
STEPS = [
    [("a1", "normal", ""), ("a2", "normal", "")],
    [("a3", "anomalous", ""), ("a4", "dismissed", "")],
    [("a3", "anomalous", "Geprüft\ntwice"), ("a5", "", "look")],
    [("a2", "", "")],
]


def contents(case):
    return {path: path.read_bytes() for path in case.folder.rglob("*") if path.is_file()}


def standing(workspace):
    return workspace.case.verdicts.within(workspace.graph).table["verdict"].to_dict()


@pytest.mark.parametrize("stored", [old_folder, lambda *given, **more: import_case(old_file(*given, **more))])
def test_an_old_case_opens_whole(stored):
    run = {"normal": ["a1"], "anomalous": ["a3"], "arguments": {"epochs": 20}}
    settings = {"cut": {"top": 4}, "detector": "arc", "lp_gad": {"epochs": 20}, "trained_on": run}
    settings |= {"label_column": "known", "label_end": "source", "flagged_before": ["a7"]}
    options = {"edge_names": {"amount": "sum", "caught": "known"}, "node_names": {"tier": "level"}}
    options |= {"date_to": "2025-01-20", "edge_roles": {"origin": "ignored"}, "directed": False}
    nodes, labels = "id,tier\na1,3\na2,5\nidle,4\n", "node,label\na1,0\na9,1\n"
    case = stored(PAYMENTS, STEPS, options, nodes, labels, **settings)
    for workspace in (Workspace.open(case), Workspace.open(Case(case.id))):
        graph, verdicts = workspace.graph, workspace.case.verdicts
        assert (set(graph.ids), graph.num_rows, graph.directed) == (ACCOUNTS | {"idle"}, 44, False)
        assert (graph.amount_column, graph.rows.roles["origin"], [*graph.nodes.roles]) == (
            "sum",
            "ignored",
            ["level"],
        )
        assert (workspace.case.settings, workspace.data.options) == (Settings("Old", **settings), options)
        assert [*workspace.dataset.labels(workspace.case.settings).loc[lambda labels: labels].index] == ["a3"]
        assert workspace.dataset.labels(Settings()).to_dict() == {"a1": False, "a9": True}
        log = verdicts.log
        assert [*log[["node", "verdict", "note"]].itertuples(index=False)] == [*sum(STEPS, [])]  # noqa: RUF017
        assert log.groupby("step")["action"].first().tolist() == ["verdict", "verdict", "note", "verdict"]
        assert (set(log["time"]), verdicts.reviews) == ({pd.Timestamp(TIME)}, (1, 2))
        assert [step.action for step in verdicts.steps].count("upgrade") == 1
    assert (case.undo(), case.verdicts.normal, case.settings.cut) == (["a2"], ["a1", "a2"], Cut(top=4))


def test_ids_stay_as_written_and_every_row_counts():
    rows = "tx_id,sender,receiver,device\n" + "".join(
        f"T{row % 38},0x{row % 5:038}{'aA'[row % 2]}b,{['N/A', '007', '7', ''][row % 4]},d{row % 6}\n"
        for row in range(40)
    )
    graph = Workspace.open(old_folder(rows, marks("N/A", "007"))).graph
    linked = pd.DataFrame([line.split(",") for line in rows.split()[1:]]).loc[lambda table: table[2] != ""]
    assert (set(graph.ids), graph.num_rows, len(graph.parties)) == ({*linked[1], *linked[2]}, 30, 2)


@pytest.mark.parametrize(
    ("edges", "stored", "more", "expected"),
    [
        (PAYMENTS, ["FR", "NL"], {}, {"DE", "FR", "PL", "NL", "AT"}),
        (
            PAYMENTS,
            ["a2", "NL"],
            {"options": {"source": "payer"}},
            ACCOUNTS - {"a12"} | {"DE", "NL", "PL", "AT"},
        ),
        (
            PAYMENTS,
            ["a1"],
            {"options": {"source": 4, "target": 5}, "flagged_before": []},
            {"DE", "FR", "PL", "NL", "AT"},
        ),
        (
            PAYMENTS,
            ["payer:a1", "payee:a12"],
            {},
            {f"payer:a{n}" for n in range(11)} | {f"payee:a{n * n % 13}" for n in range(13)},
        ),
        ("user,film\n1,2\n2,3\n3,1\n", ["1", "2"], {}, {"1", "2", "3"}),
        ("from,to\nann,bob\nbob,cy\n", ["from", "cy"], {}, {"from", "to", "ann", "bob", "cy"}),
        (PAYMENTS, ["a1", "gone", "left", "away"], {"flagged_before": ["went"]}, ACCOUNTS),
        (PAYMENTS, [], {}, ACCOUNTS),
    ],
    ids=[
        "other columns",
        "one end set",
        "both set",
        "kinds",
        "one kind",
        "no header",
        "nodes gone",
        "no ids",
    ],
)
def test_the_stored_ids_choose_the_reading(edges, stored, more, expected):
    case = old_folder(edges, marks(*stored), **more)
    workspace = Workspace.open(case)
    assert set(workspace.graph.ids) == set(Workspace.open(Case(case.id)).graph.ids) == expected
    assert (set(standing(workspace)), case.verdicts.normal) == (expected & {*stored}, sorted(stored))


@pytest.mark.parametrize(
    ("titles", "added"),
    [(("Payments", "Sheet2", "Accounts"), set()), (("March", "April", "Nodes"), {"z", "idle"})],
)
def test_a_workbook_keeps_the_sheets_that_it_was_read_with(titles, added):
    march = pd.read_csv(io.StringIO(PAYMENTS))
    nodes = pd.DataFrame({"account": [*sorted(ACCOUNTS), "idle"], "balance": range(13)})
    with pd.ExcelWriter(content := io.BytesIO()) as workbook:
        for title, table in zip(titles, [march, march[:9].assign(payee="z"), nodes], strict=True):
            table.to_excel(workbook, sheet_name=title, index=False)
    case = old_folder([content.getvalue()], marks("a1"))
    assert set(Workspace.open(case).graph.ids) == set(Workspace.open(case).graph.ids) == ACCOUNTS | added


def test_the_kind_being_ranked_tells_that_there_were_two():
    workspace = Workspace.open(old_folder("from,to\na,x\nb,x\nb,y\n", kind="to"))
    assert workspace.graph.kinds[workspace.graph.positions(["a", "x"])].tolist() == ["from", "to"]


def test_old_verdicts_survive_when_a_user_and_a_film_first_share_an_id(upload):
    case = old_folder(RATINGS, marks("1", "101", "7"), {"two_kinds": True})
    case.record({"2": "anomalous"})  # before it was ever opened
    later = Workspace.open(case).add_data(Files((upload("user,film\n101,1\n7,2\n"),)))
    assert standing(later) == {
        "user:1": "normal",
        "film:101": "normal",
        "user:7": "normal",
        "user:2": "anomalous",
    }


def test_where_nothing_fits_it_asks_and_changes_nothing():
    case = old_folder(PAYMENTS, marks("x1", "x2", "a1"))
    before = contents(case)
    with pytest.raises(UnsettledError, match="'x1'") as asked:
        Workspace.open(case)
    assert contents(case) == before
    assert len(asked.value.alternatives) >= 2
    assert set(Workspace.open(case, answers=asked.value.alternatives[0].overrides).graph.ids) == ACCOUNTS
    assert Workspace.open(case).case.verdicts.normal == ["a1", "x1", "x2"]


def test_listing_and_exporting_neither_read_the_files_nor_upgrade(monkeypatch, upload):
    case = old_folder(PAYMENTS, STEPS)
    before = case.database.read_bytes()
    monkeypatch.delattr(Data, "read")
    assert [(each.settings.name, verdict_count(each)) for each in saved_cases()] == [("Old", 3)]
    assert (unused_name("Old"), import_case(upload(export_case(case))).verdicts.anomalous) == (
        "Old (2)",
        ["a3"],
    )
    assert case.database.read_bytes() == before


def test_a_migration_that_fails_leaves_the_case_as_it_was(monkeypatch):
    case = old_folder(PAYMENTS, STEPS)
    before, commit = contents(case), Case.commit

    def failing(*given, **more):
        monkeypatch.setattr(migrations, "MIGRATIONS", [[], [*migrations.MIGRATIONS[1], "DROP TABLE absent"]])
        commit(*given, **more)

    monkeypatch.setattr(Case, "commit", failing)
    monkeypatch.setattr(Case, "data", case.data)
    with pytest.raises(CaseError, match="absent"):
        Workspace.open(case)
    assert contents(case) == before


UPGRADER = """
import sys
from arc_core.cases import Case, Workspace, case as module

append = module.append

def wait(*given, **more):
    append(*given, **more)
    print("half written", flush=True)
    sys.stdin.readline()

module.append = wait
Workspace.open(Case(sys.argv[1]))
"""


def upgrader(case):
    command = [sys.executable, "-c", UPGRADER, case.id]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def dump(case):
    with closing(sqlite3.connect(case.database)) as database:
        return [*database.iterdump(), *database.execute("PRAGMA user_version")]


@pytest.mark.slow
def test_a_killed_migration_leaves_the_case_as_it_was():
    case = old_folder(PAYMENTS, [[(f"a{n % 9}", "normal", f"{n:03000}")] for n in range(2000)])
    before, size = dump(case), case.database.stat().st_size
    with upgrader(case) as killed:
        assert killed.stdout.readline() == "half written\n"
        killed.kill()
    assert case.database.stat().st_size > size  # the unfinished work had reached the file
    assert dump(case) == before
    assert len(Workspace.open(case).case.verdicts.log) == 2000


def test_a_case_that_is_opened_twice_at_once_is_upgraded_once(monkeypatch):
    case, commit = old_folder(PAYMENTS, STEPS), Case.commit

    def overtaken(*given, **more):
        monkeypatch.setattr(Case, "commit", commit)
        Workspace.open(Case(case.id))
        commit(*given, **more)

    monkeypatch.setattr(Case, "commit", overtaken)
    assert standing(Workspace.open(case))["a3"] == "anomalous"
    assert [step.action for step in case.verdicts.steps].count("upgrade") == 1


def test_an_upgraded_case_has_the_tables_of_a_new_one(case):
    def tables(each):
        return [line for line in dump(each)[:-1] if line.startswith("CREATE")]

    assert tables(Workspace.open(old_folder(PAYMENTS, STEPS)).case) == tables(case)


@pytest.mark.shared
@pytest.mark.parametrize("form", ["folder", "file"])
def test_the_released_cases_open_whole(shared, home, form):
    released = shared / "released" / "format-1"
    shutil.copytree(released / "home", home, copy_function=shutil.copyfile)
    for folder in home.rglob("*/"):
        folder.chmod(0o700)
    for expected in json.loads((released / "expected.json").read_text()):
        file = released / f"{expected['name']}.arccase"
        manifest = json.loads(zipfile.ZipFile(file).read("case.json"))
        workspace = Workspace.open(Case(expected["id"]) if form == "folder" else import_case(file))
        verdicts = workspace.findings().verdicts
        assert (workspace.graph.num_nodes, verdicts.log["step"].nunique()) == (
            expected["nodes"],
            expected["steps"],
        )
        for column in ("verdict", "note"):
            assert verdicts.table[column][lambda cells: cells != ""].to_dict() == expected[f"{column}s"]
        entries = [entry for step in manifest["steps"] for entry in step["entries"]]
        assert sorted(verdicts.log[["node", "verdict", "note"]].to_numpy().tolist()) == sorted(entries)
        assert workspace.case.settings == Settings(**manifest["settings"])
        assert (workspace.findings().labels is not None) == ("labels" in dict(manifest["files"]))
        assert Role.NUMBER in workspace.graph.rows.roles.values()
