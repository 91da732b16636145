"""The server around the pages: its guard, and what it does once, before it answers any request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from streamlit import cli_util, net_util
from streamlit.web.server import server_util

from arc_ui.access.guard import Guard, on_loopback
from arc_ui.access.keys import Keys
from arc_ui.access.link import PrivateLink
from arc_ui.access.peer import accounts_are_known

keys = Keys()
middleware = [Middleware(Guard, keys)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Before it refuses a page from another site, Streamlit asks other hosts for this computer's addresses,
    # so as to admit pages served from those. No setting turns that off. Knowing none, it admits fewer.
    vars(net_util).update(get_internal_ip=lambda: None, get_external_ip=lambda: None)

    url = server_util.get_url(server_util.get_display_address(st.get_option("server.address")))
    owner_is_known = on_loopback() and accounts_are_known()
    with PrivateLink(url) as link:

        def announce(title: str) -> None:
            print(f"  {title}: {link.publish(keys.key)}\n", flush=True)

        print("\n  ARC Workbench is running. Ctrl+C stops it.")
        if owner_is_known:
            print(f"  URL: {url}")
        announce("Private link, if the page asks for it" if owner_is_known else "Private link")
        keys.on_renewal = lambda: announce("Private link for another browser")
        if not st.get_option("server.headless"):
            cli_util.open_browser(url if owner_is_known else link.page)  # its command line is public
        yield
