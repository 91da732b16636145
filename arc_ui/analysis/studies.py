"""Slow experiments that run on request. They outlive clicks, page changes and a refresh."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from arc_core.background import Run
from arc_core.cases import Snapshot
from arc_core.cases.dataset import Dataset
from arc_core.errors import WorkbenchError
from arc_core.progress import Cancelled, Progress
from arc_ui.memory import remembered
from arc_ui.text import literal, show_error
from arc_ui.waiting import PATIENCE

T = TypeVar("T")


@dataclass
class _Kept:
    run: Run[None] | None = None
    outcome: Any = None
    basis: object = None
    failure: str | None = None


class Study(Generic[T]):
    """`basis` is what the outcome depends on, other than the graph and the kind of node."""

    def __init__(self, snapshot: Snapshot, key: str, basis: object, work: Callable[[Progress], T]) -> None:
        self._key, self._basis, self._work = key, basis, work
        self._kept = _kept(snapshot.dataset).setdefault((key, snapshot.kind), _Kept())
        # Read in this order, so that a run that ends meanwhile is seen by the next look at its progress.
        self._running = bool(self._kept.run and self._kept.run.running)
        self.outcome: T | None = self._kept.outcome
        self.current = self.outcome is not None and self._kept.basis == basis

    def controls(self, label: str, *, primary: bool = False, disabled: bool = False) -> None:
        """Progress while it runs, and otherwise a button unless the outcome is current."""
        kept = self._kept
        if kept.run and self._running:
            watch(kept.run, self._key)
            return
        if kept.failure:
            show_error(kept.failure)
        if not self.current:
            with st.container(horizontal=True, vertical_alignment="center"):
                kind: Any = "primary" if primary else "secondary"
                if st.button(label, key=f"run {self._key}", type=kind, disabled=disabled):
                    self._start()
                    st.rerun()
                if self.outcome is not None:
                    st.caption(":orange[Marks or settings have changed since the run shown here.]")
        if kept.run and kept.run.error:
            run, kept.run = kept.run, None
            run.result()

    def _start(self) -> None:
        kept = self._kept

        def attempt(progress: Progress) -> None:
            try:
                kept.outcome, kept.basis = self._work(progress), self._basis
            except WorkbenchError as error:
                kept.failure = str(error)
            except Cancelled:
                pass

        if not (kept.run and kept.run.running):
            kept.failure = None
            kept.run = Run(attempt)
            kept.run.wait(PATIENCE)


@remembered
def _kept(dataset: Dataset) -> dict[tuple[str, str | None], _Kept]:
    return {}


@st.fragment(run_every=0.5)
def watch(run: Run[None], key: str) -> None:
    """Its progress, until the page is drawn again at its end."""
    if not run.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(max(run.step.done, 0.0), 1.0), literal(f"{run.step.stage}…"))
        st.button("Cancel", key=f"cancel {key}", on_click=run.cancel)
