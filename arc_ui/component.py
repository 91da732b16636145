"""Panels that are drawn in the browser, and act through the tab's outbox."""

from typing import Any

from arc_core.cases import Snapshot
from arc_ui.actions import desk
from arc_ui.outbox import component, inbox


def mount(name: str, key: str, snapshot: Snapshot, data: dict[str, Any]) -> None:
    """Draw static/<name>.js with `data`, and with what its actions must carry: see `Panel` in outbox.js."""
    basis = {"case": snapshot.case.id, "version": snapshot.dataset.data.version, "desk": desk().id}
    data = data | {"key": key, "basis": basis, "receipt": inbox().receipt}
    component(name)(key=f"{key}-{snapshot.case.id}", data=data)
