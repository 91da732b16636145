"""The cut's picker, and the cut that it shows."""

import math
from collections.abc import Callable

import numpy as np
import streamlit as st

from arc_core.cases import Cut, Snapshot
from arc_core.cases.flags import equivalent_cut
from arc_core.errors import InputError
from arc_ui import workspaces
from arc_ui.controls import bound, shown, switch

AUTOMATIC = "Automatic"
RULES = {AUTOMATIC: None, "A number": "top", "A share": "share", "A score": "above"}
FIELDS = {"Number of nodes": "top", "Percent of the nodes": "share", "Scores above": "above"}


def cut_picker(snapshot: Snapshot) -> None:
    case, cut = snapshot.case, snapshot.settings.cut
    rule = next(iter(cut.keywords), None)
    title, field = (next((name for name in names if names[name] == rule), None) for names in (RULES, FIELDS))

    def save(_: object) -> None:
        """Both widgets at once, since one rerun may bring a new number and a new rule."""
        present = workspaces.load(case).findings
        case.update(cut=cut_on_screen(present, shown("cut_rule"), field, shown(f"cut_{rule}")))

    with st.container(horizontal=True, vertical_alignment="bottom", key="cut_picker"):
        meaning = "Nodes marked anomalous are always flagged; those with any other verdict never are."
        switch("Flag by", list(RULES), "cut_rule", title, save, help=meaning)
        if field is None:
            st.caption(f"Scores that stand apart: above {snapshot.result.cut:.3g}.", width="content")
        elif cut.top is not None:
            st.number_input(field, min_value=0, step=5, width=170, **bound("cut_top", cut.top, save))
        elif cut.share is not None:
            percent = bound("cut_share", round(100.0 * cut.share, 10), save)
            st.number_input(field, 0.0, 100.0, step=0.5, format="%g", width=170, **percent)
        elif cut.above is not None:
            st.number_input(
                field, step=0.1, format="%g", width=170, **bound("cut_above", float(cut.above), save)
            )


def cut_on_screen(snapshot: Callable[[], Snapshot], rule: str, field: str | None, number: str | float) -> Cut:
    """The cut that the picker shows. A new rule starts where the number in the old rule's field cuts.

    Args:
        snapshot: Gives the ranking, where that is needed.
        rule: A key of `RULES`.
        field: A key of `FIELDS`; None while no field is shown.
        number: What the field holds.
    """
    if rule not in RULES or field not in (None, *FIELDS):
        raise InputError("The cut could not be read from the page. Reload it, and try again.")
    if (wanted := RULES[rule]) is None:
        return Cut()
    cut = Cut() if field is None else _typed(field, number)
    if wanted in cut.keywords:
        return cut
    ranking = snapshot()
    ranking = ranking.at(cut, ranking.kind)
    order, verdicts, find = ranking.order, ranking.verdicts, ranking.graph.ids.get_indexer
    flagged, marked = (
        np.isin(order, find(nodes))
        for nodes in (ranking.within_cut.index, verdicts.normal + verdicts.anomalous)
    )
    return equivalent_cut(wanted, ranking.result.values[order], flagged, marked)


def _typed(field: str, text: str | float) -> Cut:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    match FIELDS[field]:
        case "top" if number >= 0 and number.is_integer():
            return Cut(top=int(number))
        case "share" if 0 <= number <= 100:
            return Cut(share=round(number / 100, 12))
        case "above" if math.isfinite(number):
            return Cut(above=number)
    raise InputError(f"{field} cannot be {text or 'empty'}. Type another number.")
