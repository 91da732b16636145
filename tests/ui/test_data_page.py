import errno
import gc
import json
import os
import subprocess
import sys
import weakref
from unittest.mock import Mock

import pytest

from arc_core.cases import Case, Workspace, export_case, saved_cases
from arc_core.resources import shipped
from arc_ui import shell, workspaces
from tests.cases.format_1 import marks, old_folder

HEADER = "payer,payee,amount,time,isFraud\n"
JANUARY = HEADER + "a,b,5,2025-01-03,0\nb,c,7,2025-01-09,0\nc,a,2,2025-01-20,1\na,b,9,2025-01-21,0\n"
FEBRUARY = HEADER + "d,b,4,2025-02-03,0\nd,d,1,2025-02-04,0\n"
MARCH = HEADER + "e,a,6,2025-03-13,0\ne,b,3,2025-03-14,0\ne,b,1,2025-03-15,0\n"
UNCLEAR = "alpha,beta,gamma,delta\n" + "".join(
    f"a{n % 23},b{n * 7 % 19},c{n * 5 % 29},d{n * 3 % 17}\n" for n in range(200)
)


def widget(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def drop(app, label="Edge list", into="new ", **files):
    uploads = [(f"{name}.csv", text.encode(), "text/csv") for name, text in files.items()]
    uploader = widget([each for each in app.file_uploader if each.key.startswith(into)], label)
    uploader.set_value(uploads if uploader.accept_multiple_files else uploads[0]).run()
    assert not app.exception
    return app


def counts(app):
    return [metric.value for metric in app.metric]


def workspace(app):
    return Workspace.open(Case(app.session_state["case"]))


def test_files_that_arrive_one_by_one_make_one_case(visit):
    app = drop(visit("data"), january=JANUARY, february=FEBRUARY)
    assert counts(app) == ["4", "4", "6"]
    report = "\n".join(text.value for text in app.markdown)
    assert any(
        "add no link: 1 repeating a pair, 1 from a node to itself." in each.value for each in app.caption
    )
    assert "in use: **` amount `**, **` time `**\n" in report
    drop(app, "Node table", people="id,age\na,30\nb,41\nc,25\nd,60\ne,33\n")
    assert counts(app) == ["5", "4", "6"]
    assert [case.settings.name for case in saved_cases()] == ["january"]


def test_cases_from_files_of_one_name_can_be_told_apart(visit):
    for rows in (JANUARY, FEBRUARY, JANUARY):
        drop(visit("data"), edges=rows)
    assert sorted(case.settings.name for case in saved_cases()) == ["edges", "edges (2)", "edges (3)"]


def test_a_case_file_dropped_as_an_edge_list_is_imported(visit):
    case = workspace(drop(visit("data"), january=JANUARY)).case
    case.record({"a": "normal"})
    app = visit("data")
    app.file_uploader[0].set_value([("moved.arccase", export_case(case), "application/zip")]).run()
    assert workspace(app).case != case
    assert workspace(app).case.verdicts.normal == ["a"]


def test_a_bad_file_is_explained_and_the_open_case_stays(visit):
    app = drop(visit("data", sample="network"), nothing="")
    assert "nothing.csv" in app.error[0].value
    assert [case.id for case in saved_cases()] == [app.session_state["case"]]
    assert counts(app)[0] == "800"


def test_guesses_can_be_corrected_and_are_saved(visit):
    app = drop(visit("data"), january=JANUARY)
    widget(app.selectbox, "Links go from").select("payee")
    widget(app.selectbox, "To").select("payer")
    widget(app.text_input, "Up to and including").set_value("2025-01-10")
    widget(app.button, "Read again").click().run()
    graph = workspace(app).graph
    assert list(zip(graph.ids[graph.sources], graph.ids[graph.targets], strict=True)) == [
        ("b", "a"),
        ("c", "b"),
    ]

    widget(app.text_input, "Only rows from").set_value("soon")
    widget(app.button, "Read again").click().run()
    assert "soon" in app.error[0].value
    assert counts(app)[2] == "2"
    widget(app.button, "Guess everything again").click().run()
    assert counts(app)[2] == "4"


def test_after_a_full_disk_the_upload_can_be_tried_again(visit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        app = drop(visit("data"), january=JANUARY)
    assert "is full" in app.error[0].value
    assert saved_cases() == []
    assert counts(widget(app.button, "Try again").click().run()) == ["3", "3", "4"]


def test_files_open_by_path(visit, tmp_path):
    (tmp_path / "01.csv").write_text(JANUARY)
    (tmp_path / "02.csv").write_text(FEBRUARY)
    app = visit("data")
    widget(app.text_input, "Path of the edge list").set_value(str(tmp_path / "*.csv")).run()
    assert counts(app) == ["4", "4", "6"]


def test_a_label_column_is_offered_as_labels_and_as_marks(visit):
    app = drop(visit("data"), january=JANUARY)
    widget(app.segmented_control, "Which node").set_value("source").run()
    widget(app.button, "Use it for evaluation").click().run()
    widget(app.button, "Mark 1 node as anomalous").click().run()
    snapshot = workspace(app).findings()
    assert snapshot.labels.to_dict() == {"a": False, "b": False, "c": True}
    assert snapshot.verdicts.anomalous == ["c"]


def use(app):
    return widget(app.button, "Use these files").click().run()


def file_names(app):
    return [name for name, _ in workspace(app).data.checksums]


def test_files_are_added_unless_replacing_is_chosen(visit):
    app = drop(visit("data"), january=JANUARY)
    workspace(app).case.record({"a": "normal"})
    assert counts(use(drop(app, into="newer", february=FEBRUARY))) == ["4", "4", "6"]
    assert not app.warning
    widget(drop(app, into="newer", march=MARCH).radio, "These edge files").set_value(
        "Replace the present ones"
    )
    assert (counts(use(app.run())), file_names(app)) == (["3", "2", "3"], ["march.csv"])
    assert (len(saved_cases()), workspace(app).case.verdicts.normal) == (1, ["a"])


def test_a_file_can_be_removed(visit):
    app = drop(visit("data"), january=JANUARY, february=FEBRUARY)
    widget(app.multiselect, "Remove").select("1. january.csv").run()
    assert file_names(use(app)) == ["february.csv"]


def test_your_data_in_an_older_tab_keeps_a_month_that_was_added_meanwhile(visit):
    older = drop(visit("data"), january=JANUARY)
    use(drop(visit("data", case=older.session_state["case"]), into="newer", february=FEBRUARY))
    drop(older, "Node table", people="id,age\na,30\nb,41\nc,25\nd,60\n")
    assert file_names(older) == ["january.csv", "february.csv", "people.csv"]
    drop(older, "Known answers", answers="node,label\na,1\nb,0\n")
    assert file_names(older) == ["january.csv", "february.csv", "people.csv", "answers.csv"]


def test_replacing_from_an_older_tab_is_refused_visibly(visit):
    older = drop(drop(visit("data"), january=JANUARY), into="newer", march=MARCH)
    widget(older.radio, "These edge files").set_value("Replace the present ones").run()
    use(drop(visit("data", case=older.session_state["case"]), into="newer", february=FEBRUARY))
    assert "changed elsewhere" in use(older).warning[0].value
    assert file_names(older) == ["january.csv", "february.csv"]
    assert file_names(use(older)) == ["march.csv"]


@pytest.mark.parametrize(("keep", "rows"), [(False, "6"), (True, "2")])
def test_a_date_limit_is_shown_and_ends_with_new_data_unless_it_is_kept(visit, keep, rows):
    app = drop(visit("data"), january=JANUARY)
    widget(app.text_input, "Up to and including").set_value("2025-01-10")
    widget(app.button, "Read again").click().run()
    assert any("Only the rows up to **` 2025-01-10 `**" in text.value for text in app.markdown)
    widget(drop(app, into="newer", february=FEBRUARY).checkbox, "Keep only the rows").set_value(keep).run()
    assert counts(use(app))[2] == rows


def test_column_names_outlast_corrections_on_the_page(visit):
    app = drop(visit("data"), january=JANUARY)
    workspace(app).correct({"edge_names": {"amount": "sum"}})
    widget(app.run().selectbox, "Adjacency matrix").select(False)
    widget(app.number_input, "Rows above").set_value(0)
    for button in ("Read again", "Guess everything again"):
        widget(app.button, button).click().run()
        assert "sum" in workspace(app).graph.rows.roles
    assert workspace(app).data.version > 2


def said(app):
    line = next(text.value for text in app.markdown if text.value.startswith("Each row is read as"))
    return " ".join(line.replace("`", "").replace("**", "").split())


def readings(app):
    return [button for button in app.button if button.label.startswith("`")]


def test_doubtful_dates_in_a_new_file_are_answered_by_one_click(visit):
    app = drop(visit("data"), january=JANUARY)
    use(drop(app, into="newer", later=HEADER + "a,c,5,01/02/2025,0\nb,a,3,03/07/2025,0\n"))
    assert (counts(app)[2], len(readings(app))) == ("4", 2)
    readings(app)[0].click().run()
    assert workspace(app).data.until == "2025-07-03 00:00:00"


@pytest.mark.parametrize("replacing", [False, True])
def test_unclear_parties_are_settled_by_one_click(visit, replacing):
    app = visit("data")
    if replacing:
        drop(drop(app, january=JANUARY), into="newer", codes=UNCLEAR)
        use(widget(app.radio, "These edge files").set_value("Replace the present ones").run())
    else:
        drop(app, codes=UNCLEAR)
    assert (list(app.dataframe[0].value), len(readings(app)), list(app.error)) == (
        ["alpha", "beta", "gamma", "delta"],
        3,
        [],
    )
    chosen = readings(app)[1]
    assert chosen.label.strip("` ") in said(chosen.click().run())
    assert (file_names(app), readings(app)) == (["codes.csv"], [])


def test_an_old_case_that_no_reading_fits_is_asked_about(visit):
    case = old_folder(JANUARY, marks("x", "y", "a"))
    assert "Choose a reading on the Data page" in visit("explore", case=case.id).error[0].value
    app = readings(visit("data"))[0].click().run()
    assert (app.session_state["case"], counts(app), readings(app)) == (case.id, ["3", "3", "4"], [])
    assert case.verdicts.normal == ["a", "x", "y"]


def test_the_readers_further_choices_can_be_corrected(visit):
    rows = "ref,code,payer,payee,value,fee,unit,till\n" + "".join(
        f"r{n},c{n},p{n % 7},p{n * n % 5},{n * 3}.5,{n % 9}.25,{'xy'[n % 2]},t{n % 4}\n" for n in range(30)
    )
    people = "id,name,alias,age\n" + "".join(f"p{n},Ann Lee{n},al{n},{20 + 3 * n}\n" for n in range(7))
    app = drop(drop(visit("data"), rows=rows), "Node table", people=people)
    assert workspace(app).graph.nodes.roles["age"] == "personal"
    for label, column in [
        ("Amount", "fee"),
        ("Currency", "unit"),
        ("Row id", "code"),
        ("Display name", "alias"),
    ]:
        widget(app.selectbox, label).select(column)
    widget(app.multiselect, "Further parties").set_value(["till"])
    widget(app.multiselect, "Personal columns").select("age")
    widget(app.button, "Read again").click().run()
    graph = workspace(app).graph
    assert "payer paid payee fee in unit, with till" in said(app)
    assert (graph.row_ids[3], graph.name_column, graph.nodes.roles["age"]) == ("c3", "alias", "number")

    widget(app.selectbox, "Amount").select("")
    widget(app.multiselect, "Further parties").set_value([])
    assert said(widget(app.button, "Read again").click().run()).endswith("payer is linked to payee")


def test_json_lines_are_read(visit):
    lines = [
        {"tx": {"from": a, "to": b}, "amount": n + 0.5} for n, (a, b) in enumerate(["ab", "bc", "ca", "ab"])
    ]
    app = visit("data")
    app.file_uploader[0].set_value(
        [("tx.jsonl", "\n".join(map(json.dumps, lines)).encode(), "text/plain")]
    ).run()
    assert counts(app) == ["3", "3", "4"]


def test_rows_and_links_add_up(visit):
    app = drop(visit("data"), march=MARCH + "a,e,8,2025-03-20,0\ne,a,2,2025-03-21,0\ne,e,2,2025-03-22,0\n")
    assert counts(app) == ["3", "2", "6"]
    expected = "2 repeating a pair, 1 naming a pair the other way round, 1 from a node to itself."
    assert any(each.value.endswith(expected) for each in app.caption)


def test_a_damaged_case_is_explained_and_can_be_deleted(visit):
    case = Case(visit("data", sample="network").session_state["case"])
    (case.folder / "case.sqlite").write_text("damaged" * 100)
    app = visit("data", case=case.id)
    assert "damaged" in app.error[0].value
    widget(app.button, "Delete for good").click().run()
    assert saved_cases() == []


def test_many_uploads_leave_few_graphs_in_memory(visit):
    app, graphs = visit("data"), []
    for number in range(4):
        drop(app, **{f"file{number}": JANUARY})
        graphs.append(weakref.ref(workspaces.held(Case(app.session_state["case"])).graph))
        for page in shell.PAGES[::-1]:
            app.switch_page(f"pages/{page}.py").run()
    gc.collect()
    assert [graph() is not None for graph in graphs] == [False] * 2 + [True] * workspaces.KEPT


FIRST_PAGE = """
import sys
from streamlit.testing.v1 import AppTest
from arc_ui import shell

shell._load_torch_in_the_background = lambda: None
app = AppTest.from_file(sys.argv[1], default_timeout=120)
for name in shell.PAGES[::-1]:
    assert not app.switch_page(f"pages/{name}.py").run().exception
app.query_params["sample"] = "payments"
print(app.run().metric[0].value, "torch" in sys.modules)
"""


def test_no_page_waits_for_torch_until_there_is_a_graph_to_score():
    command = [sys.executable, "-c", FIRST_PAGE, shipped("app.py", "arc_ui")]
    assert subprocess.run(command, capture_output=True, text=True).stdout.split() == ["900", "False"]
