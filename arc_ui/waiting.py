"""Slow work with a progress bar, which a click does not start over."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from arc_core.background import Run
from arc_core.progress import Progress
from arc_ui.text import literal

T = TypeVar("T")

PATIENCE = 0.3  # seconds before a bar appears, and between its updates


def wait_for(key: str, work: Callable[[Progress], T]) -> T:
    """Do `work(progress)` on a thread, where it must not use Streamlit.

    A click interrupts the page but not the work, which the next call with the same key picks up.
    """
    runs: dict[str, Run[T]] = st.session_state.setdefault("runs", {})
    for abandoned in [other for other, run in runs.items() if other != key and not run.running]:
        del runs[abandoned]
    if key not in runs:
        runs[key] = Run(work)
    run, bar = runs[key], st.empty()
    while not run.wait(PATIENCE):
        bar.progress(min(max(run.step.done, 0.0), 1.0), literal(f"{run.step.stage}…"))
    bar.empty()
    return runs.pop(key).result()
