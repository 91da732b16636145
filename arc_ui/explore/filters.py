"""The controls that narrow a worklist, and with it the review queue. Each list has its own."""

from datetime import datetime, time
from typing import Any

import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.filters import ALL, Filter, statuses
from arc_core.cases.finding import FINDING
from arc_core.cases.worklists import WORKLISTS, Worklist

MAX_CHOICES = 1_000
_DAYS = datetime(1800, 1, 1), datetime(2200, 1, 1)
_DAY_ENDS = {"From": time.min, "To": time.max}


def chosen_filter(snapshot: Snapshot, what: str) -> Filter:
    """What the controls of this worklist say."""

    def value(*names: str) -> Any:
        return st.session_state.get(_key(_owner(snapshot, what), *names))

    status, scores = value("status") or ALL, (value("Score from"), value("Score up to"))
    if (column := value("column")) is None or column not in WORKLISTS[what](snapshot).columns():
        return Filter(status, scores, what=what)
    low, high = (
        datetime.combine(day, hour) if (day := value(label, column)) else value(number, column)
        for (label, hour), number in zip(_DAY_ENDS.items(), ("Value from", "Value up to"), strict=True)
    )
    among = tuple(value("among", column) or ())
    return Filter(status, scores, column, (low, high), value("text", column) or "", among, what)


def filter_picker(entries: Worklist, what: str) -> None:
    owner = _owner(entries.snapshot, what)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.selectbox("Show", statuses(what), label_visibility="collapsed", **_kept(owner, "status"))
        if what == FINDING:
            return
        with st.popover("Filter", icon=":material/filter_list:", key="filter"):
            _numbers(owner, "Score")
            if columns := entries.columns():
                column = st.selectbox(
                    "Column", list(columns), None, placeholder="Any", **_kept(owner, "column")
                )
                if column is not None:
                    _rule(owner, column, columns[column]())


def _rule(owner: str, column: str, values: pd.Series) -> None:
    if pd.api.types.is_numeric_dtype(values):
        _numbers(owner, "Value", column)
    elif pd.api.types.is_datetime64_any_dtype(values):
        with st.container(horizontal=True):
            for label in _DAY_ENDS:
                st.date_input(label, None, *_DAYS, **_kept(owner, label, column))
    elif isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories) <= MAX_CHOICES:
        st.multiselect("Is one of", values.cat.categories, **_kept(owner, "among", column))
    else:
        st.text_input("Contains", **_kept(owner, "text", column))


def _numbers(owner: str, name: str, *column: str) -> None:
    with st.container(horizontal=True):
        for label in (f"{name} from", f"{name} up to"):
            st.number_input(label, value=None, format="%g", placeholder="Any", **_kept(owner, label, *column))


def _owner(snapshot: Snapshot, what: str) -> str:
    return f"{snapshot.case.id} {what}"


def _key(owner: str, *names: str) -> str:
    return " ".join(["filter", owner, *names])


def _kept(owner: str, *names: str) -> dict[str, Any]:
    return {"key": _key(owner, *names), "persist_state": "session"}
