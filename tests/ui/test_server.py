"""The start of the server. Sockets are mocked, so nothing is contacted."""

import asyncio
import runpy
import socket
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import streamlit as st
from streamlit import cli_util, net_util
from streamlit.web.server.app_discovery import discover_asgi_app
from streamlit.web.server.server_util import is_url_from_allowed_origins

from arc_core.resources import shipped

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
def start(network, monkeypatch):
    """Starts app.py as `streamlit run` does, short of listening. Returns what it opened in a browser."""

    def started(headless):
        opened, options = [], {"server.address": "127.0.0.1", "server.headless": headless}
        monkeypatch.setattr(cli_util, "open_browser", opened.append)
        monkeypatch.setattr(st, "get_option", options.__getitem__)
        monkeypatch.setattr(st, "App", lambda script, lifespan: lifespan(None))
        module, name = discover_asgi_app(APP).import_string.split(":")
        starting = runpy.run_path(str(APP), run_name=module)[name].__aenter__()
        with ThreadPoolExecutor() as thread:  # Playwright may have an event loop running in this one
            thread.submit(asyncio.run, starting).result()
        return opened

    return started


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
