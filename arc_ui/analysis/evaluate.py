"""Panels of the Evaluate page."""

from functools import partial

import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.settings import LP_GAD
from arc_core.detectors import DETECTORS
from arc_core.inspection.accuracy import Assessment
from arc_core.inspection.comparison import assess_snapshot, compare_context_sizes, compare_detectors
from arc_core.inspection.rows import assess_rows
from arc_ui.analysis.frame import chart, heading
from arc_ui.analysis.studies import Study
from arc_ui.controls import switch
from arc_ui.cut import cut_picker
from arc_ui.figures.accuracy import context_size_figure, precision_recall_figure, roc_figure
from arc_ui.memory import remembered
from arc_ui.text import counted, literal

Comparison = Study[dict[str, Assessment]]

LABELS, ROW_LABELS, PLANTED = "Your labels", "Your labels on rows", "Planted anomalies"
MEANINGS = {
    "AUROC": "How often an anomaly ranks above a normal one. Chance is 50%.",
    "AUPRC": "Precision, averaged over all cuts. Chance is the share of anomalies.",
    "Precision at the cut": "The share of the flags that are anomalies.",
    "Recall at the cut": "The share of the anomalies that are flagged.",
}

_assessed = remembered(assess_snapshot)


def truth_picker(snapshot: Snapshot) -> str:
    """What to measure against: LABELS, ROW_LABELS or PLANTED."""
    offered = (
        [LABELS] * (snapshot.labels is not None) + [ROW_LABELS] * bool(_row_sources(snapshot)) + [PLANTED]
    )
    chosen = st.session_state.get("truth")
    truth = chosen if chosen in offered else offered[0]
    if len(offered) > 1:
        keep = partial(st.session_state.__setitem__, "truth")
        switch("Measure against", offered, "truth_picker", truth, keep, label_visibility="collapsed")
    if truth == PLANTED:
        among = "" if snapshot.kind is None else f", among the {literal(snapshot.kind)} nodes"
        st.info(
            f"{'This case has no labels, so these' if len(offered) == 1 else 'These'} figures are for "
            "**planted anomalies**: cliques, fans, rewired links and odd values, put into a copy of your "
            f"graph{among}. They do not tell how many of your own flags are right, and any real anomaly "
            "counts as a false alarm.",
            icon=":material/science:",
        )
    return truth


def labels_basis(snapshot: Snapshot) -> object:
    """What decides which labels count."""
    settings, verdicts = snapshot.settings, snapshot.verdicts
    marks = verdicts.normal, verdicts.anomalous, verdicts.dismissed, verdicts.victims
    rows = verdicts.normal_rows, verdicts.anomalous_rows
    return settings.label_column, settings.label_end, settings.peers, marks, rows


def comparison(snapshot: Snapshot, planted: bool) -> Comparison:
    basis = labels_basis(snapshot), snapshot.settings.cut, snapshot.settings.lp_gad, snapshot.basis.method
    return Study(snapshot, f"detectors {planted}", basis, partial(compare_detectors, snapshot, planted))


def headline(snapshot: Snapshot) -> None:
    _headline(_assessed(snapshot), len(snapshot.flagged), "nodes")


def row_accuracy(snapshot: Snapshot) -> None:
    sources = _row_sources(snapshot)
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        cut_picker(snapshot, rows=True)
        source = st.selectbox("Labels from", sources, width=240) if len(sources) > 1 else sources[0]
    found = _assessed_rows(snapshot, source)
    _headline(found, len(snapshot.flagged_rows), "rows")
    _curves({snapshot.result.detector: found}, ", among the rows", "rows")


def _row_sources(snapshot: Snapshot) -> list[str]:
    return list(snapshot.dataset.row_label_sources(snapshot.settings))


@remembered
def _assessed_rows(snapshot: Snapshot, source: str) -> Assessment:
    return assess_rows(snapshot, snapshot.dataset.row_label_sources(snapshot.settings)[source]())


def _headline(found: Assessment, flagged: int, measured: str) -> None:
    for column, (name, value) in zip(st.columns(len(MEANINGS)), _rates(found).items(), strict=True):
        column.metric(name, "–" if value is None else f"{value:.1f}%", help=MEANINGS[name], border=True)
    others = flagged - found.flagged
    st.caption(
        f"The flags hold {found.hits:,} of the {found.anomalies:,} labelled anomalies and "
        f"{counted(found.flagged - found.hits, 'false alarm')}"
        f"{f', besides {others:,} marked or unlabelled' if others else ''}. "
        f"Measured on {found.nodes:,} labelled {measured}; those with a verdict are left out."
    )


def detectors_side_by_side(snapshot: Snapshot, study: Comparison, planted: bool) -> None:
    start = "your normal marks" if planted else "your marks"
    if snapshot.suggestions:
        start = "suggested examples" + (
            "" if planted or not snapshot.verdicts.anomalous else " and your marks"
        )
    by_count = planted and not snapshot.settings.cut.keywords and snapshot.result.fixed_cut is not None
    cut = "as many as were planted" if by_count else "at your cut"
    heading(
        f"The detectors side by side{', on planted anomalies' if planted else ''}",
        f"Each starts from {start} and flags {cut}; higher is better.",
        "A cut by score becomes a cut by number, as each detector has its own scale.",
    )
    study.controls("Plant anomalies and compare" if planted else "Compare the detectors", primary=True)
    if study.outcome is None:
        return
    rows = [
        {"Detector": title, **_rates(found), "Flagged": found.flagged, "Anomalies among them": found.hits}
        for title, found in study.outcome.items()
    ]
    bars = {
        name: st.column_config.ProgressColumn(help=meaning, format="%.1f%%", max_value=100, color="blue")
        for name, meaning in MEANINGS.items()
    }
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=bars, placeholder="–")


def curves(snapshot: Snapshot, study: Comparison, planted: bool) -> None:
    assessed = study.outcome if planted or study.current else {snapshot.result.detector: _assessed(snapshot)}
    if assessed is not None:
        _curves(assessed, ", planted" if planted else "", "nodes")


def _curves(assessed: dict[str, Assessment], suffix: str, measured: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        heading(
            f"Anomalies found against false alarms{suffix}",
            "Closer to the top left is better; the dot is your cut and the dotted line is chance.",
            "The ROC curve: true against false positive rate.",
        )
        chart(roc_figure(assessed), "roc")
    with right:
        heading(
            f"How many flags are right{suffix}",
            f"Moving right flags more {measured}; the longer the line stays high, the better.",
            "The precision-recall curve. The dot is your cut and the dotted line is chance.",
        )
        chart(precision_recall_figure(assessed), "precision_recall")


def context_sizes(snapshot: Snapshot, planted: bool) -> None:
    heading(
        f"How many normal examples are enough{', on planted anomalies' if planted else ''}",
        "Where a line levels off, marking more normal nodes no longer helps.",
        "Figs. 5 and 9 of the ARC paper: AUROC and AUPRC against the number of context nodes. Mean and "
        "spread over five random draws of labelled normal nodes; two for LP-GAD, which trains for each.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        methods = st.pills(
            "Detectors to try",
            list(DETECTORS),
            selection_mode="multi",
            default=[method for method in DETECTORS if method != LP_GAD],
            format_func=DETECTORS.__getitem__,
            label_visibility="collapsed",
            key="context_methods",
            persist_state="session",
        )
        basis = labels_basis(snapshot), snapshot.settings.lp_gad, set(methods)
        study = Study(
            snapshot, f"sizes {planted}", basis, partial(compare_context_sizes, snapshot, planted, methods)
        )
        study.controls("Try 2 to 100 examples", disabled=not methods)
    if study.outcome is not None:
        for column, metric in zip(st.columns(2, gap="large"), ("auroc", "auprc"), strict=True):
            with column:
                chart(context_size_figure(study.outcome, metric), f"{metric}_by_context_size")


def _rates(found: Assessment) -> dict[str, float | None]:
    """Rounded here, as Python and the browser round halves differently."""
    rates = found.auroc, found.auprc, found.precision, found.recall
    return {name: rate and round(rate, 1) for name, rate in zip(MEANINGS, rates, strict=True)}
