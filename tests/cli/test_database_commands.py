import io

import pandas as pd
import pytest

from arc_core.cli import main
from tests.databases import PASSWORD, january, leaks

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
