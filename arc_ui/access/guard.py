"""The one check in front of every route and the websocket."""

import os
from pathlib import Path

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from arc_ui.access.keys import Keys
from arc_ui.access.peer import account_of

REFUSAL = Path(__file__).with_name("refusal.html")
UNCACHED = {"Cache-Control": "no-store"}


class Guard:
    """ASGI middleware that admits the owner's connections, and browsers that followed the private link."""

    standing = False

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self.app, self.keys = app, keys
        Guard.standing = True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, visit: HTTPConnection) -> ASGIApp:
        if _made_by_another_site(visit):
            return _refusal(visit)
        account, name = _account(visit), f"arc-gad-{visit.url.port}"  # servers on other ports keep their own
        admitted = _is_owner(account) or self.keys.honours(visit.cookies.get(name, ""), account)
        if visit.scope["type"] != "http" or "key" not in visit.query_params:
            return self.app if admitted else _refusal(visit)

        onwards = RedirectResponse(visit.url.remove_query_params("key"), 303, UNCACHED)
        if self.keys.spend(visit.query_params["key"]) and not admitted:
            # Not Strict, which would be withheld after a click on a link in a file or another page.
            secure = visit.url.is_secure
            onwards.set_cookie(name, self.keys.cookie(account), secure=secure, httponly=True, samesite="lax")
        return onwards


def bypassed() -> bool:
    """Whether this process serves pages without the guard, as `streamlit run pages/explore.py` would."""
    return config._server_mode is not None and not Guard.standing


def on_loopback() -> bool:
    """Elsewhere, as in a container, a forwarder that runs as the owner may pass on anyone's requests."""
    return st.get_option("server.address") in ("127.0.0.1", "::1", "localhost")


def _account(visit: HTTPConnection) -> int | None:
    # Uvicorn reports whatever this header claims as the client's address, which could be one of the owner's.
    if "x-forwarded-for" in visit.headers or not visit.client:
        return None
    return account_of(visit.client, visit.scope["server"])


def _is_owner(account: int | None) -> bool:
    return account is not None and account == os.geteuid() and on_loopback()


def _made_by_another_site(visit: HTTPConnection) -> bool:
    """Any page in the owner's browser connects as the owner. Another port's may be another account's."""
    headers, host = visit.headers, visit.headers.get("host")
    if not is_host_allowed(host):
        return True
    if "origin" in headers:
        return headers["origin"].partition("://")[2] != host
    from_elsewhere = headers.get("sec-fetch-site") in ("same-site", "cross-site")
    return from_elsewhere and headers.get("sec-fetch-dest") != "document"  # a link may lead here


def _refusal(visit: HTTPConnection) -> ASGIApp:
    if visit.scope["type"] == "websocket":
        return WebSocketClose()
    return HTMLResponse(REFUSAL.read_bytes(), 403, UNCACHED)
