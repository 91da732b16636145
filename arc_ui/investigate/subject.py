"""Who or what the page is open on, and why it stands out."""

import numpy as np
import streamlit as st

from arc_core.cases import Verdict
from arc_core.explain.patterns import KINDS
from arc_core.graph.cells import row_cells
from arc_core.investigate.names import display_names
from arc_ui.investigate.focus import ROW
from arc_ui.investigate.links import Focus, investigate_button
from arc_ui.investigate.sketch import Sketch
from arc_ui.session import verdict_button
from arc_ui.text import counted, literal

REASONS, PATTERNS, FACTS = 3, 3, 12
_VERDICTS = {
    Verdict.ANOMALOUS: "Anomalous",
    Verdict.VICTIM: "Victim",
    Verdict.NORMAL: "Normal",
    Verdict.DISMISSED: "Dismissed",
}


def subject(sketch: Sketch) -> None:
    with st.container(key="subject", gap="xsmall"):
        if sketch.node is not None:
            _node(sketch, sketch.node)
        elif sketch.focus.what == ROW:
            _row(sketch)
        elif pattern := sketch.pattern:
            _title(pattern.kind.capitalize(), KINDS[pattern.kind])
            st.markdown(literal(pattern.text))
            for caveat in sketch.snapshot.result.caveats:
                st.caption(literal(caveat))
        else:
            advice = "Groups change with the cut. Make a finding of it, and it stays as you leave it."
            _title(f"Group of {counted(len(sketch.own[0]), 'node')}", advice)


def _node(sketch: Sketch, node: str) -> None:
    from arc_core.detectors.row_reasons import WEAKEST_PART

    snapshot, graph, result, position = sketch.snapshot, sketch.graph, sketch.snapshot.result, sketch.own[0]
    (name,), kinds = display_names(graph, position), [] if graph.kinds is None else [*graph.kinds[position]]
    rank = f"rank {result.ranks.iloc[position[0]]:,} by {result.detector}"
    flagged = ["flagged"] * (node in snapshot.flagged.index)
    _title(name or node, " · ".join([*[node] * bool(name), *kinds, rank, *flagged]))
    cells = graph.nodes.cells(position).iloc[0].dropna() if graph.nodes.roles else {}
    _facts(
        {column: cell for column, cell in cells.items() if cell not in (name, graph.bare_ids[position[0]])}
    )
    given, note = snapshot.verdicts.of([node]).iloc[0], snapshot.verdicts.notes([node]).iloc[0]
    with st.container(horizontal=True, gap="xxsmall", key="verdicts"):
        for verdict, label in _VERDICTS.items():
            if given == verdict:
                verdict_button(
                    label, snapshot.case, [node], Verdict.NONE, icon=":material/check:", type="primary"
                )
            else:
                verdict_button(label, snapshot.case, [node], verdict)
    _reasons(
        [reason.text for reason in result.explanations([node], REASONS)[0].reasons]
        + [f"Note: {note}"] * bool(note)
    )
    _patterns(
        sketch,
        [each for each, part in result.rows.patterns_of(position[0])[:PATTERNS] if part >= WEAKEST_PART],
    )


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
