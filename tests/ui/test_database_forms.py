import pytest

from arc_core.cases import Case, Files, Settings, Workspace, export_case, saved_cases
from arc_core.io.sources.database import Query
from tests.databases import PASSWORD, january, leaks, paid

ALL = "select * from payments"
LATER = ("a1", "new", 8.5, "2025-02-01 09:00:00", "booked")


def passwords(app):
    return [field for field in app.text_input if field.label == "Password"]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def read(app, address, sql=ALL, password=""):
    app.text_input("database address").set_value(address)
    app.text_area("database query").set_value(sql)
    passwords(app)[0].set_value(password)
    return press(app, "Read the rows")


def rows_read(app):
    return next(metric.value for metric in app.metric if metric.label == "Rows read")


def test_a_query_becomes_a_case(visit, database):
    january(database)
    app = read(visit("data"), database.url, "select * from nowhere")
    assert "nowhere" in app.error[0].value and not saved_cases()
    assert not leaks(app.error[0].value, app.text_input("database address").value)
    assert rows_read(read(app, database.url)) == "30" and not app.error
    assert saved_cases() == [Case(app.session_state["case"])]


@pytest.mark.postgres
def test_each_fetch_asks_for_the_password(visit, postgres):
    january(postgres)
    app = read(visit("data"), postgres.public, password=PASSWORD)
    paid(postgres, LATER)
    assert [field.value for field in passwords(app)] == ["", ""]
    assert "The case is as it was" in press(app, "Fetch new rows").error[0].value
    passwords(app)[1].set_value(PASSWORD)
    assert rows_read(press(app, "Fetch new rows")) == "31" and not app.error
    assert Case(app.session_state["case"]).data.period == 2
    assert "password" in press(app, "Fetch new rows").error[0].value
    assert not leaks(app.session_state)
    assert [app.session_state[f"request {form}"].query for form in ("new", app.session_state["case"])] == [
        None
    ] * 2


def test_an_unclear_result_is_settled_without_asking_the_database_again(visit, sqlite):
    rows = ", ".join(f"('a{n % 23}', 'b{n * 7 % 19}', 'c{n * 5 % 29}', 'd{n * 3 % 17}')" for n in range(200))
    sqlite.run(f"create table payments (alpha, beta, gamma, delta); insert into payments values {rows}")
    app = read(visit("data"), sqlite.url)
    assert "to be read?" in app.info[0].value
    sqlite.path.unlink()
    reading = next(button.label for button in app.button if "alpha" in button.label)
    assert rows_read(press(app, reading)) == "200"


def test_an_imported_case_shows_its_source_and_connects_only_at_a_click(visit, sqlite, monkeypatch):
    january(sqlite)
    case = Workspace.create(Settings("bank"), Files((Query.of(sqlite.url, ALL).extract(),))).case
    asked, tables = [], Query.tables
    monkeypatch.setattr(Query, "tables", lambda *given: asked.append(given[0]) or tables(*given))
    app = visit("data")
    app.file_uploader("new edges").set_value([("bank.arccase", export_case(case), "application/zip")]).run()
    assert app.session_state["case"] != case.id and [code.value for code in app.code] == [sqlite.url, ALL]
    for page in ("explore", "export", "data"):
        app = visit(page, case=app.session_state["case"])
    assert not asked
    assert press(app, "Fetch new rows").toast[0].value == "There are no new rows." and len(asked) == 1
