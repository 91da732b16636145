"""The review queue: the selected node or else the next in the ranking, and the verdict on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from arc_core.cases import Case, Snapshot, Verdict
from arc_core.cases.review import next_to_review
from arc_ui.controls import bound
from arc_ui.session import guarded, select, selected_node
from arc_ui.text import counted, literal, percentile_text

_BUTTONS = [
    ("Anomalous", Verdict.ANOMALOUS, "Always flag it, and look for more like it."),
    ("Normal", Verdict.NORMAL, "Never flag it, and use it as a normal example."),
    ("Dismiss", Verdict.DISMISSED, "Take it off the list, without teaching that such nodes are normal."),
]
_MEANINGS = "  \n".join(f"**{label}**: {meaning}" for label, _, meaning in _BUTTONS)
_LOOK: dict[str, Any] = {"size": "medium", "width": "stretch"}
_BADGES = {
    "normal": ":green-badge[Marked normal]",
    "anomalous": ":red-badge[Marked anomalous]",
    "dismissed": ":gray-badge[Dismissed]",
}


@dataclass(frozen=True)
class Subject:
    node: str | None  # None when the queue is empty
    nodes: list[str]  # those that a verdict applies to: the node first, then the rest of its group if chosen
    from_queue: bool


def under_review(snapshot: Snapshot) -> Subject:
    chosen = selected_node(snapshot)
    node = next_to_review(snapshot, st.session_state.get("skipped", [])) if chosen is None else chosen
    if node is None:
        return Subject(None, [], True)
    group = snapshot.group_of(node) if st.session_state.get("with_group") else []
    return Subject(node, [node, *(member for member in group if member != node)], chosen is None)


def review(snapshot: Snapshot, subject: Subject) -> None:
    if (node := subject.node) is None:
        st.subheader("Nothing is left to review", anchor=False)
        if st.session_state.get("skipped"):
            st.button(
                "Go through the skipped nodes", on_click=st.session_state.update, kwargs={"skipped": []}
            )
        return
    _heading(snapshot, node, from_queue=subject.from_queue)
    # The node is in every key, so a key pressed twice cannot judge a node that was never on screen.
    with st.grid(2, gap="xxsmall", min_column_width=100):
        for label, verdict, _ in _BUTTONS:
            judge = guarded(partial(_judge, snapshot.case, subject, verdict))
            st.button(label, f"{verdict} verdict {node}", on_click=judge, shortcut=label[0], **_LOOK)
        st.button("Skip", f"skip {node}", on_click=_skip, args=[subject], shortcut="S", **_LOOK)
    note = bound(
        f"note {node}", snapshot.verdicts.notes([node]).item(), partial(_note, snapshot.case, subject)
    )
    st.text_input("Note", placeholder="Add a note", label_visibility="collapsed", **note)
    if group := snapshot.group_of(node):
        together = bound("together", len(subject.nodes) > 1, lambda on: select(node, with_group=on))
        st.toggle(f"Judge its group of {len(group):,} flagged nodes as one", **together)


def _heading(snapshot: Snapshot, node: str, *, from_queue: bool) -> None:
    result, verdicts = snapshot.result, snapshot.verdicts
    hits, reviews = verdicts.reviews
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.caption("Next to review" if from_queue else "Selected", help=_MEANINGS, width="content")
        st.caption(f"{counted(hits, 'hit')} in {counted(reviews, 'review')}", width="content")
    st.subheader(literal(node), anchor=False)
    verdict = verdicts.of([node]).item()
    badges = [
        (_BADGES.get(verdict), verdict),
        (":red-badge[Flagged]", not verdict and node in snapshot.flagged.index),
        (":violet-badge[New]", node in snapshot.newly_flagged),
        (":orange-badge[Looks anomalous]", node in result.doubtful),
        (":blue-badge[Suggested normal]", node in snapshot.suggestions),
        (":blue-badge[Provisional]", node in snapshot.candidates),
    ]
    rank = f"Rank **{result.ranks[node]:,}** · percentile {percentile_text(result.percentiles[node])}"
    shown = " ".join(str(badge) for badge, applies in badges if applies)
    st.markdown(f"{rank} · score {result.scores[node]:.3g} {shown}")


def _judge(case: Case, subject: Subject, verdict: Verdict) -> None:
    case.record(dict.fromkeys(subject.nodes, verdict), reviewed=True)
    select(None)


def _note(case: Case, subject: Subject, text: str) -> None:
    """In a group, members that have a note of their own keep it."""
    notes = case.verdicts.notes(subject.nodes)
    case.annotate(notes.index[notes.isin(["", notes.iloc[0]])], text)


def _skip(subject: Subject) -> None:
    st.session_state.setdefault("skipped", []).extend(subject.nodes)
    select(None)
