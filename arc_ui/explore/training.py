"""LP-GAD's run in the background, its arguments, the peers and the device."""

import inspect
from functools import partial
from typing import Any

import streamlit as st

import arc_core
from arc_core.background import Run
from arc_core.cases import Case, Snapshot, Verdict
from arc_core.cases.basis import Basis
from arc_core.cases.settings import LP_GAD
from arc_core.errors import DeviceError, WorkbenchError
from arc_core.graph import Role
from arc_core.investigate.names import named
from arc_ui import workspaces
from arc_ui.controls import bound, switch
from arc_ui.figures.style import BLUE
from arc_ui.session import guarded, offer_the_cpu, select, shown_button, verdict_button
from arc_ui.shell import page
from arc_ui.text import literal, show_error

_DEVICES = {"auto": "Automatic", "cpu": "CPU", "cuda": "GPU"}
_ARGUMENTS: dict[str, tuple[str, float, float, float, str]] = {  # label, least, most, step, help
    "hops": ("Hops", 1, 10, 1, "How far marks spread along the links (K in the paper)."),
    "alpha": ("Alpha", 0.0, 1.0, 0.05, "The balance between structural and attribute pseudo-labels (Eq. 5)."),
    "temperature": (
        "Temperature",
        0.01,
        10.0,
        0.05,
        "How sharply nodes are assigned to a prototype (Eq. 6).",
    ),
    "epochs": ("Epochs", 10, 100_000, 10, "How long the networks train."),
}


def detector_settings(snapshot: Snapshot) -> None:
    from arc_core.devices import device_name

    case, settings = snapshot.case, snapshot.settings
    st.caption(
        "**ARC+** compares each node with the normal examples in several views, and also learns from "
        "anomalous marks. **ARC** is our small version of the paper's model, with one view. **LP-GAD** "
        "trains on this graph when you run it."
    )
    _peers_picker(snapshot)
    switch(
        "Device",
        list(_DEVICES),
        "device",
        settings.device,
        lambda name: case.update(device=name),
        format_func=_DEVICES.__getitem__,
    )
    st.caption(f"In use: {literal(device_name(snapshot.result.profile.device))}")
    if settings.detector != LP_GAD:
        return
    defaults = inspect.signature(arc_core.LPGAD).parameters

    def save(name: str, value: float) -> None:
        case.update(lp_gad=case.settings.lp_gad | {name: value})

    with st.grid(2):
        for name, (label, least, most, step, meaning) in _ARGUMENTS.items():
            value = type(step)(settings.lp_gad.get(name, defaults[name].default))
            st.number_input(
                label, least, most, step=step, help=meaning, **bound(name, value, partial(save, name))
            )
    reset: dict[str, Any] = {"on_click": guarded(case.update), "kwargs": {"lp_gad": {}}}
    st.button("Back to the defaults", type="tertiary", disabled=not settings.lp_gad, **reset)


def _peers_picker(snapshot: Snapshot) -> None:
    case, graph, chosen = snapshot.case, snapshot.graph, snapshot.basis.peers or ""
    columns = graph.nodes.columns(Role.CATEGORY, Role.PERSONAL, Role.NUMBER, Role.TEXT)
    if not (columns := [name for name in columns if name != graph.name_column]):
        return

    def save(column: str) -> None:
        from arc_core.features import GraphFeatures

        GraphFeatures(workspaces.load(case).graph).peers(column or None)  # it says why a column will not do
        case.update(peers=column or None)

    options = list(dict.fromkeys(["", *columns, chosen]))
    saved: dict[str, Any] = bound("peers", chosen, save, "index") | {"index": options.index(chosen)}
    st.selectbox(
        "Compare each node with peers of the same",
        options,
        format_func=lambda name: f"size and {name}" if name else "size only",
        help="Name a column, such as the type of an account, so that a business is set against businesses.",
        **saved,
    )


def status(snapshot: Snapshot, badge: str, remark: str = "") -> None:
    """The ranking's source comes first, so that a narrow window cuts off only the `remark`."""
    st.markdown(f"{badge} Ranked by {snapshot.basis}. {remark}", wrap=False, width="stretch")


def training_bar(snapshot: Snapshot) -> None:
    scorer, basis = workspaces.load(snapshot.case).scorer, snapshot.basis
    run, train = scorer.training, partial(_train, snapshot.case)
    if run and (run.running or (run.succeeded and snapshot.result is not scorer.trained)):
        status(snapshot, ":blue-badge[For now]")
        with st.container(width="content"):
            _progress(run)
        return
    if run and run.error and not run.cancelled:
        status(snapshot, ":red-badge[Stopped]")
        if isinstance(run.error, DeviceError):
            offer_the_cpu(run.error, then=train)
            return
        known = isinstance(run.error, WorkbenchError)
        show_error(str(run.error) if known else f"LP-GAD stopped on an unexpected fault: {run.error!r}")
    else:
        status(snapshot, *_standing(basis, cancelled=bool(run and run.cancelled)))
    if snapshot.candidates:  # before what comes and goes, which would move it and so close it
        with st.popover("Confirm candidates", size="small"), st.container(width=340, gap="xsmall"):
            _candidates(snapshot)
    if basis.stands_in_for or basis.outdated:
        label = "Run LP-GAD" if basis.stands_in_for else "Run again"
        st.button(label, type="primary", size="small", on_click=guarded(train))
    if not basis.stands_in_for:
        st.page_link(page("attention"), label="How it learnt", icon=":material/insights:")


def _train(case: Case) -> None:
    workspaces.load(case).scorer.train()


def _standing(basis: Basis, *, cancelled: bool) -> tuple[str, str]:
    if basis.stands_in_for:
        return f":blue-badge[{'Cancelled' if cancelled else 'Not run yet'}]", "LP-GAD has no scores yet."
    if basis.outdated:
        return ":orange-badge[Outdated]", "Your marks or settings have changed since."
    if basis.provisional:
        return ":blue-badge[Provisional]", "The candidates (hollow diamonds) are ARC+'s, not your marks."
    return ":green-badge[Up to date]", ""


@st.fragment(run_every=0.5)
def _progress(run: Run[None]) -> None:
    if not run.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", width=540):
        st.markdown(f"LP-GAD: {literal(run.step.stage)}{_time_left(run.seconds_left)}", wrap=False, width=190)
        st.progress(min(run.step.done, 1.0))
        if losses := list(run.losses):
            st.text(f"Loss {losses[-1]:.3f}", width=76)
            st.image(_loss_curve(losses), width=90)
        st.button("Cancel", size="small", on_click=run.cancel)


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f" · {seconds / 60:,.0f} min left" if seconds > 90 else f" · {max(seconds, 1):.0f} s left"


def _loss_curve(losses: list[float]) -> str:
    shown = losses[:: len(losses) // 200 + 1]
    low, span = min(shown), (max(shown) - min(shown)) or 1
    points = " ".join(
        f"{200 * at / len(shown):.1f},{27 - 26 * (loss - low) / span:.1f}" for at, loss in enumerate(shown)
    )
    line = f'<polyline points="{points}" fill="none" stroke="{BLUE}" stroke-width="1.5"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 28">{line}</svg>'


def _candidates(snapshot: Snapshot) -> None:
    st.caption("Look at each, and confirm those that are anomalous. Then run LP-GAD again.")
    graph, nodes = snapshot.graph, snapshot.candidates
    for node, label in zip(nodes, named(graph, graph.positions(nodes)), strict=True):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            shown_button(literal(label), select, node, type="tertiary", size="small", width="stretch")
            for verdict in (Verdict.ANOMALOUS, Verdict.NORMAL):
                verdict_button(verdict.title(), snapshot.case, [node], verdict, size="small")
