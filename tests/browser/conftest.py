"""Chromium against a real server. Mark each module with `pytestmark = pytest.mark.browser`.

`tab` is a page on a server that the tests share; `new_tab(fresh_server)` is one on a server just started.
`slow_tab` is for races: its server takes over a second for every run, so act without `settle()` in between.
A test fails if its page contacts another host, throws in JavaScript, or ends on a Python exception.
"""

import pytest

from tests.browser.harness import PATIENCE, Server, Tab, launch_chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="session")
def slow_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), delay=1) as running:
        yield running


@pytest.fixture
def fresh_server(tmp_path):
    with Server(tmp_path / "home") as running:
        yield running


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect

    expect.set_options(timeout=1000 * PATIENCE / 2)
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def new_tab(chromium, monkeypatch):
    tabs = []

    def opened(server, theme="light", width=1440):
        monkeypatch.setenv("ARC_GAD_HOME", str(server.home))  # so that a test can look into the cases
        tabs.append(Tab(chromium, server, theme, width))
        return tabs[-1]

    yield opened
    faults = [fault for tab in tabs for fault in tab.close()]
    assert not faults


@pytest.fixture
def tab(new_tab, server):
    return new_tab(server)


@pytest.fixture
def slow_tab(new_tab, slow_server):
    return new_tab(slow_server)
