import psutil
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PAGES = ["Data", "Explore", "Investigate", "Features", "Attention", "Evaluate", "Export"]


@pytest.mark.parametrize("title", PAGES)
def test_each_page_works_as_the_first_one_opened(title, fresh_server, new_tab):
    path = "/" if title == "Data" else f"/{title.lower()}"
    tab = new_tab(fresh_server).open(f"{path}?sample=payments")
    expect(tab.page).to_have_title(f"{title} · ARC Workbench")
    expect(tab.page.get_by_test_id("stTopNavLink")).to_contain_text(PAGES)
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert tab.case.settings.sample == "payments"


def test_pages_without_a_case_invite_to_open_one(tab):
    tab.open()
    for title in PAGES[1:]:
        expect(tab.go(title).page.get_by_text("No graph is open yet")).to_be_visible()
    tab.page.get_by_role("button", name="Company network").click()
    assert tab.settle().case.settings.sample == "network"


def test_the_server_listens_on_loopback_only(server):
    process = psutil.Process(server.process.pid)
    listening = {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
    assert listening == {"127.0.0.1"}
