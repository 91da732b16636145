"""The start of the server. Sockets are mocked, so nothing is contacted."""

import asyncio
import os
import re
import runpy
import socket
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import Mock

import pytest
import streamlit as st
from packaging.requirements import Requirement
from packaging.version import Version
from streamlit import cli_util, config, net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server.app_discovery import discover_asgi_app
from streamlit.web.server.server_util import is_url_from_allowed_origins

from arc_core.resources import shipped
from arc_ui import server
from arc_ui.access.guard import Guard
from arc_ui.access.keys import Keys

APP = shipped("app.py", "arc_ui")


@pytest.fixture
def network(monkeypatch):
    """Records and refuses every attempt to reach a host."""
    refuse = Mock(side_effect=OSError)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    net_util.get_external_ip.cache_clear()
    monkeypatch.setattr(net_util, "_internal_ip", None)
    for name in ("get_internal_ip", "get_external_ip"):  # to be put back after the test
        monkeypatch.setattr(net_util, name, getattr(net_util, name))
    return refuse


@pytest.fixture
def start(network, monkeypatch, tmp_path):
    """Starts app.py as `streamlit run` does, short of listening. Returns what it opened in a browser."""

    def started(headless=True, address="127.0.0.1", knows_accounts=True):
        opened, options = [], {"server.address": address, "server.headless": headless}
        monkeypatch.setattr(cli_util, "open_browser", opened.append)
        monkeypatch.setattr(server, "accounts_are_known", lambda: knows_accounts)
        monkeypatch.setattr(server, "keys", Keys())
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        monkeypatch.setattr(st, "get_option", options.__getitem__)
        monkeypatch.setattr(st, "App", lambda script, lifespan, **_: lifespan(None))
        module, name = discover_asgi_app(APP).import_string.split(":")
        lifespan = runpy.run_path(str(APP), run_name=module)[name]
        thread.submit(loop.run, running.enter_async_context(lifespan)).result()
        return opened

    loop, running = asyncio.Runner(), AsyncExitStack()
    with ThreadPoolExecutor(1) as thread:  # Playwright may have an event loop running in this one
        yield started
        thread.submit(loop.run, running.aclose()).result()
        thread.submit(loop.close).result()
    assert not list(tmp_path.glob("*.html"))


def test_left_alone_streamlit_would_ask_other_hosts(network):
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert network.called


def test_another_site_is_refused_without_asking_any_host(start, network):
    start(headless=True)
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert not is_url_from_allowed_origins("null")
    assert is_url_from_allowed_origins("http://localhost:8501")
    assert not network.called


@pytest.mark.parametrize("headless", [False, True])
def test_the_address_is_printed_and_opened(headless, start, capsys):
    assert start(headless) == ([] if headless else ["http://127.0.0.1:8501"])
    assert "http://127.0.0.1:8501" in capsys.readouterr().out


@pytest.mark.parametrize("how", [{"knows_accounts": False}, {"address": "0.0.0.0"}], ids=str)
def test_a_browser_that_needs_the_key_gets_it_from_a_private_file(how, start, tmp_path, capsys):
    opened = start(headless=False, **how)
    (page,) = tmp_path.glob("*.html")
    assert opened == [page.as_uri()]
    assert f":8501/?key={server.keys.key}" in page.read_text()
    assert os.name == "nt" or page.stat().st_mode & 0o777 == 0o600
    log = capsys.readouterr().out
    assert page.as_uri() in log and server.keys.key not in log


def test_a_terminal_always_shows_the_link_that_works(start, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    start()
    for _ in range(2):
        (key,) = re.findall(r"http://127.0.0.1:8501/\?key=(\S+)", capsys.readouterr().out)
        (page,) = tmp_path.glob("*.html")
        assert key in page.read_text()
        assert server.keys.spend(key)


@pytest.mark.parametrize("script", [APP, *(APP.parent / "pages").glob("*.py")], ids=lambda path: path.name)
def test_no_script_runs_on_a_server_without_the_guard(script, home, monkeypatch):
    monkeypatch.setattr(config, "_server_mode", "starlette-managed")
    monkeypatch.setattr(Guard, "standing", False)
    app = AppTest.from_file(str(script), default_timeout=120)
    app.query_params["sample"] = "payments"
    (error,) = app.run().error
    assert "arc-gad app" in error.value
    assert not (app.exception or app.button or app.text_input or app.title or home.exists())


def test_only_the_tested_minor_release_of_streamlit_is_allowed():
    """The guard and the server lean on its internals."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    (allowed,) = (
        each.specifier for each in map(Requirement, project["dependencies"]) if each.name == "streamlit"
    )
    tested = Version(st.__version__)
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed
