import pytest
from playwright.sync_api import expect

from tests.databases import PASSWORD, january, leaks, paid
from tests.visitor import STREAM, ask

pytestmark = [pytest.mark.browser, pytest.mark.postgres]


def test_the_owner_reads_and_fetches_rows_and_no_other_account_can(tab, postgres, stranger):
    january(postgres)
    page = tab.open().page
    page.get_by_text("From a database").click()
    page.get_by_role("textbox", name="Address").fill(postgres.url)
    page.get_by_role("textbox", name="Query").fill("select * from payments")
    page.get_by_role("button", name="Read the rows").click()
    rows = page.get_by_test_id("stMetric").filter(has_text="Rows read")
    expect(rows).to_contain_text("30")
    expect(page.get_by_role("textbox", name="Address")).to_have_value(postgres.public)

    paid(postgres, ("a1", "new", 8.5, "2025-02-01 09:00:00", "booked"))
    panel = tab.settle().page.get_by_test_id("stExpander").filter(has_text="Fetch new rows")
    panel.locator("summary").click()
    panel.locator("input[type=password]").fill(PASSWORD)
    panel.get_by_role("button", name="Fetch new rows").click()
    expect(rows).to_contain_text("31")
    tab.settle()  # until the new period is scored, Streamlit keeps the earlier form too
    expect(panel.locator("input[type=password]")).to_have_value("")
    assert not leaks(tab.settle().page.content(), page.url)

    # A form is sent over a session, which is the only way to make the app connect.
    assert ask(tab.server, STREAM).status == 101
    for path in (STREAM, f"/?case={tab.case.id}"):
        assert ask(tab.server, path, user=stranger).status == 403
