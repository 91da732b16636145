"""Take and the download buttons: the Python half of static/downloads.js."""

from typing import Any

import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.finding import Finding
from arc_core.export import EXCEL_ROWS, Handover
from arc_core.export.rows import rows_taken
from arc_core.export.summary import case_draft
from arc_ui.browser_part import browser_part
from arc_ui.cut import as_shown
from arc_ui.downloads.files import EVERY_ROW, EVERYONE, FLAGGED, FLAGGED_ROWS, ROWS, table_file
from arc_ui.downloads.takes import ALL, FINDING, Take, finding_take, takes

SLOW_IN_EXCEL = 100_000  # rows


def chosen_take(snapshot: Snapshot) -> str:
    """The browser owns the choice. It is remembered here so that the list is right at once on coming back."""
    state, key = st.session_state, _key(snapshot)
    state[f"take {key}"] = (state.get(key) or {}).get("take") or state.get(f"take {key}", ALL)
    return state[f"take {key}"]


def downloads(snapshot: Snapshot, take: str, handover: Handover) -> None:
    sizes = {
        FLAGGED: len(handover.positions),
        FLAGGED_ROWS: len(rows_taken(handover)),
        ROWS: len(handover.edge_rows),
        EVERYONE: snapshot.graph.num_nodes,
        EVERY_ROW: snapshot.graph.num_rows,
    }
    data = _on_screen(snapshot, take, takes(snapshot, take)) | {
        "draft": None if handover.scope else case_draft(handover),
        "rows": f"{sizes[ROWS]:,}",
        "limits": {table_file(title, ".xlsx"): _excel_limit(rows) for title, rows in sizes.items()},
    }
    browser_part("downloads")(
        key=_key(snapshot), data=data, on_take_change=lambda: None, on_refused_change=lambda: None
    )


def finding_downloads(snapshot: Snapshot, finding: Finding) -> None:
    """The report on a finding, and its evidence in Excel.

    A click carries what has been typed into the containers with the keys `narrative` and `finding_name`.
    """
    take = FINDING + finding.id
    browser_part("downloads", "finding_downloads")(
        key=f"finding-{_key(snapshot)}",
        data=_on_screen(snapshot, take, {take: finding_take(finding)}),
        on_refused_change=lambda: None,
    )


def _on_screen(snapshot: Snapshot, take: str, offered: dict[str, Take]) -> dict[str, Any]:
    kinds, settings = snapshot.graph.kinds, snapshot.settings
    return {
        "url": "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/download".lstrip("/"),
        "case": snapshot.case.id,
        "fingerprint": snapshot.fingerprint,
        "kinds": [] if kinds is None else list(kinds.categories),
        "kind": snapshot.kind,
        "cuts": {"cut": as_shown(settings.cut), "row_cut": as_shown(settings.row_cut, rows=True)},
        "take": take,
        "takes": [{"key": key, **each._asdict()} for key, each in offered.items()],
    }


def _key(snapshot: Snapshot) -> str:
    return f"downloads-{snapshot.case.id}"


def _excel_limit(rows: int) -> dict[str, Any]:
    if rows > EXCEL_ROWS:
        return {"disabled": True, "title": f"A sheet holds {EXCEL_ROWS:,} rows. Take the CSV."}
    return {"disabled": False, "title": "This can take minutes." if rows > SLOW_IN_EXCEL else ""}
