"""The Data page's panels for a case that is kept up to date."""

import streamlit as st

from arc_core.cases import Workspace
from arc_ui.monitoring.audit import audit
from arc_ui.monitoring.periods import periods
from arc_ui.monitoring.watchlists import watchlists


def monitoring(workspace: Workspace) -> None:
    """A closed panel works nothing out. The periods come last, since they may have to wait for scores."""
    case, later = workspace.case.id, workspace.data.period > 1
    st.subheader("Monitoring", anchor=False)
    panels = [
        (
            panel,
            st.expander(
                title, opened, icon=f":material/{icon}:", key=f"{title} {case} {opened}", on_change="rerun"
            ),
        )
        for panel, title, icon, opened in [
            (periods, "Periods and alerts", "notifications", later),
            (watchlists, "Watchlists", "checklist", False),
            (audit, "Audit log", "history", False),
        ]
    ]
    for panel, place in reversed(panels):
        if place.open:
            with place:
                panel(workspace)
