import io

import pandas as pd
import pytest

from arc_core.cases import Case
from arc_core.cli import main
from tests.databases import PASSWORD, january, leaks, paid

ALL = "select * from payments"


@pytest.fixture
def arc_gad(capfd, tmp_path, monkeypatch):
    """Runs the command, and returns its status, output and messages. None may hold the password."""
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))

    def run(*arguments):
        capfd.readouterr()
        try:
            status = main([*map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        out, err = capfd.readouterr()
        assert not leaks(out, err)
        return status, out, err

    return run


@pytest.mark.slow
def test_a_query_is_scored_as_its_rows_in_a_file(database, arc_gad, tmp_path):
    rows = pd.DataFrame(january(database), columns=["payer", "payee", "amount", "booked_at", "status"])
    rows.to_csv(tmp_path / "payments.csv", index=False)
    sources = [database.url, "--query", ALL], [tmp_path / "payments.csv"]
    ours, theirs = (pd.read_csv(io.StringIO(arc_gad("score", *source)[1])) for source in sources)
    assert len(ours) == 7 and ours[["node", "score"]].equals(theirs[["node", "score"]])
    assert arc_gad("score", database.url, "--query", ALL, "-o", tmp_path / "report.html")[0] == 0
    assert not leaks((tmp_path / "report.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["URL"], "invalid choice"),
        (["score", "URL"], "needs a query"),
        (["score", "--query", ALL, "URL", "--top", "5", "URL"], "unrecognized arguments"),
        (["score", "a.csv", "--top", "URL"], "invalid int value"),
        (["score", "a.csv", "URL", "--query", ALL], "no file beside it"),
        (["score", "a.csv", "--query", ALL], "not the address of a database"),
        (["score", "a.csv", "--top=URL"], "invalid int value"),
        (["score", "mysql://ann:Hunter2@db/bank", "--query", ALL], "not the address of a database"),
        (["score", "postgresql://ann:Hunter2/bank", "--query", ALL], "cannot be understood"),
    ],
)
def test_a_slip_on_the_command_line_shows_no_password(arc_gad, tmp_path, arguments, said):
    url = f"postgresql://ann:{PASSWORD}@/bank?host={tmp_path}"
    status, _, err = arc_gad(*(argument.replace("URL", url) for argument in arguments))
    assert status == 2 and said in err


@pytest.mark.slow
def test_a_scheduler_feeds_a_case_with_no_password_on_its_command_line(database, arc_gad, monkeypatch):
    rows = january(database)
    status, out, _ = arc_gad("case", "new", "Payments", database.url, "--query", ALL)
    case, address = Case(out.strip()), getattr(database, "public", database.url)
    assert (status, case.data.rows) == (0, 30)
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert "nothing has changed" in arc_gad("case", "add", "Payments", address)[2]
    paid(database, rows[-1], ("a1", "new", 8.5, "2025-02-01 09:00:00", "booked"))
    assert "Period 2 begins, with 2 new rows" in arc_gad("case", "add", "Payments", address)[2]
    assert "nothing has changed" in arc_gad("case", "add", "Payments", address, "--query", ALL)[2]
    assert arc_gad("case", "add", "Payments", address, "--query", "select * from nowhere")[0] == 2
    assert (case.data.rows, case.data.period) == (32, 2)
    assert "new" in {*pd.read_csv(io.StringIO(arc_gad("case", "table", "Payments")[1]))["node"]}
