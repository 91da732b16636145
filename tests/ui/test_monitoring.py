"""The Data page's periods, watchlists and audit log."""

import io

import pandas as pd
import pytest

from arc_core.cases import Files, Settings, Verdict, Workspace
from arc_ui.monitoring.audit import as_csv
from tests.cases.test_alerts import LANDLORD, days

SLY = "![x](http://127.0.0.1:9/x)"


def file(frame, name):
    content = io.BytesIO(frame.to_csv(index=False).encode())
    content.name = name
    return Files((content,))


@pytest.fixture
def first():
    return Workspace.create(Settings("Bank"), file(days(0, 90), "q1.csv"))


def opened(app, title, case):
    app.session_state[f"{title} {case.id} False"] = True
    assert not app.run().exception
    return app


def texts(app):
    return "\n".join(each.value for each in app.markdown)


def test_the_periods_show_once_there_is_a_second(visit, first):
    assert not any("Hit rate" in each.value for each in visit("data", case=first.case.id).dataframe)
    first.case.record({LANDLORD: Verdict.NORMAL})
    april = first.add_data(file(days(90, 120), "april.csv"))
    count = len(april.findings().alerts.table)
    april.case.record({"p1": Verdict.ANOMALOUS, "p2": Verdict.NORMAL})
    app = visit("data", case=first.case.id)
    assert f"**{count - 2} alerts** await a verdict: {count - 3} new, 1 reopened." in texts(app)
    table = next(each.value for each in app.dataframe if "Hit rate" in each.value)
    assert table.iloc[0].tolist() == [
        "2. april.csv",
        "2025-04-30",
        len(days(90, 120)),
        count,
        1,
        count - 2,
        1,
        1,
        50,
        2,
    ]


def test_a_watchlist_is_added_counted_and_removed(visit, first):
    app = opened(visit("data", case=first.case.id), "Watchlists", first.case)

    def press(label):
        next(each for each in app.button if each.label == label).click()
        return opened(app, "Watchlists", first.case)

    assert "no list to add" in press("Add the list").error[0].value
    upload = ("[police].csv", f"account,{SLY}\np7,a\nx1,b\nx2,c\n".encode(), "text/csv")
    next(each for each in app.file_uploader if each.label == "Watchlist").set_value(upload)
    shown = texts(press("Add the list"))
    assert "**` [police] `** :red-badge[Known bad]" in shown
    assert "` 1 of 3 ids (column account) is in this data. The other 2 are kept for later data. `" in shown
    assert "[police]" not in texts(press("Remove"))


def test_the_audit_log_is_shown_newest_first_and_downloads_whole(visit, first):
    first.case.record({"p1": Verdict.NORMAL}, note="=1+1", reason="ticket 7")
    first.case.undo()
    app = opened(visit("data", case=first.case.id), "Audit log", first.case)
    table = next(each.value for each in app.dataframe if "Who" in each.value)
    assert table[["What", "On", "Why"]].to_numpy().tolist() == [
        ["undo", "p1", ""],
        ["verdict: normal", "p1", "=1+1 · ticket 7"],
        ["create", "data", "q1.csv"],
    ]
    log = pd.read_csv(io.BytesIO(as_csv(first.case)), encoding="utf-8-sig")
    assert (log["action"].tolist(), log["note"][1]) == (["create", "verdict", "undo"], "'=1+1")
    assert set(log["files"]) == {"q1.csv"}
