"""Take and the download buttons: the Python half of static/downloads.js."""

from typing import Any

import streamlit as st

from arc_core.cases import Snapshot
from arc_core.export import EXCEL_ROWS, Handover
from arc_ui.analysis.frame import browser_part
from arc_ui.downloads.files import EVERYONE, FLAGGED, ROWS, table_file
from arc_ui.downloads.takes import ALL, takes

SLOW_IN_EXCEL = 100_000  # rows


def chosen_take(snapshot: Snapshot) -> str:
    """The browser owns the choice. It is remembered here so that the list is right at once on coming back."""
    state, key = st.session_state, _key(snapshot)
    state[f"take {key}"] = (state.get(key) or {}).get("take") or state.get(f"take {key}", ALL)
    return state[f"take {key}"]


def downloads(snapshot: Snapshot, take: str, handover: Handover) -> None:
    kinds = snapshot.graph.kinds
    sizes = {
        FLAGGED: len(handover.positions),
        EVERYONE: snapshot.graph.num_nodes,
        ROWS: len(handover.edge_rows),
    }
    data = {
        "url": "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/download".lstrip("/"),
        "case": snapshot.case.id,
        "fingerprint": snapshot.fingerprint,
        "kinds": [] if kinds is None else list(kinds.categories),
        "take": take,
        "takes": [
            {"key": key, "label": each.label, "contents": each.contents}
            for key, each in takes(snapshot, take).items()
        ],
        "rows": f"{sizes[ROWS]:,}",
        "limits": {table_file(title, ".xlsx"): _excel_limit(rows) for title, rows in sizes.items()},
    }
    browser_part("downloads")(
        key=_key(snapshot), data=data, on_take_change=lambda: None, on_refused_change=lambda: None
    )


def _key(snapshot: Snapshot) -> str:
    return f"downloads-{snapshot.case.id}"


def _excel_limit(rows: int) -> dict[str, Any]:
    if rows > EXCEL_ROWS:
        return {"disabled": True, "title": f"A sheet holds {EXCEL_ROWS:,} rows. Take the CSV."}
    return {"disabled": False, "title": "This can take minutes." if rows > SLOW_IN_EXCEL else ""}
