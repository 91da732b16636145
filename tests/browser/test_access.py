from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.harness import APP, Server
from tests.visitor import ask

pytestmark = pytest.mark.browser

OPEN_A_SESSION = """url => new Promise(done => {
  const socket = new WebSocket(url.replace("http", "ws") + "/_stcore/stream", "streamlit");
  socket.onopen = () => done(true);
  socket.onclose = () => done(false);
})"""


@pytest.fixture
def neighbour(tmp_path):
    """The address of another web server on this computer."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_one_click_on_the_private_link_leads_in_also_after_a_restart(tmp_path, new_tab):
    def click_the_link():
        tab.page.goto(server.private_page().as_uri(), wait_until="commit")
        tab.link("Data").wait_for()
        assert tab.settle().page.url == f"{server.url}/"

    with Server(tmp_path / "home", knows_accounts=False) as server:
        tab = new_tab(server)
        tab.page.goto(f"{server.url}/explore?sample=payments")
        expect(tab.page.get_by_role("heading")).to_have_text("This ARC Workbench is private")
        click_the_link()
        ranking, case = tab.open("/explore?sample=payments").ranking(), tab.case

        server.kill()
        server.start()
        assert tab.page.reload().status == 403
        click_the_link()
        assert tab.open(f"/explore?case={case.id}").ranking() == ranking


def test_another_account_cannot_fetch_the_owners_download(tab, stranger):
    page = tab.open("/export?sample=payments").page
    with page.expect_response("**/download") as answer:
        page.get_by_role("button", name="Flagged nodes").first.click()
    assert answer.value.status == 200
    assert ask(tab.server, answer.value.url, method="POST", user=stranger).status == 403
    assert ask(tab.server, answer.value.url, method="POST").status == 400  # let in, but it orders nothing


def test_a_page_on_another_port_gets_no_session_through_the_owners_browser(tab, neighbour, chromium):
    assert tab.open().page.evaluate(OPEN_A_SESSION, tab.server.url)
    with chromium.new_page() as page:
        page.goto(neighbour)
        assert not page.evaluate(OPEN_A_SESSION, tab.server.url)


def test_a_page_started_by_itself_shows_no_data(tmp_path, new_tab):
    with Server(tmp_path / "home", script=APP.parent / "pages" / "data.py") as server:
        page = new_tab(server).page
        page.goto(f"{server.url}/?sample=payments")
        expect(page.get_by_role("alert")).to_contain_text("arc-gad app")
        expect(page.get_by_test_id("stFileUploader")).to_have_count(0)
    assert not (server.home / "cases").exists()
