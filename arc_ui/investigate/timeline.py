"""Rows over time. Dragging across the chart chooses the period for the rest of the page."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.investigate.tally import Tally
from arc_ui.controls import bound
from arc_ui.figures.style import BLUE, GREY, ORANGE, RED, UNDIMMED, VIOLET, blank, translucent
from arc_ui.investigate.inquiry import Inquiry
from arc_ui.investigate.sketch import Sketch
from arc_ui.session import guarded
from arc_ui.text import plotly_text

HEIGHT = 250
_SIDES = {"in": ("In", BLUE, 1), "out": ("Out", ORANGE, -1), "all": ("All", BLUE, 1)}


def timeline(sketch: Sketch) -> None:
    inquiry, table = sketch.inquiry, sketch.ask.timeline_of(sketch.own[1], sketch.position)
    units = table["currency"].unique().tolist()
    unit = str(inquiry.currency) if inquiry.currency in units else units[0]
    steps = table[table["currency"] == unit]
    with st.container(gap=None, key="timeline"):
        with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
            st.subheader("Timeline", anchor=False, width="stretch")
            if inquiry.period:
                label = f"{_in_words(*inquiry.period)} ✕"
                clear = partial(setattr, inquiry, "period", None)
                st.button(label, f"all time {inquiry.id}", on_click=clear, help="Show the whole period again")
            else:
                st.caption("Drag across it to choose a period.", width="content")
            if len(units) > 1:
                chosen = bound(f"currency {inquiry.id}", unit, partial(setattr, inquiry, "currency"), "index")
                st.selectbox(
                    "Currency",
                    units,
                    label_visibility="collapsed",
                    width=110,
                    **chosen | {"index": units.index(unit)},
                )
        key = f"timeline {inquiry.id} {inquiry.period}"
        st.plotly_chart(
            figure(steps, unit if sketch.ledger.priced else "rows", inquiry, usual=sketch.node is not None),
            key=key,
            config={"displayModeBar": False},
            on_select=guarded(partial(_brush, inquiry, key, steps[["start", "end"]])),
            selection_mode="box",
        )


def figure(steps: pd.DataFrame, unit: str, inquiry: Inquiry, *, usual: bool) -> go.Figure:
    middles = steps["start"] + (steps["end"] - steps["start"]) / 2
    drawn = blank(HEIGHT, y=plotly_text(unit), barmode="overlay", dragmode="select", selectdirection="h")
    periods = [_in_words(*step) for step in zip(steps["start"], steps["end"], strict=True)]
    for place, side in enumerate(side for side in _SIDES if side in steps):
        name, colour, sign = _SIDES[side]
        if usual:
            drawn.add_scatter(
                x=middles,
                y=sign * steps[f"usual {side}"],
                name="Earlier level",
                legendgroup="usual",
                showlegend=not place,
                mode="lines",
                line={"color": GREY, "width": 1, "dash": "dot"},
                fill="tozeroy",
                fillcolor=translucent(GREY, 0.18),
                hoverinfo="skip",
            )
        said = {"customdata": list(zip(periods, steps[side], strict=True)), "unselected": UNDIMMED}
        hover = f"%{{customdata[0]}}<br>{name} %{{customdata[1]:,}} {plotly_text(unit)}<extra></extra>"
        drawn.add_bar(
            x=middles, y=sign * steps[side], name=name, marker_color=colour, hovertemplate=hover, **said
        )
        marked = steps[f"flagged {side}"] != 0
        drawn.add_scatter(
            x=middles[marked],
            y=sign * steps.loc[marked, side],
            name="Flagged rows",
            legendgroup="flagged",
            showlegend=bool(marked.any())
            and not any(each.legendgroup == "flagged" and each.showlegend for each in drawn.data),
            mode="markers",
            marker={"color": RED, "symbol": "diamond", "size": 8},
            unselected=UNDIMMED,
            hoverinfo="skip",
        )
    if "balance" in steps:
        hover = "In less out since the data begins: %{y:,}<extra></extra>"
        line = {"color": VIOLET, "width": 1.5, "shape": "hv"}
        drawn.add_scatter(
            x=middles,
            y=steps["balance"],
            yaxis="y2",
            name="Balance, from 0",
            mode="lines",
            line=line,
            hovertemplate=hover,
        )
        # A balance can dwarf every step, so it has a scale of its own. Both have their zero in the middle.
        bars, most = (1.12 * (steps[part].abs().to_numpy().max() or 1) for part in (["in", "out"], "balance"))
        own = {"overlaying": "y", "side": "right", "showgrid": False, "fixedrange": True, "automargin": True}
        drawn.update_layout(
            yaxis_range=[-bars, bars],
            yaxis2=own | {"range": [-most, most], "tickmode": "auto", "tickfont_color": VIOLET},
        )
    if inquiry.period:
        shade = {"x0": inquiry.period[0], "x1": inquiry.period[1], "y0": 0, "y1": 1, "yref": "paper"}
        drawn.add_shape(type="rect", fillcolor=translucent(BLUE, 0.13), line_width=0, layer="below", **shade)
    return drawn.update_xaxes(fixedrange=False, range=[steps["start"].iloc[0], steps["end"].iloc[-1]])


def _brush(inquiry: Inquiry, key: str, steps: pd.DataFrame) -> None:
    """The period is made of the whole steps that the drag has touched."""
    if boxes := st.session_state[key].selection.box:
        first, last = pd.Series(boxes[0]["x"]).astype(steps["start"].dtype).sort_values()
        if len(touched := steps[(steps["end"] > first) & (steps["start"] <= last)]):
            inquiry.period = touched["start"].iloc[0], touched["end"].iloc[-1]


def _in_words(start: pd.Timestamp | float, end: pd.Timestamp | float) -> str:
    if not isinstance(start, pd.Timestamp) or not isinstance(end, pd.Timestamp):
        return f"{start:,.12g} to under {end:,.12g}"
    if start == start.normalize() and end == end.normalize():
        return Tally(0, {}, start, end - pd.Timedelta(days=1)).period()
    return f"{start.day} {start:%b %H:%M} to {end.day} {end:%b %Y %H:%M}"
