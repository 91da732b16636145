"""Who gets in. Every server here is the test's own, on loopback."""

import asyncio
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie

import psutil
import pytest
import streamlit as st
from starlette.responses import Response

from arc_ui.access.guard import Guard
from arc_ui.access.keys import Keys
from arc_ui.access.peer import account_of
from tests.browser.harness import Server
from tests.visitor import STREAM, ask

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who connects")

ROUTES = [
    ("GET", "/"),
    ("GET", "/explore?sample=payments"),
    ("GET", "/favicon.png"),
    ("GET", "/media/0123.csv"),
    ("GET", "/_stcore/health"),
    ("GET", "/_stcore/metrics"),
    ("GET", "/_stcore/host-config"),
    ("GET", "/_stcore/bidi-components/any/file.js"),
    ("PUT", "/_stcore/upload_file/session/file"),
    ("DELETE", "/_stcore/upload_file/session/file"),
    ("OPTIONS", "/_stcore/upload_file/session/file"),
    ("POST", "/no/such/route"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def keyed_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), knows_accounts=False) as running:
        yield running


@pytest.fixture
def connection():
    """The client's end of a connection between two sockets of this process."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket() as client:
        client.connect(listener.getsockname())
        yield client


def refused(answer):
    return answer.status == 403 and "open the newest private link" in answer.text


def statuses(server, headers=None, user=None):
    return tuple(ask(server, path, headers, user=user).status for path in ("/", STREAM))


def follow_the_link(server, user=None):
    """The header that a browser would send afterwards."""
    return {"Cookie": ask(server, server.private_link(), user=user).headers["set-cookie"].split(";")[0]}


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_answers_the_owner_and_no_other_account(method, path, server, stranger):
    assert refused(ask(server, path, method=method, user=stranger))
    assert not refused(ask(server, path, method=method))


@pytest.mark.quick
def test_only_the_owner_gets_a_session(server, stranger):
    assert statuses(server) == (200, 101)
    assert statuses(server, user=stranger) == (403, 403)


def test_naming_a_connection_of_the_owner_does_not_help(server, stranger):
    with socket.create_connection(("127.0.0.1", server.port)) as owners:
        claim = {"X-Forwarded-For": "{}:{}".format(*owners.getsockname())}
        assert statuses(server, claim, user=stranger) == (403, 403)


def test_a_cookie_that_strays_to_another_account_is_useless(server, stranger):
    """The owner's browser may reach the server through a relay, which runs as some other account."""
    relay = "daemon"
    cookie = follow_the_link(server, user=relay)
    assert statuses(server, cookie, user=relay) == (200, 101)
    assert statuses(server, cookie, user=stranger) == (403, 403)


@on_linux
def test_an_owner_who_is_recognised_gets_no_cookie_to_lose(server):
    answer = ask(server, server.private_link())
    assert (answer.status, answer.headers["location"]) == (303, f"{server.url}/")
    assert "set-cookie" not in answer.headers


@on_linux
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "null"},
        {"Host": "elsewhere.invalid", "Origin": "http://elsewhere.invalid"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
    ids=str,
)
def test_another_page_in_the_owners_browser_is_refused(headers, server):
    assert statuses(server, headers) == (403, 403)


@on_linux
def test_a_link_on_another_page_and_the_name_localhost_lead_in(server):
    assert (
        ask(server, "/explore", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status == 200
    )
    host = f"localhost:{server.port}"
    assert statuses(server, {"Host": host, "Origin": f"http://{host}"}) == (200, 101)


def test_the_key_becomes_a_cookie_and_leaves_the_address(keyed_server):
    assert statuses(keyed_server) == (403, 403)
    key = keyed_server.private_link().partition("key=")[2]
    answer = ask(keyed_server, f"/explore?key={key}&sample=payments")
    assert (answer.status, answer.headers["location"]) == (303, f"{keyed_server.url}/explore?sample=payments")

    (cookie,) = SimpleCookie(answer.headers["set-cookie"]).values()
    assert (cookie["httponly"], cookie["samesite"]) == (True, "lax")
    assert str(keyed_server.port) in cookie.key and key not in cookie.value
    assert statuses(keyed_server, {"Cookie": f"{cookie.key}={cookie.value}"}) == (200, 101)


def test_a_link_works_once_and_earlier_browsers_stay_in(keyed_server):
    link, first = keyed_server.private_link(), follow_the_link(keyed_server)
    assert "set-cookie" not in ask(keyed_server, link).headers
    second = follow_the_link(keyed_server)
    assert statuses(keyed_server, first) == statuses(keyed_server, second) == (200, 101)


@pytest.mark.parametrize("guess", ["", "wrong", "%C3%A9", "None"])
def test_a_wrong_key_or_cookie_gains_nothing_and_spoils_nothing(guess, keyed_server):
    link = keyed_server.private_link()
    assert "set-cookie" not in ask(keyed_server, f"/?key={guess}").headers
    assert statuses(keyed_server, {"Cookie": f"arc-gad-{keyed_server.port}={guess}"}) == (403, 403)
    assert keyed_server.private_link() == link


def test_the_secrets_are_in_no_log_command_line_or_environment(keyed_server):
    spent, cookie = keyed_server.private_link(), follow_the_link(keyed_server)
    assert statuses(keyed_server, cookie) == (200, 101)
    process = psutil.Process(keyed_server.process.pid)
    public = f"{(keyed_server.home / 'server.log').read_text()} {process.cmdline()} {process.environ()}"
    for secret in (spent, keyed_server.private_link(), cookie["Cookie"]):
        assert secret.partition("=")[2] not in public


@on_linux
def test_the_kernel_names_the_account_of_an_open_connection_only(connection):
    client, server = connection.getsockname(), connection.getpeername()
    assert account_of(client, server) == os.geteuid()
    assert account_of(*[(f"::ffff:{host}", port) for host, port in (client, server)]) == os.geteuid()
    assert account_of(client, (server[0], 1)) is None
    assert account_of(server, (client[0], 1)) is None  # where only a listener is
    assert account_of(("not an address", 1), server) is None
    connection.close()
    assert account_of(client, server) is None


@on_linux
@pytest.mark.parametrize(("address", "status"), [("127.0.0.1", 200), ("0.0.0.0", 403), (None, 403)])
def test_off_loopback_even_the_owner_needs_the_link(address, status, connection, monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.address": address}.__getitem__)
    monkeypatch.setattr(Guard, "standing", False)  # to be put back after the test
    scope = {"type": "http", "path": "/", "query_string": b"", "headers": [(b"host", b"localhost")]}
    scope.update(client=connection.getsockname(), server=connection.getpeername())
    sent = asyncio.Queue()
    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop running in this one
        thread.submit(asyncio.run, Guard(Response(), Keys())(scope, None, sent.put)).result()
    assert sent.get_nowait()["status"] == status
