"""A finding's name and narrative, its report, and merging and deleting it."""

from functools import partial

import streamlit as st

from arc_core.cases import Case
from arc_core.cases.finding import Contents, Finding
from arc_core.cases.findings import Findings, findings_of
from arc_core.export.narrative import draft_narrative
from arc_ui import workspaces
from arc_ui.actions import desk
from arc_ui.component import mount
from arc_ui.downloads.panel import finding_downloads
from arc_ui.investigate.inquiry import Inquiries
from arc_ui.investigate.sketch import Sketch
from arc_ui.session import shown_button
from arc_ui.text import counted, literal


def finding_card(sketch: Sketch, finding: Finding, contents: Contents) -> None:
    snapshot, inquiries = sketch.snapshot, Inquiries.at(desk())
    with st.container(key="subject", gap="xsmall"):
        with st.container(key="finding_name"):
            _field(sketch, "rename", "Name of the finding", finding.name, finding.name)
        made = f"Made by {finding.author} on {finding.created.day} {finding.created:%B %Y}."
        size = f"{counted(len(contents.nodes), 'member')} and {counted(len(contents.rows), 'row')}"
        st.caption(literal(f"{size}. {made}"))
        if contents.absent_members or contents.absent_rows:
            absent = (
                f"{counted(contents.absent_members, 'member')} and {counted(contents.absent_rows, 'row')}"
            )
            st.caption(f":orange[It also keeps {absent} that the present data lacks.]")
        finding_downloads(snapshot, finding)
        with st.container(horizontal=True, gap="xsmall"):
            if others := [other for other in findings_of(snapshot).values() if other.id != finding.id]:
                with st.popover("Merge", key=f"merging {finding.step}", on_change="rerun"):
                    for other in others:
                        shown_button(
                            f"Merge {literal(other.name)} into this",
                            partial(_merge, snapshot.case),
                            finding.id,
                            other.id,
                            type="tertiary",
                        )
            shown_button("Delete", partial(_delete, snapshot.case, inquiries), finding.id, finding.name)


def narrative(sketch: Sketch, finding: Finding) -> None:
    with st.container(gap="xxsmall", key="narrative"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Narrative", anchor=False, width="stretch")
            if finding.narrative:
                again = partial(_narrate, sketch.snapshot.case)
                shown_button(
                    "Draft it again",
                    again,
                    finding.id,
                    "",
                    finding.narrative,
                    type="tertiary",
                    help="Undo brings yours back.",
                )
            else:
                st.caption("Drafted from the facts, and follows them until you edit it.", width="content")
        with st.container(horizontal=True, vertical_alignment="center", key="outdated"):
            if finding.outdated(sketch.graph, sketch.snapshot.verdicts):
                st.markdown(":orange[Members, rows or verdicts have changed since this was written.]")
                confirm = partial(_narrate, sketch.snapshot.case)
                shown_button(
                    "It still holds",
                    confirm,
                    finding.id,
                    finding.narrative,
                    finding.narrative,
                    type="tertiary",
                )
        text = finding.narrative or draft_narrative(sketch.snapshot, finding)
        _field(sketch, "narrate", "Narrative", text, finding.narrative)


def _field(sketch: Sketch, action: str, label: str, text: str, saved: str) -> None:
    data = {"action": action, "label": label, "text": text, "saved": saved, "addressed": sketch.addressed}
    mount("field", action, sketch.snapshot, data)


def _merge(case: Case, finding: str, other: str) -> None:
    Findings(workspaces.load(case)).merge(finding, other)


def _delete(case: Case, inquiries: Inquiries, finding: str, name: str) -> None:
    Findings(workspaces.load(case)).delete(finding)
    inquiries.said = f"Deleted {name}. Undo brings it back."


def _narrate(case: Case, finding: str, text: str, was: str) -> None:
    Findings(workspaces.load(case)).narrate(finding, text, was)
