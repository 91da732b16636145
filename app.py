"""ARC Workbench. Start it with `streamlit run app.py` or `arc-gad app`."""

from arc_ui.shell import run_app

run_app()
