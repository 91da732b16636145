"""A flow as one SVG element, with no script, link or style sheet. Its ink is that of the text around it."""

from __future__ import annotations

import html
from collections.abc import Mapping
from itertools import pairwise

from arc_core.investigate.drawing import LINE, PADDING, TYPE, Course, Drawing, Frame, cut
from arc_core.investigate.flow import Arrow, Box, Flow
from arc_core.investigate.names import display_names
from arc_core.investigate.roles import is_identifier

# These read on white paper and on a dark screen.
_VERDICTS = {"anomalous": "#e5444f", "victim": "#d97f10", "normal": "#17a684", "dismissed": "#8792a6"}
_FOCUS, _BACK, _GREY = "#4a78e0", "#9467d8", "#8792a6"
_HEAD = 7  # the length of an arrowhead


def flow_svg(
    flow: Flow,
    verdicts: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    focus: str | None = None,
) -> str:
    """The picture. All of the analyst's text in it is escaped.

    Args:
        flow: From `flow_of`.
        verdicts: By node id. They colour the boxes, and are written above them.
        roles: By node id, a word for the last line of its box, in place of its kind.
        focus: The id of a node to stand out.
    """
    drawing = Drawing(flow)
    arrows = [_arrow(flow, *each) for each in zip(flow.arrows, drawing.courses, strict=True)]
    boxes = [
        _box(flow, box, frame, {} if verdicts is None else verdicts, {} if roles is None else roles, focus)
        for box, frame in zip(flow.boxes, drawing.boxes, strict=True)
    ]
    size = f'width="{drawing.width}" height="{drawing.height}" viewBox="0 0 {drawing.width} {drawing.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="arc-flow" {size} role="group" '
        f'aria-label="Flow of {_escaped(flow.caption or "no rows")}" font-size="{TYPE}" fill="currentColor" '
        f'text-anchor="middle">{"".join(arrows + boxes)}</svg>'
    )


def _box(
    flow: Flow,
    box: Box,
    frame: Frame,
    verdicts: Mapping[str, str],
    roles: Mapping[str, str],
    focus: str | None,
) -> str:
    graph, single = flow.graph, len(box.positions) == 1
    node = graph.ids[box.positions[0]] if single else ""
    kinds = [] if graph.kinds is None else graph.kinds[box.positions].unique().tolist()
    verdict, role = verdicts.get(node, ""), roles.get(node) or (kinds[0] if len(kinds) == 1 else "")
    colour = _VERDICTS.get(verdict, _FOCUS if node == focus else _GREY)
    top, centre = frame.middle - frame.height / 2, frame.left + frame.width / 2
    corner = 16 if single and is_identifier(graph, box.positions)[0] else 5
    outline = f'stroke-width="{2.5 if node == focus else 1}"' if single else 'stroke-dasharray="4 3"'
    parts = [
        f'<rect x="{frame.left:.1f}" y="{top:.1f}" width="{frame.width:.1f}" height="{frame.height:.1f}" '
        f'rx="{corner}" fill="{colour}" fill-opacity="0.1" stroke="{colour}" {outline}/>'
    ]
    lines = [*frame.lines, *([cut(role, int((frame.width - PADDING) / 5.3))] if role else [])]
    for place, line in enumerate(lines):
        look = (
            'font-weight="600"'
            if place == 0
            else 'opacity="0.7" font-size="10.5"' * (line is lines[-1] and bool(role))
        )
        parts.append(_text(centre, frame.middle + LINE * (place - len(lines) / 2 + 0.78), line, look))
    if verdict:
        parts.append(_text(centre, top - 3, verdict, f'fill="{colour}" font-size="10" font-weight="600"'))
    if not single:
        return f'<g class="{"folded" if len(box.positions) else "blank"}">{"".join(parts)}</g>'
    title = f"{display_names(graph, box.positions)[0]} {node}".strip()
    marks = f'data-node="{_escaped(node)}" data-position="{box.positions[0]}"'
    return f'<g class="node" {marks}><title>{_escaped(title)}</title>{"".join(parts)}</g>'


def _arrow(flow: Flow, arrow: Arrow, course: Course) -> str:
    stretches, colour = list(course.stretches), _BACK if course.back else _GREY
    pointed = flow.graph.directed and not arrow.sharing
    end, way = (0, 1) if course.back else (-1, -1)
    x, _, y = stretches[end]
    stretches[end] = (x + way * _HEAD * pointed,) * 2 + (y,)
    path = f"M{stretches[0][0]:.1f} {stretches[0][2]:.1f}"
    for (_, start, level), (left, right, next_level) in pairwise(stretches):
        half = (start + left) / 2
        path += f"C{half:.1f} {level:.1f} {half:.1f} {next_level:.1f} {left:.1f} {next_level:.1f}H{right:.1f}"
    parts = [f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{1 if arrow.sharing else 1.4}"/>']
    if pointed:
        parts.append(f'<path d="M{x:.1f} {y:.1f}l{way * _HEAD} -3.5v7z" fill="{colour}"/>')
    label, above = course.label, max(len(course.label.lines) // 2, 1)
    for place, line in enumerate(label.lines):
        height = label.middle + LINE * (place - above + 1) - (4 if place < above else 1.5)
        look = (
            'font-weight="600"' if place < max(len(arrow.tally.sums), 1) else 'opacity="0.75" font-size="11"'
        )
        parts.append(_text(label.left + label.width / 2, height, line, look))
    return f'<g class="arrow"><title>{_escaped(str(arrow.tally))}</title>{"".join(parts)}</g>'


def _text(x: float, y: float, text: str, look: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{_escaped(text)}</text>'


def _escaped(text: str) -> str:
    """XML has no way to write most control characters."""
    return html.escape("".join(sign if sign.isprintable() else " " for sign in text))
