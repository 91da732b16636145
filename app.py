"""ARC Workbench. Start it with `streamlit run app.py` or `arc-gad app`."""

import streamlit as st

from arc_ui.actions import HANDLERS
from arc_ui.downloads.route import routes
from arc_ui.investigate.actions import act
from arc_ui.investigate.inquiry import PAGE
from arc_ui.server import lifespan, middleware
from arc_ui.shell import run_app

if __name__ == "__main__":  # Streamlit runs this file for every click
    HANDLERS[PAGE] = act  # its actions may arrive while any page is open
    run_app()
else:  # and imports it once, before it answers any request
    app = st.App(__file__, lifespan=lifespan, middleware=middleware, routes=routes)
