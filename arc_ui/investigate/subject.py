"""Who or what the page is open on, and why it stands out."""

from functools import partial

import numpy as np
import streamlit as st

from arc_core.cases import Snapshot, Verdict
from arc_core.explain.patterns import KINDS
from arc_core.graph.cells import row_cells
from arc_core.investigate.names import display_names
from arc_ui.investigate.focus import ROW
from arc_ui.investigate.links import Focus, investigate_button
from arc_ui.investigate.sketch import Sketch
from arc_ui.session import verdict_button
from arc_ui.text import counted, literal

REASONS, PATTERNS, FACTS = 3, 3, 12


def subject(sketch: Sketch) -> None:
    with st.container(key="subject", gap="xsmall"):
        if sketch.node is not None:
            _node(sketch, sketch.node)
        elif sketch.focus.what == ROW:
            _row(sketch)
        elif pattern := sketch.pattern:
            _title(pattern.kind.capitalize(), KINDS[pattern.kind])
            st.markdown(literal(pattern.text))
        else:
            advice = "Groups change with the cut. Make a finding of it, and it stays as you leave it."
            _title(f"Group of {counted(len(sketch.own[0]), 'node')}", advice)


def _node(sketch: Sketch, node: str) -> None:
    from arc_core.detectors.row_reasons import WEAKEST_PART

    snapshot, graph, result, own = sketch.snapshot, sketch.graph, sketch.snapshot.result, sketch.own[0]
    (name,), (position,) = display_names(graph, own), own
    standing = [
        node if name else "",
        "" if graph.kinds is None else graph.kinds[position],
        f"rank {result.ranks.iloc[position]:,} by {result.detector}",
        "flagged" if node in snapshot.flagged.index else "",
    ]
    _title(name or node, " · ".join(filter(None, standing)))
    cells = graph.nodes.cells(own).iloc[0].dropna() if graph.nodes.roles else {}
    _facts({column: cell for column, cell in cells.items() if cell not in (name, graph.bare_ids[position])})
    _verdicts(snapshot, node)
    alert = [snapshot.alerts.summary(node)] if node in snapshot.alerts.table.index else []
    reasons = [reason.text for reason in result.explanations([node], REASONS)[0].reasons]
    notes = [f"Note: {note}" for note in snapshot.verdicts.notes([node]) if note]
    _reasons(alert + reasons + snapshot.watchlists.describe(position) + notes)
    parts = result.rows.patterns_of(position)[:PATTERNS]
    _patterns(sketch, [pattern for pattern, part in parts if part >= WEAKEST_PART])


def _verdicts(snapshot: Snapshot, node: str) -> None:
    """A click on the one that stands takes it off."""
    with st.container(horizontal=True, gap="xxsmall", key="verdicts"):
        for verdict in (Verdict.ANOMALOUS, Verdict.VICTIM, Verdict.NORMAL, Verdict.DISMISSED):
            button = partial(verdict_button, verdict.capitalize(), snapshot.case, [node])
            if snapshot.verdicts.of([node]).iloc[0] == verdict:
                button(Verdict.NONE, icon=":material/check:", type="primary")
            else:
                button(verdict)


def _row(sketch: Sketch) -> None:
    from arc_core.detectors.row_reasons import explain_rows

    rows, result = np.array([sketch.focus.number]), sketch.snapshot.result.rows
    (explanation,) = explain_rows(result, rows, REASONS)
    verdict = sketch.snapshot.verdicts.rows["verdict"].get(explanation.row, "")
    standing = [
        f"rank {result.ranks[rows[0]]:,} among the rows",
        "flagged" * int(sketch.ask.flagged(rows)[0]),
        verdict,
    ]
    _title(f"Row {explanation.row}", " · ".join(filter(None, standing)))
    _facts(dict(row_cells(sketch.graph, rows).iloc[0].dropna()))
    _reasons([reason.text for reason in explanation.reasons])
    if any(reason.view == "episodes" for reason in explanation.reasons):
        _patterns(
            sketch, [result.pattern(result.events.schemes.scheme_of(sketch.ledger.timeline.events[rows[0]]))]
        )


def _title(title: str, below: str) -> None:
    with st.container(gap=None):
        st.header(literal(title), anchor=False)
        st.caption(literal(below))


def _facts(cells: dict) -> None:
    facts = [f":gray[{literal(column)}]&nbsp;{literal(cell)}" for column, cell in cells.items()]
    if facts:
        st.container(key="facts").markdown(" &emsp;".join(facts[:FACTS]))
    if facts[FACTS:]:
        st.popover(f"{len(facts) - FACTS:,} more columns", type="tertiary").markdown(
            "  \n".join(facts[FACTS:])
        )


def _reasons(texts: list[str]) -> None:
    st.markdown("\n".join(f"- {literal(text)}" for text in texts))


def _patterns(sketch: Sketch, patterns: list) -> None:
    with st.container(horizontal=True, gap="small"):
        for pattern in patterns:
            label = f"Open the {pattern.kind} of {counted(len(pattern.positions), 'node')}"
            investigate_button(
                Focus.pattern(sketch.snapshot, pattern.number),
                label,
                type="tertiary",
                icon=":material/account_tree:",
            )
