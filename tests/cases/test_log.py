import random
import sqlite3
from contextlib import closing

import pytest

from arc_core.cases import Case, Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases.library import verdict_count
from arc_core.cases.log import Log, Subject
from arc_core.cases.storage import OutdatedError
from arc_core.errors import InputError

NORMAL, ANOMALOUS, DISMISSED, VICTIM, NONE = Verdict


def test_each_step_says_who_what_why_and_on_which_data(workspace, upload, monkeypatch):
    monkeypatch.setenv("ARC_GAD_AUTHOR", "night shift")
    workspace.case.record({"a": VICTIM}, reason="reported it", note="phoned")
    later = workspace.reread(Files((upload("source,target\na,z\n", "april.csv"),)), {})
    later.case.annotate(["a"], "phoned twice")
    later.case.undo()
    lines = later.case.verdicts.history[1:]
    assert lines[["action", "period", "id", "verdict", "note"]].to_numpy().tolist() == [
        ["verdict", 1, "a", "victim", "phoned"],
        ["replace", 2, "", "", ""],
        ["note", 2, "a", "victim", "phoned twice"],
        ["undo", 2, "a", "victim", "phoned"],
    ]
    assert (set(lines["author"]), lines["reason"].iloc[0]) == ({"night shift"}, "reported it")
    assert later.case.verdicts.victims == ["a"]


def test_a_verdict_stays_with_the_period_that_was_on_screen(workspace, upload):
    workspace.case.record({"a": NORMAL, "b": NORMAL})
    later = workspace.reread(Files((upload("source,target\na,b\nc,b\n", "april.csv"),)), {}).case
    workspace.case.record({"c": NORMAL})  # from a tab that still shows the old data
    later.annotate(["a"], "a note renews nothing")
    assert later.record({"b": NORMAL}) is not None
    assert later.record({"b": NORMAL}) is None
    assert later.verdicts.nodes["period"].to_dict() == {"a": 1, "b": 2, "c": 1}
    later.undo()
    assert later.verdicts.nodes["period"]["b"] == 1


def test_undo_and_redo_agree_with_a_list_of_states(case):
    chance, states, at, steps = random.Random(0), [{}], 0, 1
    for _ in range(120):
        move = chance.choice(["record", "undo", "undo", "redo"])
        if move == "record":
            given = {node: chance.choice(list(Verdict)) for node in chance.sample("abcd", 2)}
            case.record(given)
            after = {node: verdict for node, verdict in (states[at] | given).items() if verdict}
            if after != states[at]:
                states, at, steps = [*states[: at + 1], after], at + 1, steps + 1
        else:
            getattr(case, move)()
            target = at + (1 if move == "redo" else -1)
            if 0 <= target < len(states):
                at, steps = target, steps + 1
        assert case.verdicts.table["verdict"].to_dict() == states[at]
        assert verdict_count(case) == len(states[at])
    fresh = Case(case.id).verdicts
    assert (fresh.table["verdict"].to_dict(), len(fresh.steps)) == (states[at], steps)


def test_undo_and_redo_refuse_a_step_that_is_no_longer_the_last(case):
    seen = case.record({"a": NORMAL})
    assert case.verdicts.undoable.number == seen
    other = Case(case.id).record({"b": ANOMALOUS})
    with pytest.raises(OutdatedError, match="undo was not done"):
        case.undo(seen)
    assert (case.undo(other), case.undo(seen), case.verdicts.undoable) == (["b"], ["a"], None)
    with pytest.raises(OutdatedError, match="redo was not done"):
        case.redo(other)
    assert (case.redo(seen), case.verdicts.normal, case.verdicts.redoable.number) == (["a"], ["a"], other)


@pytest.mark.parametrize(
    "statement", ["DELETE FROM steps", "DELETE FROM entries", "UPDATE entries SET id = 1"]
)
def test_the_log_only_grows(case, statement):
    case.record({"a": NORMAL})
    with (
        closing(sqlite3.connect(case.database)) as database,
        pytest.raises(sqlite3.Error, match="only grows"),
    ):
        database.execute(statement)


def test_rows_are_judged_by_their_ids(workspace, upload):
    first, second, *_ = workspace.graph.row_ids
    workspace.case.record({"a": ANOMALOUS}, rows={first: ANOMALOUS, second: NORMAL})
    later = workspace.reread(Files((upload("source,target\nx,y\na,b\n"),)), {})
    verdicts = later.case.verdicts.within(later.graph)
    assert (verdicts.anomalous_rows, verdicts.normal_rows) == ([later.graph.row_ids[1]], [])
    assert (later.case.verdicts.normal_rows, later.case.undo()) == ([second], ["a"])
    assert later.case.verdicts.rows.empty


def test_other_subjects_keep_their_detail_through_undo_and_export(case, upload):
    ring = Subject("finding", "", "1")
    case.change({ring: {"detail": '{"name": "Ring"}'}}, "name a finding")
    case.change({ring: {"verdict": "anomalous"}}, "verdict")
    moved = import_case(upload(export_case(case)))
    moved.undo()
    assert moved.verdicts.steps[-1].entries == {ring: ("", "", '{"name": "Ring"}')}
    assert moved.verdicts.table.empty


@pytest.mark.parametrize("open_here", [True, False])
def test_verdicts_survive_when_a_user_and_a_film_first_share_an_id(upload, open_here):
    march = upload("user,film\n1,101\n2,101\n2,102\n3,102\n", "march.csv")
    case = Workspace.create(Settings(), Files((march,)), {"two_kinds": True}).case
    workspace = Workspace.open(case) if open_here else None
    (workspace.case if open_here else Case(case.id)).record({"1": NORMAL, "101": ANOMALOUS, "user:2": VICTIM})
    workspace = workspace or Workspace.open(case)
    april = upload("user,film\n101,1\n3,2\n", "april.csv")
    later = workspace.replace_data(Files((*workspace.data.files.edges, april)))
    expected = {"user:1": "normal", "film:101": "anomalous", "user:2": "victim"}
    assert later.findings().verdicts.table["verdict"].to_dict() == expected
    assert Case(case.id).verdicts.table["verdict"].to_dict() == expected
    with pytest.raises(InputError, match="could be"):
        later.case.record({"1": DISMISSED})


def test_different_notes_can_be_one_step(case):
    case.annotate_each({"a": "one", "b": "two"})
    assert case.verdicts.notes(["b", "a"]).tolist() == ["two", "one"]
    assert (case.undo(), case.verdicts.undoable) == (["a", "b"], None)


def test_a_click_reads_only_the_new_step(case, monkeypatch):
    for node in "abc":
        case.record({node: NORMAL})
    before, read, extended = case.verdicts, [], Log._extended
    monkeypatch.setattr(Log, "_extended", lambda log, steps: read.extend(steps) or extended(log, steps))
    assert case.verdicts is before
    case.record({"d": NORMAL})
    assert (case.verdicts.normal, before.normal, len(read)) == (list("abcd"), list("abc"), 1)
