"""What the server does once, before it answers any request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import cli_util, net_util
from streamlit.web.server import server_util


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Before it refuses a page from another site, Streamlit asks other hosts for this computer's addresses,
    # so as to admit pages served from those. No setting turns that off. Knowing none, it admits fewer.
    vars(net_util).update(get_internal_ip=lambda: None, get_external_ip=lambda: None)

    url = server_util.get_url(server_util.get_display_address(st.get_option("server.address")))
    print(f"\n  ARC Workbench is running. Ctrl+C stops it.\n  URL: {url}\n", flush=True)
    if not st.get_option("server.headless"):
        cli_util.open_browser(url)
    yield
