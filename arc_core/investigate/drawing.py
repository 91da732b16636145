"""Where a flow's boxes, arrows and words go, in pixels."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from arc_core.investigate.flow import Arrow, Box, Flow
from arc_core.investigate.layers import stacked
from arc_core.investigate.names import display_names

TYPE, LINE = 11.5, 14  # the size of the letters, and the height of a line
BOLD = 1.1  # how much wider the first line of a box is
MARGIN, PADDING, BETWEEN = 6, 7, 16
NARROWEST, LETTERS, ID_LETTERS, MOST_LINES = 84, 22, 30, 3
BEND = 7, 60  # the least and the most room for an arrow to change its height


class Frame(NamedTuple):
    """The room of a box or a label, and its lines of text."""

    left: float
    middle: float
    width: float
    height: float
    lines: list[str]


class Course(NamedTuple):
    """The way of an arrow: level stretches from left to right, joined by bends."""

    stretches: list[tuple[float, float, float]]  # from, to, height
    label: Frame
    back: bool  # it points to the left


class Drawing:
    def __init__(self, flow: Flow) -> None:
        # Boxes stand in the even layers. An arrow has an item in each layer that it crosses, one its label.
        layers = [2 * box.column for box in flow.boxes]
        texts = [_box_lines(flow, box) for box in flow.boxes]
        widths = [
            max(NARROWEST, max(BOLD * _width(lines[:1]), _width(lines)) + 2 * PADDING) for lines in texts
        ]
        heights = [LINE * (len(lines) + 1.0) + PADDING + BETWEEN for lines in texts]
        chains = []
        for arrow in flow.arrows:
            first, last = sorted([arrow.tail, arrow.head], key=layers.__getitem__)
            crossed, lines = range(layers[first] + 1, layers[last]), _arrow_lines(flow, arrow)
            label = len(layers) + len(crossed) // 4 * 2
            chains.append(([first, *range(len(layers), len(layers) + len(crossed)), last], label))
            for item, layer in enumerate(crossed, len(layers)):
                own = lines if item == label else []
                layers.append(layer)
                texts.append(own)
                widths.append(_width(own) + 4)
                heights.append(LINE * max(len(own), 2.0 * bool(own)) + PADDING + 3)
        ties = [tie for chain, _ in chains for tie in pairwise(chain)]
        middles = stacked(layers, heights, ties, walked=any(arrow.sharing for arrow in flow.arrows)) + MARGIN

        room, climb = np.zeros((2, max(layers, default=0) + 1))
        np.maximum.at(room, layers, widths)
        for one, other in ties:
            climb[layers[one]] = max(climb[layers[one]], abs(middles[one] - middles[other]))
        steps = room + np.minimum(BEND[0] + 0.5 * climb, BEND[1])
        lefts = MARGIN + np.cumsum(steps) - steps
        frames = [
            Frame(lefts[layer], middle, room[layer], height - BETWEEN, lines)
            for layer, middle, height, lines in zip(layers, middles, heights, texts, strict=True)
        ]
        self.boxes = frames[: len(flow.boxes)]
        self.courses = [
            Course(_stretches([frames[item] for item in chain]), frames[label], chain[0] != arrow.tail)
            for (chain, label), arrow in zip(chains, flow.arrows, strict=True)
        ]
        self.width = round(lefts[-1] + room[-1] + MARGIN)
        self.height = round((middles + np.array(heights) / 2).max(initial=0) + MARGIN)


def _stretches(frames: list[Frame]) -> list[tuple[float, float, float]]:
    """An arrow meets a box on the side of the middle that it comes from, so that several stay apart."""
    first, *between, last = frames

    def port(box: Frame, towards: Frame, x: float) -> tuple[float, float, float]:
        return x, x, box.middle + (box.height / 2 - 5) * np.tanh((towards.middle - box.middle) / 130)

    level = [(each.left, each.left + each.width, each.middle) for each in between]
    return [port(first, between[0], first.left + first.width), *level, port(last, between[-1], last.left)]


def _box_lines(flow: Flow, box: Box) -> list[str]:
    """Without the last, which is left for its role."""
    if len(box.positions) != 1:
        return [f"{len(box.positions):,} more" if len(box.positions) else "Not named"]
    name, node = display_names(flow.graph, box.positions)[0], flow.graph.bare_ids[box.positions[0]]
    return [*([cut(name, LETTERS)] if name else []), *_wrapped(node)]


def _arrow_lines(flow: Flow, arrow: Arrow) -> list[str]:
    if arrow.sharing:
        return []
    tally, whole = arrow.tally, flow.tally
    years = {getattr(time, "year", 0) for time in (whole.first, whole.last)}
    sums = tally.sums if len(tally.sums) <= MOST_LINES else [*tally.sums[:2], "and other currencies"]
    using = [
        f"{cut(party, 12)} {cut(flow.graph.bare_ids[nodes[0]], LETTERS)}"
        + f" +{len(nodes) - 1}" * (len(nodes) > 1)
        for party, nodes in arrow.using.items()
    ]
    remarks = ", ".join(cut(remark, LETTERS + 4) for remark in arrow.remarks)
    lines = [*sums, *using, remarks, tally.counted * (tally.rows > 1), tally.period(year=len(years) > 1)]
    return [line for line in lines if line]


def cut(text: str, letters: int) -> str:
    """Shortened in the middle, since both ends tell ids apart."""
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[1 - letters // 2 :]}"


def _wrapped(node: str) -> list[str]:
    """An id is evidence, so it is broken over lines before it is cut."""
    text = cut(node, ID_LETTERS * MOST_LINES)
    width = math.ceil(len(text) / math.ceil(len(text) / ID_LETTERS)) if text else 1
    return [text[start : start + width] for start in range(0, len(text), width)] or [""]


def _width(lines: list[str]) -> float:
    """A generous guess, as the reader's font is not known."""

    def letter(sign: str) -> float:
        if east_asian_width(sign) in "WF" or sign in "MW@m":
            return 1
        return 0.32 if sign in " .,:;iljtfI" else 0.7 if sign.isupper() else 0.58

    return TYPE * max((sum(map(letter, line)) for line in lines), default=0)
