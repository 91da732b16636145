"""Changes to a case's data."""

import gc
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arc_core.cases import Case, Cut, Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases import workspace as workspace_module
from arc_core.cases.findings import Findings
from arc_core.cases.storage import OutdatedError
from arc_core.errors import InputError

HEADER = "payer,payee,amount,day\n"
MONTHS = {
    name: HEADER
    + "".join(f"{payer},{payee},{month}{day},2025-0{month}-{day}\n" for payer, payee, day in rows)
    for month, (name, rows) in enumerate(
        {
            "january": [("a", "b", 13), ("b", "c", 14), ("c", "a", 25)],
            "february": [("d", "a", 15), ("b", "d", 16)],
            "march": [("e", "a", 17), ("c", "e", 18)],
        }.items(),
        1,
    )
}
RATINGS = "user,film,stars\n1,101,5\n2,101,3\n2,102,4\n3,102,1\n3,3,2\n"


@pytest.fixture
def month(tmp_path):
    def written(name):
        (tmp_path / f"{name}.csv").write_text(MONTHS[name])
        return Files((tmp_path / f"{name}.csv",))

    return written


@pytest.fixture
def january(month):
    return Workspace.create(Settings(cut=Cut(share=1.0)), month("january"))


def on_disk(case):
    return sorted(path.name for path in (case.folder / "data").rglob("*") if path.is_file())


def standing(workspace):
    return workspace.case.verdicts.within(workspace.graph).table["verdict"].to_dict()


def test_only_new_rows_begin_a_period(january, month, upload):
    february = january.add_data(month("february"))
    labelled = february.add_data(Files((), labels=upload("node,label\na,1\nb,0\n", "labels.csv")))
    corrected = labelled.correct({"directed": False})
    assert [each.dataset.periods.tolist() for each in (labelled, corrected)] == [[1, 1, 1, 2, 2]] * 2
    march = corrected.add_data(month("march"))
    assert march.dataset.periods.tolist() == [1, 1, 1, 2, 2, 3, 3]
    assert march.case.verdicts.history[["action", "reason", "period"]].to_numpy().tolist() == [
        ["create", "january.csv", 1],
        ["add", "added february.csv", 2],
        ["add", "added labels.csv", 2],
        ["correct", "directed set to False", 2],
        ["add", "added march.csv", 3],
    ]
    assert (march.data.rows, march.data.until) == (7, "2025-03-18 00:00:00")


def test_only_new_nodes_are_new_when_ids_gain_their_kind(upload):
    files = Files((upload("user,film\n1,101\n2,101\n2,102\n"),))
    first = Workspace.create(Settings(cut=Cut(share=1.0)), files, {"two_kinds": True})
    later = first.add_data(Files((upload("user,film\n101,1\n", "later.csv"),)))
    assert later.findings().alerts.nodes("new") == ["user:101"]
    later.case.update(kind="film")
    assert later.findings().alerts.nodes("new") == ["film:1"]


def test_adding_a_file_again_changes_nothing(january, upload):
    assert january.add_data(Files((upload(MONTHS["january"], "copy.csv"),))) is january
    assert (on_disk(january.case), len(january.case.verdicts.steps)) == (["january.csv"], 1)


def test_a_date_limit_ends_with_new_data_unless_it_is_asked_for(january, month, upload):
    limited = january.correct({"date_to": "2025-01-20"})
    limited = limited.add_data(Files((), upload("id,age\na,30\nb,41\nc,25\n", "people.csv")))
    kept = limited.add_data(month("february"), date_to="2025-02-15")
    lifted = kept.add_data(month("march"))
    assert [each.graph.num_rows for each in (limited, kept, lifted, Workspace.open(lifted.case))] == [
        2,
        4,
        7,
        7,
    ]
    assert lifted.case.verdicts.steps[-1].reason == "added march.csv; date_to no longer set"


def test_column_names_outlast_every_correction(january):
    named = january.correct({"edge_names": {"amount": "sum"}})
    corrected = named.correct({"separator": ",", "source": "payee", "target": "payer"})
    again = corrected.reread(corrected.data.files, {})
    assert [list(each.graph.rows.frame) for each in (corrected, again)] == [["sum", "day"]] * 2


def test_a_label_column_stays_in_use_under_a_new_name(upload):
    first = Workspace.create(Settings(), Files((upload("source,target,isFraud\na,b,0\nb,c,1\nc,a,0\n"),)))
    first.case.update(label_column="isFraud", label_end="source")
    named = first.correct({"edge_names": {"isFraud": "caught"}})
    assert named.dataset.labels(named.case.settings).to_dict() == {"a": False, "b": True, "c": False}


def test_verdicts_follow_corrections_of_the_kinds_there_and_back(upload):
    two = Workspace.create(Settings(), Files((upload(RATINGS),)), {"two_kinds": True})
    two.case.record({"user:1": "normal", "film:3": "anomalous"})
    two.case.annotate(["user:1"], "known")
    one = two.correct({"two_kinds": False})
    assert standing(one) == {"1": "normal", "3": "anomalous"}
    one.case.record({"1": "dismissed", "102": "victim"})
    with pytest.raises(OutdatedError):
        two.case.record({"film:101": "normal"})
    back = one.correct({"two_kinds": True})
    back = Workspace.open(import_case(upload(export_case(back.case))))
    assert standing(back) == {"user:1": "dismissed", "film:3": "anomalous", "film:102": "victim"}
    assert back.case.verdicts.notes(["user:1"]).item() == "known"
    assert (back.case.undo(), standing(back)["user:1"]) == (["user:1", "film:102"], "normal")


def test_a_findings_members_follow_a_correction_of_the_kinds(upload):
    one = Workspace.create(Settings(), Files((upload(RATINGS),)), {"two_kinds": False})
    made = Findings(one).create("Crew", ["1", "101"])
    two = one.correct({"two_kinds": True})
    for workspace in (two, Workspace.open(two.case)):
        assert list(Findings(workspace)[made.id].within(workspace.graph).nodes) == ["user:1", "film:101"]
    assert {member.kind for member in Findings(two)[made.id].members} == {"user", "film"}


def test_verdicts_follow_kinds_whose_columns_are_renamed(upload):
    first = Workspace.create(Settings(), Files((upload(RATINGS),)), {"two_kinds": True})
    first.case.record({"film:3": "anomalous"})
    renamed = Files((upload(RATINGS.replace("user,film", "viewer,title")),))
    assert standing(first.reread(renamed, {"two_kinds": True})) == {"title:3": "anomalous"}


def test_a_verdict_does_not_pass_to_another_column_with_the_same_id(upload):
    options = {"source": "user", "target": "film", "two_kinds": True}
    first = Workspace.create(Settings(), Files((upload(RATINGS),)), options)
    first.case.record({"film:3": "anomalous", "user:2": "normal"})
    other = first.correct({"target": "stars", "two_kinds": False})
    assert standing(other) == {"2": "normal"}
    assert standing(other.correct(options)) == {"film:3": "anomalous", "user:2": "normal"}


def test_a_verdict_on_a_row_follows_a_change_of_the_row_id(upload):
    rows = "ref,batch,payer,payee\nk1,k3,a,b\nk2,k1,b,c\nk3,k2,c,a\n"
    options = {"source": "payer", "target": "payee", "parties": [], "row_id": "ref"}
    first = Workspace.create(Settings(), Files((upload(rows),)), options)
    first.case.record(rows={"k1": Verdict.ANOMALOUS})
    second = first.correct({"row_id": "batch"})
    second.case.record(rows={"k1": Verdict.NORMAL})
    with pytest.raises(OutdatedError):
        first.case.record(rows={"k3": Verdict.NORMAL})
    assert second.case.verdicts.rows["verdict"].to_dict() == {"k3": "anomalous", "k1": "normal"}
    back = second.correct({"row_id": "ref"})
    assert back.case.verdicts.rows["verdict"].to_dict() == {"k1": "anomalous", "k2": "normal"}


def test_reopening_and_adding_go_by_the_stored_schema(january, month):
    """Whatever a later reader would guess."""
    swapped = january.correct({"source": "payee", "target": "payer", "amount": ""})
    with closing(sqlite3.connect(swapped.case.database)) as database, database:
        database.execute("UPDATE versions SET data = json_set(data, '$.options', json('{}'))")
    reopened = Workspace.open(Case(swapped.case.id))
    assert (reopened.data.options, reopened.data.schema) == ({}, swapped.graph.schema)
    graph = reopened.add_data(month("february")).graph
    assert ("".join(graph.ids[graph.sources]), graph.amount_column) == ("bcaad", None)


def test_an_answer_about_one_file_leaves_the_others_as_they_were_read(upload):
    first = Workspace.create(
        Settings(), Files((upload(HEADER + "a,b,1,01/02/2025\nb,c,2,09/03/2025\n"),)), {"day_first": True}
    )
    later = first.add_data(Files((upload(HEADER + "c,a,3,04/01/2025\na,c,4,05/02/2025\n"),)), day_first=False)
    days = Workspace.open(later.case).graph.rows.frame["day"].dt.strftime("%b %d").tolist()
    assert days == ["Feb 01", "Mar 09", "Apr 01", "May 02"]


def test_another_kind_of_table_is_guessed_afresh_only_in_place_of_all_the_files(january, upload):
    january.case.record({"a": "normal"})
    calls = "caller,callee,seconds\na,x,30\nx,y,45\ny,a,12\n"
    with pytest.raises(InputError, match="no column 'payer'"):
        january.add_data(Files((upload(calls),)))
    replaced = january.replace_data(Files((upload(calls),)))
    assert (replaced.graph.relations, standing(replaced)) == ((("caller", "callee"),), {"a": "normal"})


def test_verdicts_stay_when_a_party_joins_and_leaves(upload):
    logons = "user,src,dst\n" + "".join(f"{row % 4},{row % 5},{row * row % 7}\n" for row in range(30))
    options = {"source": "src", "target": "dst", "two_kinds": False, "parties": []}
    hosts = Workspace.create(Settings(), Files((upload(logons),)), options)
    hosts.case.record({"1": "anomalous"})
    both = hosts.correct({"parties": ["user"]})
    host = both.graph.ids[both.graph.sources[1]]
    both.case.record({"user:2": "victim"})
    assert standing(both) == {host: "anomalous", "user:2": "victim"}
    assert standing(both.correct({"parties": []})) == {"1": "anomalous"}


def test_a_verdict_follows_its_id_into_another_spelling(upload):
    mixed, lower, other = "0x" + "aB" * 20, "0x" + "ab" * 20, "0x" + "cd" * 20
    files = Files((upload(f"from,to\n{lower},{other}\n{other},{mixed}\n"),))
    exact = Workspace.create(Settings(), files, {"exact_ids": True})
    exact.case.record({mixed: "anomalous"}, note="seen")
    merged = exact.correct({"exact_ids": False})
    node = merged.graph.ids[merged.graph.sources[0]]
    merged.case.record({node: "normal"})
    assert merged.case.verdicts.table[["verdict", "note"]].T.to_dict("list") == {node: ["normal", "seen"]}


def test_exports_use_the_analysts_names_and_rows_keep_their_ids(january):
    named = january.correct({"edge_names": {"amount": "sum"}})
    assert list(named.graph.rows.cells([0])) == ["payer", "payee", "sum", "day"]
    assert named.graph.row_ids.equals(january.graph.row_ids)
    with pytest.raises(InputError, match="Two columns would be called 'payer'"):
        named.correct({"edge_names": {"amount": "payer"}})


def test_a_change_decided_on_older_data_is_refused(january, month):
    stale = Workspace.open(Case(january.case.id))
    january.add_data(month("february"))
    for change in (lambda: stale.replace_data(month("march")), lambda: stale.correct({"directed": False})):
        with pytest.raises(OutdatedError, match="changed elsewhere"):
            change()
    assert (on_disk(stale.case), Workspace.open(stale.case).graph.num_rows) == (
        ["february.csv", "january.csv"],
        5,
    )


def test_bad_new_data_leaves_the_case_as_it_was(january, upload):
    with pytest.raises(InputError):
        january.replace_data(Files((upload(""),)))
    assert (Workspace.open(january.case).data, on_disk(january.case)) == (january.data, ["january.csv"])
    assert january.case.settings == Settings(cut=Cut(share=1.0))


# It stops twice: with the case open, and with its file copied but not yet committed.
WRITER = """
import sys
from pathlib import Path
from arc_core.cases import Case, Files, Workspace
from arc_core.cases.storage import OutdatedError

def wait(word):
    print(word, flush=True)
    sys.stdin.readline()

workspace, commit = Workspace.open(Case(sys.argv[1])), Case.commit
Workspace._flagged = lambda *_: []
Case.commit = lambda *arguments, **keywords: wait("copied") or commit(*arguments, **keywords)
wait("open")
while True:
    try:
        workspace.add_data(Files((Path(sys.argv[2]),)))
        break
    except OutdatedError:
        print("refused", flush=True)
        workspace = Workspace.open(workspace.case)
"""


def writer(case, files):
    command = [sys.executable, "-c", WRITER, case.id, files.edges[0]]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def said(process):
    return process.stdout.readline().strip()


@pytest.mark.slow
def test_two_processes_that_add_at_once_keep_both_months(january, month):
    case = january.case
    with writer(case, month("february")) as first, writer(case, month("march")) as second:
        assert (said(first), said(second)) == ("open", "open")
        first.stdin.write("\n")
        assert said(first) == "copied"
        second.stdin.write("\n\n")
        case.record({"a": "normal"})  # verdicts do not wait for the data
        first.stdin.write("\n")
        assert (said(second), said(second)) == ("refused", "copied")
    assert (first.returncode, second.returncode) == (0, 0)
    assert on_disk(case) == ["february.csv", "january.csv", "march.csv"]
    assert (Workspace.open(case).graph.num_rows, case.verdicts.normal) == (7, ["a"])


@pytest.mark.slow
def test_a_killed_add_leaves_the_case_as_it_was_and_free(january, month):
    with writer(january.case, month("february")) as killed:
        killed.stdin.write("\n")
        assert (said(killed), said(killed)) == ("open", "copied")
        killed.kill()
    assert Workspace.open(Case(january.case.id)).data == january.data
    assert on_disk(january.add_data(month("march")).case) == ["january.csv", "march.csv"]


def test_opening_goes_on_with_the_files_that_replace_those_it_began_with(january, month, monkeypatch):
    verify = workspace_module.verify

    def replaced_first(path):
        if path.name == "january.csv":
            january.reread(month("march"), {})
        verify(path)

    monkeypatch.setattr(workspace_module, "verify", replaced_first)
    assert sorted(Workspace.open(Case(january.case.id)).graph.ids) == ["a", "c", "e"]


def test_an_id_from_a_graph_that_is_gone_is_not_looked_up_in_the_next(upload):
    case = Workspace.create(
        Settings(), Files((upload("user,film\n1,101\n2,102\n"),)), {"two_kinds": True}
    ).case
    gc.collect()
    Workspace.open(case).reread(Files((upload("user,film\n101,1\n102,2\n"),)), {"two_kinds": True})
    with pytest.raises(OutdatedError):  # "1" was a user on the screen that this came from, and is now a film
        case.record({"1": "anomalous"})


@pytest.mark.skipif(sys.platform != "linux", reason="it looks the descriptors up in /proc")
def test_a_copy_is_on_disk_under_its_name_before_the_commit(january, month, monkeypatch):
    synced, fsync, commit = [], os.fsync, Case.commit

    def noting(descriptor):
        path = Path(f"/proc/self/fd/{descriptor}").readlink()
        synced.append((path, sorted(each.name for each in path.iterdir()) if path.is_dir() else None))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noting)
    monkeypatch.setattr(
        Case, "commit", lambda *given, **more: synced.append("commit") or commit(*given, **more)
    )
    old, new = (path.parent for path in january.add_data(month("february")).data.files.edges)
    before = synced[: synced.index("commit")]
    assert (new, ["february.csv"]) in before
    assert any(path == new.parent and {old.name, new.name} <= set(names) for path, names in before)
