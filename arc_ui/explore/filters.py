"""The controls that narrow the ranking, and with it the review queue."""

from datetime import datetime, time
from typing import Any

import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.filters import ALL, STATUSES, Filter, filter_columns

MAX_CHOICES = 1_000
_DAYS = datetime(1800, 1, 1), datetime(2200, 1, 1)
_DAY_ENDS = {"From": time.min, "To": time.max}


def chosen_filter(snapshot: Snapshot) -> Filter:
    """What the controls say, also while their tab is closed."""

    def value(*names: str) -> Any:
        return st.session_state.get(_key(snapshot, *names))

    status, scores = value("status") or ALL, (value("Score from"), value("Score up to"))
    if (column := value("column")) is None or column not in filter_columns(snapshot):
        return Filter(status, scores)
    low, high = (
        datetime.combine(day, hour) if (day := value(label, column)) else value(number, column)
        for (label, hour), number in zip(_DAY_ENDS.items(), ("Value from", "Value up to"), strict=True)
    )
    among = tuple(value("among", column) or ())
    return Filter(status, scores, column, (low, high), value("text", column) or "", among)


def filter_picker(snapshot: Snapshot) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.selectbox("Show", STATUSES, label_visibility="collapsed", **_kept(snapshot, "status"))
        with st.popover("Filter", icon=":material/filter_list:", key="filter"):
            _numbers(snapshot, "Score")
            columns = filter_columns(snapshot)
            column = st.selectbox(
                "Column", list(columns), None, placeholder="Any", **_kept(snapshot, "column")
            )
            if column is not None:
                _rule(snapshot, column, columns[column])


def _rule(snapshot: Snapshot, column: str, values: pd.Series) -> None:
    if pd.api.types.is_numeric_dtype(values):
        _numbers(snapshot, "Value", column)
    elif pd.api.types.is_datetime64_any_dtype(values):
        with st.container(horizontal=True):
            for label in _DAY_ENDS:
                st.date_input(label, None, *_DAYS, **_kept(snapshot, label, column))
    elif isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories) <= MAX_CHOICES:
        st.multiselect("Is one of", values.cat.categories, **_kept(snapshot, "among", column))
    else:
        st.text_input("Contains", **_kept(snapshot, "text", column))


def _numbers(snapshot: Snapshot, name: str, *column: str) -> None:
    with st.container(horizontal=True):
        for label in (f"{name} from", f"{name} up to"):
            st.number_input(
                label, value=None, format="%g", placeholder="Any", **_kept(snapshot, label, *column)
            )


def _key(snapshot: Snapshot, *names: str) -> str:
    return " ".join(["filter", snapshot.case.id, *names])


def _kept(snapshot: Snapshot, *names: str) -> dict[str, Any]:
    return {"key": _key(snapshot, *names), "persist_state": "session"}
