"""The Data page, from more than one tab and in a small window."""

import pytest
from playwright.sync_api import expect

from arc_core.cases import Files, Workspace

pytestmark = pytest.mark.browser

HEADER = "payer,payee,amount,time\n"
TEXTS = {
    "january": HEADER + "a,b,5,2025-01-13\nb,c,7,2025-01-19\nc,a,2,2025-01-20\n",
    "february": HEADER + "d,b,4,2025-02-13\nd,a,1,2025-02-14\n",
    "march": HEADER + "e,b,4,2025-03-13\n",
    "doubtful": HEADER + "a,c,5,01/02/2025\nb,a,3,03/07/2025\n",
    "people": "id,balance\na,30\nb,41\nc,25\nd,60\n",
}


@pytest.fixture
def file(tmp_path):
    def written(name):
        (tmp_path / f"{name}.csv").write_text(TEXTS[name])
        return tmp_path / f"{name}.csv"

    return written


def file_names(tab):
    return [name for name, _ in tab.case.data.checksums]


def rows_read(tab):
    return expect(tab.page.get_by_test_id("stMetricValue").last)


def offer(tab, path):
    tab.page.get_by_test_id("stExpander").get_by_text("Add or replace files").click()
    expect(tab.page.get_by_role("button", name="Use these files")).to_be_visible()
    tab.upload(path)
    expect(tab.page.get_by_text("These edge files")).to_be_visible()
    return tab.settle().page.get_by_role("button", name="Use these files")


def test_an_older_tab_keeps_the_month_that_another_has_added(new_tab, server, file):
    older = new_tab(server).open().upload(file("january"))
    rows_read(older).to_have_text("3")
    newer = new_tab(server).open(f"/?case={older.case.id}")
    offer(newer, file("february")).click()
    rows_read(newer).to_have_text("5")
    older.upload(file("people"), to="Node table")
    expect(older.page.get_by_text("Node columns in use")).to_be_visible()
    assert file_names(older) == ["january.csv", "february.csv", "people.csv"]


def test_replacing_is_refused_after_another_process_has_added_a_month(slow_tab, file):
    tab = slow_tab.open().upload(file("january"))
    rows_read(tab).to_have_text("3")
    use = offer(tab, file("march"))
    tab.page.get_by_text("Replace the present ones").click()
    Workspace.open(tab.settle().case).add_data(Files((file("february"),)))
    use.click()
    expect(tab.page.get_by_text("was changed elsewhere")).to_be_in_viewport()
    assert file_names(tab.settle()) == ["january.csv", "february.csv"]


def test_a_quick_click_on_replace_and_use_replaces(slow_tab, file):
    tab = slow_tab.open().upload(file("january"))
    rows_read(tab).to_have_text("3")
    use = offer(tab, file("march"))
    tab.page.get_by_text("Replace the present ones").click()
    use.click()
    rows_read(tab).to_have_text("1")
    assert file_names(tab.settle()) == ["march.csv"]


def test_doubtful_dates_in_an_added_file_are_answered_on_screen(new_tab, server, file):
    tab = new_tab(server, width=1024).open().upload(file("january"))
    rows_read(tab).to_have_text("3")
    offer(tab, file("doubtful")).click()
    answer = tab.page.get_by_role("button", name="1 February")
    expect(answer).to_be_in_viewport()
    answer.click()
    rows_read(tab).to_have_text("5")
    assert tab.case.data.until == "2025-07-03 00:00:00"


def test_errors_appear_where_the_analyst_is_looking(new_tab, server, file):
    tab = new_tab(server, width=1024).open().upload(file("january"))
    page, error = tab.page, expect(tab.page.get_by_test_id("stAlertContentError"))
    page.set_viewport_size({"width": 1024, "height": 600})
    page.get_by_text("Correct a guess").click()
    page.get_by_role("textbox", name="Only rows from").fill("soon")
    page.get_by_role("button", name="Read again").click()
    error.to_contain_text("soon")
    error.to_be_in_viewport()

    tab.open(f"/?case={tab.case.id}").page.get_by_role("button", name="Rename").first.click()
    page.get_by_role("textbox", name="Name", exact=True).fill(" ")
    page.keyboard.press("Enter")
    error.to_contain_text("needs a name")
    error.to_be_in_viewport()
