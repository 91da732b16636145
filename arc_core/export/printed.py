"""Tables and flow pictures as a report prints them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.explain.phrases import number
from arc_core.graph import Graph
from arc_core.investigate import flow_of, flow_svg
from arc_core.investigate.drawing import LINE, MARGIN, Drawing

PER_COLUMN = 22  # boxes that fit down a page
SHORT = 14  # characters of a text that is never broken across lines
# Pixels of a drawing across an A4 page. At the most, its letters are 6 points high.
NARROWEST, WIDEST = 680, 960


class Column(NamedTuple):
    title: str
    look: str  # a class of report.css
    texts: list[str]
    beneath: Sequence[str] = ()  # a smaller line under each text, such as a name


@dataclass(frozen=True)
class Printed:
    columns: list[Column]
    left_out: int = 0

    @property
    def lines(self) -> list[list[tuple[Column, str, str]]]:
        return [
            [(each, each.texts[line], each.beneath[line] if each.beneath else "") for each in self.columns]
            for line in range(len(self.columns[0].texts))
        ]


class Picture(NamedTuple):
    svg: str
    strips: list[tuple[int, int, int, int]]  # the left, top, width and height of each
    room: int  # the width that fills the page
    caption: str


def column(title: str, values: pd.Series, beneath: Sequence[str] = ()) -> Column:
    """Sums keep every decimal that they have, and times their seconds."""
    if pd.api.types.is_datetime64_any_dtype(values):
        known = values.dropna()
        units = {"D": "%Y-%m-%d", "min": "%Y-%m-%d %H:%M"}
        form = next(
            (units[unit] for unit in units if known.dt.floor(unit).equals(known)), "%Y-%m-%d %H:%M:%S"
        )
        return Column(title, "time", values.dt.strftime(form).fillna("").tolist(), beneath)
    if pd.api.types.is_numeric_dtype(values):
        texts = ["" if pd.isna(value) else number(value) for value in values]
        if any("." in text for text in texts):
            texts = [f"{text}.00" if text and "." not in text else text for text in texts]
        return Column(title, "number", texts, beneath)
    texts = values.astype("string").fillna("").tolist()
    short = max(map(len, texts), default=0) <= SHORT and not any(beneath)
    return Column(title, "short" if short else "text", texts, beneath)


def printed(columns: Iterable[Column], of: int) -> Printed | None:
    """Without the empty columns; None without lines. `of` is the number of lines that there are in all."""
    filled = [each for each in columns if any(each.texts)]
    return Printed(filled, of - len(filled[0].texts)) if filled else None


def picture(
    graph: Graph, rows: np.ndarray, verdicts: Mapping[str, str], roles: Mapping[str, str]
) -> Picture | None:
    """The flow of these `rows`, wrapped like a line of text where it is wider than a page."""
    flow = flow_of(graph, rows, per_column=PER_COLUMN)
    if not flow.arrows:
        return None
    drawing = Drawing(flow)
    columns = sorted({(box.left - MARGIN, box.left + box.width + MARGIN) for box in drawing.boxes})
    strips, first = [], 0
    for place, (_, right) in enumerate(columns):
        if right - columns[first][0] > WIDEST and place - 1 > first:
            strips.append(_strip(drawing, columns[first][0], columns[place - 1][1]))
            first = place - 1
    strips.append(_strip(drawing, columns[first][0], drawing.width))
    caption = flow.caption + " Each strip starts with the boxes that end the one above." * (len(strips) > 1)
    room = max(NARROWEST, *(width for _, _, width, _ in strips))
    return Picture(flow_svg(flow, verdicts, roles), strips, room, caption)


def _strip(drawing: Drawing, left: float, right: float) -> tuple[int, int, int, int]:
    """No higher than what is drawn between `left` and `right`."""
    frames = [*drawing.boxes, *(course.label for course in drawing.courses)]
    reach = [(each.left, each.middle, each.height / 2) for each in frames]
    reach += [(start, level, 0) for course in drawing.courses for start, _, level in course.stretches]
    levels = [level + way * (half + LINE) for x, level, half in reach if left <= x < right for way in (-1, 1)]
    top, bottom = max(min(levels), 0), min(max(levels), drawing.height)
    return int(left), int(top), int(right - left), int(bottom - top) + 1
