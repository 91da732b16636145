"""The picture of the Investigate page, with its controls and the places where the trace stopped."""

from collections import defaultdict
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from arc_core.cases import Case
from arc_core.cases.findings import findings_of
from arc_core.explain.phrases import listed, number
from arc_core.investigate.investigation import MOST_HOPS, PATH_HOPS
from arc_core.investigate.ledger import UNITS
from arc_core.investigate.trail import BACK, BOTH, FORWARD
from arc_ui import workspaces
from arc_ui.actions import desk
from arc_ui.controls import bound, switch
from arc_ui.investigate.actions import check_version, collect
from arc_ui.investigate.finder import finder, titled
from arc_ui.investigate.focus import NODE, ROW
from arc_ui.investigate.inquiry import PATHS, Inquiries
from arc_ui.investigate.picture import picture
from arc_ui.investigate.sketch import Sketch
from arc_ui.session import shown_button
from arc_ui.text import counted, literal

NAMED = 3  # nodes beside each reason for stopping


def tracing(sketch: Sketch) -> None:
    inquiry, ledger = sketch.inquiry, sketch.ledger
    with st.container(horizontal=True, vertical_alignment="center", key="tracing"):
        traced = sketch.focus.what in (NODE, ROW)
        st.subheader(
            "Trace" if traced else "Flow" if ledger.flows else "What is shared", anchor=False, width="content"
        )
        if traced:
            _way(sketch)
            with st.popover("Limits"):
                _limits(sketch)
        if inquiry.added or inquiry.left_out or inquiry.hidden or inquiry.pinned:
            hidden = f" ({len(inquiry.hidden):,} hidden)" if inquiry.hidden else ""
            st.button(
                f"Reset{hidden}", f"reset {inquiry.id}", on_click=inquiry.reset_picture, type="tertiary"
            )
        st.space("stretch")
        _collecting(sketch)
    if inquiry.way == PATHS:
        choose = partial(setattr, inquiry, "other")
        finder(
            sketch.snapshot, f"other {inquiry.id}", "Paths to or from: a name or an id", choose, sketch.node
        )
    picture(sketch)
    _stops(sketch)


def _way(sketch: Sketch) -> None:
    inquiry, ways = sketch.inquiry, {BOTH: "Around it"}
    if sketch.ledger.flows and (sketch.graph.directed or sketch.ledger.timed):
        ways = {BACK: "Back", BOTH: "Both ways", FORWARD: "Forward"}
    if sketch.node is not None:
        ways[PATHS] = "Paths"
    if len(ways) > 1:
        looks = {"format_func": ways.get, "label_visibility": "collapsed"}
        switch("Way", list(ways), f"way {inquiry.id}", inquiry.way, partial(setattr, inquiry, "way"), **looks)


def _limits(sketch: Sketch) -> None:
    inquiry, ledger, limits = sketch.inquiry, sketch.ledger, sketch.inquiry.limits
    paths, in_force = inquiry.way == PATHS, sketch.ask.limits(**limits)

    def setting(name: str, value: object) -> dict:
        return bound(f"{name} {inquiry.id}", value, partial(limits.__setitem__, name))

    hops = limits.get("hops", PATH_HOPS if paths else in_force.hops)
    st.number_input("Hops, at most", 1, MOST_HOPS, **setting("hops", hops))
    if ledger.timed and ledger.flows:
        name, unit = ledger.unit_of(ledger.usual_gap)

        def wait(length: float) -> None:
            limits["gap"] = pd.Timedelta(microseconds=round(length * unit)) if ledger.has_dates else length

        label = (
            f"Longest wait between two rows, in {f'{name}s' if name else literal(sketch.graph.time_column)}"
        )
        longest = 36_500 * UNITS["day"] / unit if name else None
        shown = bound(f"gap {inquiry.id}", round(in_force.gap / unit, 6), wait)
        st.number_input(label, 0.0, longest, step=1.0, format="%g", **shown)
    if ledger.priced and ledger.flows:
        hint = "Any" if paths else "What matches the money"
        st.number_input(
            "Smallest amount",
            0.0,
            step=100.0,
            format="%g",
            placeholder=hint,
            **setting("least", limits.get("least")),
        )
    hubs = f"A hub has over {number(ledger.hub_size)} partners here."
    st.toggle("Cross hubs", help=hubs, **setting("cross_hubs", in_force.cross_hubs))
    if ledger.flows and (ledger.timed or ledger.priced) and not paths:
        usual = "rows that match the amount" if ledger.priced else "rare steps"
        st.toggle(
            "Follow every row", help=f"Otherwise only {usual}.", **setting("everything", in_force.everything)
        )


def _collecting(sketch: Sketch) -> None:
    snapshot, rows, members = sketch.snapshot, sketch.rows, sketch.members
    if sketch.contents:
        rows, members = (
            np.setdiff1d(rows, sketch.contents.rows),
            np.setdiff1d(members, sketch.contents.positions),
        )
    if not len(rows) and (not len(members) or sketch.inquiry.way == PATHS):
        return
    shown = sketch.inquiry.version, tuple(sketch.graph.ids[members]), tuple(rows.tolist())
    what = counted(len(rows), "row") if len(rows) and sketch.ledger.flows else counted(len(members), "member")
    into = partial(_collect, snapshot.case, Inquiries.at(desk()))
    if sketch.finding:
        shown_button(f"Add {what} to the finding", into, *shown, sketch.finding.id, type="primary")
        return
    if findings := findings_of(snapshot):
        with st.popover("Add to"):
            for finding in findings.values():
                shown_button(literal(finding.name), into, *shown, finding.id, type="tertiary")
    shown_button(f"Make a finding of {what}", into, *shown, "", sketch.origin, type="primary")


def _collect(case: Case, inquiries: Inquiries, version: int, *shown: object) -> None:
    check_version(workspace := workspaces.load(case), version)
    collect(workspace, inquiries, *shown)  # type: ignore[arg-type]


def _stops(sketch: Sketch) -> None:
    if (trail := sketch.trail) is None:
        return
    continued = {
        way: set(sketch.graph.party_ids(party, np.fromiter(sketch.inquiry.added, int)))
        for way, party in zip((FORWARD, BACK), sketch.graph.relations[0], strict=True)
    }
    places = defaultdict(list)
    for stop in trail.stops:
        if stop.node not in continued.get(stop.direction, ()):
            places[stop.text].append(stop.node)
    lines = [literal(" → ".join(route)) for route in trail.routes]
    for text, stopped in places.items():
        nodes = list(dict.fromkeys(node for node in stopped if node is not None))
        names = [titled(sketch.graph, node) for node in nodes[:NAMED]]
        where = listed(names + [f"{len(nodes) - NAMED:,} more"] * (len(nodes) > NAMED))
        lines.append(literal(f"Stopped at {where}. {text}" if nodes else text))
    if lines:
        st.container(key="stops").caption("  \n".join(lines))
