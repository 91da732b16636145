"""The pickers of the cut among the nodes and among the rows, and the cut that each shows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import streamlit as st

from arc_core.cases import Cut, Snapshot
from arc_core.cases.flags import equivalent_cut
from arc_core.errors import InputError
from arc_ui import workspaces
from arc_ui.controls import bound, shown, switch

AUTOMATIC = "Automatic"
RULES = {AUTOMATIC: None, "A number": "top", "A share": "share", "A score": "above"}
FIELDS = {"Number of {}": "top", "Percent of the {}": "share", "Scores above": "above"}


class ShownCut(NamedTuple):
    rule: str  # the choice under "Flag by"
    field: str | None  # the label of the field, which lags behind the rule during a rerun; None for no field
    number: str | float  # what that field holds, whether it was entered or not


def as_shown(cut: Cut, rows: bool = False) -> ShownCut:
    rule, number = next(iter(cut.keywords.items()), (None, ""))
    title, field = (
        next((name for name in names if names[name] == rule), None) for names in (RULES, _fields(rows))
    )
    return ShownCut(str(title), field, number if cut.share is None else round(100.0 * cut.share, 10))


def cut_picker(snapshot: Snapshot, rows: bool = False) -> None:
    case, setting = snapshot.case, "row_cut" if rows else "cut"
    title, field, number = as_shown(getattr(snapshot.settings, setting), rows)
    rule, key = RULES[title], f"{setting}_{RULES[title]}"

    def save(_: object) -> None:
        """Both widgets at once, since one rerun may bring a new number and a new rule."""
        screen = ShownCut(shown(f"{setting}_rule"), field, shown(key))
        case.update(**{setting: cut_on_screen(workspaces.load(case).findings, screen, rows)})

    with st.container(horizontal=True, vertical_alignment="bottom", key=f"{setting}_picker"):
        meaning = "What is marked anomalous is always flagged; what has any other verdict never is."
        switch(
            "Flag rows by" if rows else "Flag by", list(RULES), f"{setting}_rule", title, save, help=meaning
        )
        if field is None:
            level = snapshot.result.rows.scored.cut if rows else snapshot.result.cut
            st.caption(f"Scores that stand apart: above {level:.3g}.", width="content")
        elif rule == "top":
            st.number_input(field, min_value=0, step=5, width=170, **bound(key, number, save))
        elif rule == "share":
            st.number_input(field, 0.0, 100.0, step=0.5, format="%g", width=170, **bound(key, number, save))
        else:
            st.number_input(field, step=0.1, format="%g", width=170, **bound(key, float(number), save))


def cut_on_screen(snapshot: Callable[[], Snapshot], screen: ShownCut, rows: bool = False) -> Cut:
    """The cut that a picker shows. A new rule starts where the number in the old rule's field cuts.

    Args:
        snapshot: Gives the ranking, where that is needed.
        screen: What the picker shows.
        rows: Whether it is the picker of the rows.
    """
    fields = _fields(rows)
    if screen.rule not in RULES or screen.field not in (None, *fields):
        raise InputError("The cut could not be read from the page. Reload it, and try again.")
    if (wanted := RULES[screen.rule]) is None:
        return Cut()
    cut = Cut() if screen.field is None else _typed(fields[screen.field], screen.field, screen.number)
    if wanted in cut.keywords:
        return cut
    return equivalent_cut(wanted, *(_rows_at if rows else _nodes_at)(snapshot(), cut))


def _nodes_at(snapshot: Snapshot, cut: Cut) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scores, which of them lie within the cut, and which are marked."""
    ranking = snapshot.at(cut, snapshot.kind)
    order, verdicts, find = ranking.order, ranking.verdicts, ranking.graph.ids.get_indexer
    flagged, marked = (
        np.isin(order, find(nodes))
        for nodes in (ranking.within_cut.index, verdicts.normal + verdicts.anomalous)
    )
    return ranking.result.values[order], flagged, marked


def _rows_at(snapshot: Snapshot, cut: Cut) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, marks = snapshot.result.rows, snapshot.result.marks
    flagged, marked = np.zeros((2, len(rows.values)), bool)
    flagged[rows.flagged(marks, cut.top, cut.share, cut.above)] = True
    marked[marks.normal_rows] = marked[marks.anomalous_rows] = True
    return rows.values, flagged, marked


def _fields(rows: bool) -> dict[str, str]:
    return {label.format("rows" if rows else "nodes"): rule for label, rule in FIELDS.items()}


def _typed(rule: str, field: str, text: str | float) -> Cut:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    match rule:
        case "top" if number >= 0 and number.is_integer():
            return Cut(top=int(number))
        case "share" if 0 <= number <= 100:
            return Cut(share=round(number / 100, 12))
        case "above" if math.isfinite(number):
            return Cut(above=number)
    raise InputError(f"{field} cannot be {text or 'empty'}. Type another number.")
