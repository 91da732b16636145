"""The controls that narrow the ranking."""

from datetime import datetime, time
from typing import Any

import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.filters import STATUSES, Bounds, Filter, filter_columns

MAX_CHOICES = 1_000


def filter_picker(snapshot: Snapshot) -> Filter:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        status = st.selectbox("Show", STATUSES, label_visibility="collapsed", **_kept(snapshot, "status"))
        with st.popover("Filter", icon=":material/filter_list:"):
            scores = _numbers(snapshot, "Score")
            columns = filter_columns(snapshot)
            column = st.selectbox(
                "Column", list(columns), None, placeholder="Any", **_kept(snapshot, "column")
            )
            rule = {} if column is None else _rule(snapshot, column, columns[column])
    return Filter(status, scores, column, **rule)


def _rule(snapshot: Snapshot, column: str, values: pd.Series) -> dict[str, Any]:
    if pd.api.types.is_numeric_dtype(values):
        return {"between": _numbers(snapshot, "Value", column)}
    if pd.api.types.is_datetime64_any_dtype(values):
        with st.container(horizontal=True):
            days = [
                (
                    st.date_input(
                        label,
                        None,
                        datetime(1800, 1, 1),
                        datetime(2200, 1, 1),
                        **_kept(snapshot, label, column),
                    ),
                    hour,
                )
                for label, hour in [("From", time.min), ("To", time.max)]
            ]
        return {"between": tuple(day and datetime.combine(day, hour) for day, hour in days)}
    if isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories) <= MAX_CHOICES:
        return {
            "among": tuple(
                st.multiselect("Is one of", values.cat.categories, **_kept(snapshot, "among", column))
            )
        }
    return {"containing": st.text_input("Contains", **_kept(snapshot, "text", column))}


def _numbers(snapshot: Snapshot, name: str, column: str = "") -> Bounds:
    with st.container(horizontal=True):
        low, high = (
            st.number_input(
                label, value=None, format="%g", placeholder="Any", **_kept(snapshot, label, column)
            )
            for label in (f"{name} from", f"{name} up to")
        )
    return low, high


def _kept(snapshot: Snapshot, *names: str) -> dict[str, Any]:
    return {"key": " ".join(["filter", snapshot.case.id, *names]), "persist_state": "session"}
