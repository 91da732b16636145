"""Each period's data, its alerts, and what became of them."""

import pandas as pd
import streamlit as st

from arc_core.cases import Workspace
from arc_core.cases.alerts import NEW, REOPENED
from arc_core.cases.periods import periods_of
from arc_core.progress import Progress
from arc_ui.shell import page
from arc_ui.text import counted
from arc_ui.waiting import wait_for

_HELP = {
    "Rows": "The rows that the case had not had before",
    "Alerts": "New and reopened. In the first period, what ARC+ flags without any mark.",
    "Reopened": "Cleared earlier, and with new evidence since",
    "Open": "Alerts without a verdict",
    "Confirmed": "Alerts that were marked anomalous",
    "Cleared": "Alerts with any other verdict",
    "Hit rate": "Confirmed, as a share of confirmed and cleared",
    "Verdicts": "All nodes that were judged in this period, with an alert or not",
}


def periods(workspace: Workspace) -> None:
    def work(progress: Progress) -> tuple[pd.DataFrame, pd.Series]:
        awaiting = workspace.findings(progress).alerts.table["status"]
        return periods_of(workspace.scorer.monitor, progress), awaiting

    step = workspace.case.verdicts.steps[-1].number
    table, awaiting = wait_for(f"periods {id(workspace)} {step}", work)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_state(workspace.data.period, awaiting), width="stretch")
        if len(awaiting) and st.button("Review the alerts", type="primary"):
            st.switch_page(page("explore"))
    shown = {
        "Period": [f"{period}. {files}" for period, files in table["files"].items()],
        "Until": table["until"].map(lambda time: str(time).split()[0], na_action="ignore"),
        "Rows": table["rows"],
        "Alerts": table[NEW] + table[REOPENED],
        "Reopened": table[REOPENED],
        "Open": table["open"],
        "Confirmed": table["confirmed"],
        "Cleared": table["cleared"],
        "Hit rate": 100 * table["hit rate"],
        "Verdicts": table["verdicts"],
    }
    columns = {
        name: st.column_config.NumberColumn(help=text, format="%.0f%%" if name == "Hit rate" else "localized")
        for name, text in _HELP.items()
    }
    st.dataframe(pd.DataFrame(shown).iloc[::-1], hide_index=True, column_config=columns, placeholder="–")


def _state(period: int, awaiting: pd.Series) -> str:
    if period == 1:
        return "Add the next period's file above, and what is new in it raises alerts."
    if awaiting.empty:
        return "No alert awaits a verdict."
    new, reopened = ((awaiting == status).sum() for status in (NEW, REOPENED))
    verb = "awaits" if len(awaiting) == 1 else "await"
    return f"**{counted(len(awaiting), 'alert')}** {verb} a verdict: {new:,} new, {reopened:,} reopened."
