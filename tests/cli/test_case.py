"""`arc-gad case`, also beside other processes."""

import gzip
import io
import subprocess
import sys

import pandas as pd
import pytest

from arc_core.cases import Case, Workspace, saved_cases
from arc_core.cli import main
from arc_core.export import Handover

HEADER = "payer,payee,amount,day\n"
MONTHS = {
    month: HEADER
    + "".join(f"a{n},a{(n * month + 1) % 9},{10 * month + n},2025-0{month}-1{n}\n" for n in range(9))
    for month in range(1, 5)
}
# Ends the process without any cleaning up, where the function that is named first would be called.
KILLED = """import os, sys
from unittest import mock
from arc_core.cli import main
with mock.patch(sys.argv[1], lambda *_, **__: os._exit(9)):
    main(sys.argv[2:])"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))
    for month, text in MONTHS.items():
        (tmp_path / f"{month}.csv").write_text(text)
    return tmp_path


@pytest.fixture
def run(capsysbinary):
    def call(*arguments, status=0):
        assert main(["case", *map(str, arguments)]) == status
        return [text.decode() for text in capsysbinary.readouterr()]

    return call


@pytest.fixture
def case(run, folder):
    return Case(run("new", "My bank", folder / "1.csv")[0].removesuffix("\n"))


def table(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


def state(case):
    return case.data, case.settings, case.verdicts.steps, Workspace.open(case).graph.num_rows


def test_a_case_is_found_by_its_id_or_its_name(run, case, folder):
    assert run("list")[0].split("\t")[:3] == [case.id, "My bank", "0 verdicts"]
    assert run("add", "My bank", folder / "2.csv") == ["", "arc-gad: Period 2 begins, with 9 new rows.\n"]
    run("export", case.id, "-o", folder / "bank.arccase")
    copy = Case(run("import", folder / "bank.arccase")[0].strip())
    assert (copy.data.rows, copy.data.period, len(run("list")[0].splitlines())) == (18, 2, 2)
    complaint = run("add", "My bank", folder / "3.csv", status=2)[1]
    assert case.id in complaint and copy.id in complaint
    assert "no case 'Other'" in run("table", "Other", status=2)[1]


def test_adding_the_same_rows_again_changes_nothing(run, case, folder):
    (folder / "later.csv").write_text(MONTHS[2].replace(",", ";"))
    run("add", case.id, folder / "later.csv", "--separator", ";")
    before = state(case)
    (folder / "1.csv.gz").write_bytes(gzip.compress(MONTHS[1].encode()))
    for again in (["later.csv", "--separator", ";"], ["1.csv"], ["1.csv.gz"]):
        assert "nothing has changed" in run("add", case.id, folder / again[0], *again[1:])[1]
    assert state(case) == before


def test_a_failed_add_or_new_leaves_all_as_it_was(run, case, folder):
    before = state(case)
    (folder / "other.csv").write_text("colour,size\nred,1\nblue,2\n")
    for bad in ("other.csv", "missing.csv"):
        assert run("add", case.id, folder / "2.csv", folder / bad, status=2)[0] == ""
    run("new", "Second", folder / "missing.csv", status=2)
    assert (state(case), saved_cases()) == (before, [case])
    assert [path.name for path in (case.folder / "data").rglob("*.csv")] == ["1.csv"]


@pytest.mark.slow
@pytest.mark.parametrize("where", ["case.keep", "data.read_graph", "case.append"])
def test_a_killed_add_leaves_the_case_as_it_was(run, case, folder, where):
    before, arguments = state(case), ["add", case.id, str(folder / "2.csv")]
    killed = subprocess.run([sys.executable, "-c", KILLED, f"arc_core.cases.{where}", "case", *arguments])
    assert killed.returncode == 9 and state(case) == before
    run(*arguments)
    assert case.data.rows == 18


@pytest.mark.slow
def test_processes_that_add_at_once_lose_no_month_and_no_verdict(case, folder):
    command, shown = [sys.executable, "-m", "arc_core", "case", "add", case.id], Workspace.open(case)
    adding = [subprocess.Popen([*command, folder / f"{month}.csv"]) for month in (2, 3, 4, 2)]
    shown.case.annotate(["a1"], "from the open app")
    assert [each.wait() for each in adding] == [0] * 4
    assert (case.data.rows, case.data.period) == (36, 4)
    assert case.verdicts.notes(["a1"]).item() == "from the open app"


def test_marks_are_one_step_and_absent_ids_are_kept(run, case, folder):
    (folder / "fine.csv").write_text("account,why\na1,staff\nz9,staff\n")
    (folder / "bad.txt").write_text("a2\n")
    said = run(
        "mark", case.id, "--normal", folder / "fine.csv", "--anomalous", folder / "bad.txt", "--note", "HR"
    )
    assert said[0] == "" and "fine.csv: 1 of 2 ids (column account) is in this data" in said[1]
    assert (case.verdicts.normal, case.verdicts.anomalous) == (["a1", "z9"], ["a2"])
    assert (set(case.verdicts.nodes["note"]), len(case.verdicts.steps)) == ({"HR"}, 2)
    both = "--normal", folder / "bad.txt", "--dismissed", folder / "bad.txt"
    assert "both normal and dismissed" in run("mark", case.id, *both, status=2)[1]
    assert "nothing to mark" in run("mark", case.id, status=2)[1]


@pytest.mark.slow
def test_the_tables_are_those_of_the_export(run, folder):
    case = Case(run("new", "Hosts", "sample_graphs/network/edges.csv")[0].strip())
    snapshot = Workspace.open(case).findings()
    case.record({snapshot.flagged.index[0]: "dismissed"})
    expected = Handover.of(Workspace.open(case).findings()).nodes(everyone=True)
    everyone, alerts = table(run("table", "Hosts")[0]), table(run("alerts", "Hosts")[0])
    assert [*everyone] == [*expected] and everyone["node"].tolist() == expected["node"].tolist()
    assert [*alerts] == [*expected, "status"] and set(alerts["status"]) == {"new"}
    assert alerts["node"].tolist() == snapshot.flagged.index[1:].tolist()
    assert run("alerts", "Hosts", "-o", folder / "alerts.parquet")[0] == ""
    assert pd.read_parquet(folder / "alerts.parquet")["node"].tolist() == alerts["node"].tolist()


@pytest.mark.slow
def test_a_quiet_period_gives_just_the_header(run, case, folder):
    run("add", case.id, folder / "2.csv", "--replace")
    alerts = table(run("alerts", case.id)[0])
    assert (case.data.rows, len(alerts), alerts.columns[-1]) == (9, 0, "status")


@pytest.mark.shared
def test_april_in_the_bank(run, folder, shared):
    bank = shared / "scenarios/bank"
    truth = pd.read_csv(bank / "truth.csv", keep_default_na=False).set_index("node")
    april = truth[truth["scheme"].str.startswith("apr_") & (truth["label"] == 1)]
    (landlord,) = april.index[april["role"] == "landlord_turns_bad"]
    run("new", "Bank", bank / "q1.csv.gz", "--nodes", bank / "accounts.csv")
    top = table(run("table", "Bank")[0])["node"][:50]
    guilty = top[(truth.loc[top, "label"] == 1).to_numpy() & ~top.isin(april.index)]
    cleared = {*top, landlord} - {*guilty}
    for verdict, nodes in (("anomalous", guilty), ("normal", cleared)):
        (folder / "ids.txt").write_text("\n".join(nodes))
        run("mark", "Bank", f"--{verdict}", folder / "ids.txt", "--note", "seen in March")
    run("add", "Bank", bank / "april.csv.gz")
    alerts = table(run("alerts", "Bank")[0]).set_index("node")
    assert landlord in alerts.index[:10]
    assert len(alerts) <= 60 and april.index.isin(alerts.index).mean() >= 0.75
    assert alerts.loc[landlord, ["status", "verdict", "note"]].tolist() == [
        "reopened",
        "normal",
        "seen in March",
    ]
    assert len(set(alerts.index[alerts["status"] == "reopened"]) - set(april.index)) <= 3
