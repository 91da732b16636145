"""The case's log: who, when, what, why, and on which data."""

import io
from functools import partial
from zoneinfo import ZoneInfo

import pandas as pd
import streamlit as st

from arc_core.cases import Case, Workspace
from arc_core.cases.audit import audit_log
from arc_core.export import write_csv
from arc_ui.text import counted

SHOWN = 500  # lines


def audit(workspace: Workspace) -> None:
    case = workspace.case
    log = audit_log(case)
    lines = log.iloc[::-1].head(SHOWN)
    zone = ZoneInfo(st.context.timezone or "UTC")
    subjects = (lines["kind"].where(lines["kind"] != "", lines["about"]) + " " + lines["id"]).str.strip()
    shown = {
        "When": lines["time"].dt.tz_convert(zone).dt.strftime("%Y-%m-%d %H:%M"),
        "Who": lines["author"],
        "What": lines["action"] + (": " + lines["verdict"]).where(lines["verdict"] != "", ""),
        "On": subjects.str.removeprefix("node "),
        "Period": lines["period"],
        "Why": (lines["note"] + " · " + lines["reason"]).str.strip(" ·"),
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        part = f"The last {SHOWN} of " * (len(log) > SHOWN)
        st.caption(
            f"{part}{counted(len(log), 'line')}. The log only grows: an undo is a line too. The download "
            "names the files behind each line.",
            width="stretch",
        )
        name = f"{case.settings.name} audit log.csv"
        st.download_button("Download the log", partial(as_csv, case), name, on_click="ignore", size="medium")


def as_csv(case: Case) -> bytes:
    write_csv(audit_log(case), stream := io.BytesIO(), bom=True)
    return stream.getvalue()
