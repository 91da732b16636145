"""A table of nodes or rows for static/grid.js. Python sorts and searches all of it, and sends the top."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pandas as pd

from arc_core.cases.findings import findings_of
from arc_core.explain.phrases import number
from arc_ui.component import mount
from arc_ui.investigate.sketch import Sketch

Cell = str | dict[str, Any]  # text, or a link or a control as grid.js knows them
MOST_LINES = 2000


def top_of(
    sketch: Sketch, name: str, table: pd.DataFrame, more: Callable[[str], pd.Series | None]
) -> pd.DataFrame:
    """The lines to show, in the analyst's order. `more` gives a column to sort by that the table lacks."""
    listing = sketch.inquiry.listing(name)
    keys = None if listing.by is None else more(listing.by)
    keys = table.get(listing.by) if keys is None else keys
    if keys is not None:
        order = keys.reset_index(drop=True).sort_values(ascending=not listing.descending, kind="stable")
        table = table.iloc[order.index[: listing.lines]]
    return table.head(min(listing.lines, MOST_LINES))


def texts(column: pd.Series) -> list[Cell]:
    if pd.api.types.is_datetime64_any_dtype(column):
        known = column.dropna()
        hours, seconds = (known != known.dt.normalize()).any(), known.dt.second.any()
        form = "%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M" if hours else "%Y-%m-%d"
        return column.dt.strftime(form).fillna("").tolist()
    if column.name == "score":
        return ["" if pd.isna(score) else f"{score:.1f}" for score in column]
    if pd.api.types.is_numeric_dtype(column):
        cents = (column.dropna() % 1).any()
        written = ["" if pd.isna(value) else number(value) for value in column]
        return [text + ".00" if cents and text and "." not in text else text for text in written]
    return column.astype("string").fillna("").tolist()


def links(nodes: pd.Series, names: pd.Series | None) -> list[Cell]:
    names = [""] * len(nodes) if names is None else names
    return [
        {"node": node, "name": name} if node else "Not named" for node, name in zip(nodes, names, strict=True)
    ]


def grid(
    sketch: Sketch,
    name: str,
    columns: dict[str, tuple[str, list[Cell]]],
    lines: list[dict[str, Any]],
    **facts: Any,
) -> None:
    """`columns` has the heading and cells for each key. `lines` say which node or row each line is."""
    findings = [
        [each.id, each.name] for each in findings_of(sketch.snapshot).values() if each != sketch.finding
    ]
    data = {
        "table": name,
        "listing": asdict(sketch.inquiry.listing(name)),
        "most": MOST_LINES,
        "columns": [
            {"key": key, "heading": heading, "cells": cells} for key, (heading, cells) in columns.items()
        ],
        "lines": lines,
        "findings": findings,
        "addressed": sketch.addressed,
    }
    mount("grid", f"grid-{name}", sketch.snapshot, data | facts)
