"""Every guess that the readers made, in a form where it can be corrected."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd
import streamlit as st

from arc_core.cases.naming import EDGE_NAMES, NODE_NAMES
from arc_core.graph import Graph, Role, Table
from arc_core.io import SEPARATORS, Preview, ReadOptions
from arc_ui.text import literal

_HELP = {option.name: option.metadata["help"] for option in fields(ReadOptions)}
_NAMES = {True: "Yes", False: "No", ".": "point"} | {mark: name for name, mark in SEPARATORS.items()}
_ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030"]
# Changing one of these renames a table's columns, so choices made among the old names lapse.
_SHAPE = ["header", "separator", "skip_rows", "sheet", "matrix"]
_NAMED = {
    "": ["source", "target", "edge_roles", "date_column"],
    "node_": ["node_id", "node_roles"],
}


@dataclass(frozen=True)
class Correction:
    changes: dict[str, Any]  # None withdraws an option
    afresh: bool = False

    def after(self, earlier: dict[str, Any]) -> dict[str, Any]:
        options = {} if self.afresh else earlier | self.changes
        return {name: value for name, value in options.items() if value is not None}


def preview(table: Preview) -> None:
    st.caption(f"The first rows of {literal(table.name)}")
    st.dataframe(table.rows, hide_index=True, row_height=28, height=38 + 28 * min(len(table.rows), 6))


def corrections(
    identity: str,
    given: dict[str, Any],
    decided: ReadOptions,
    edges: Preview | None,
    nodes: Preview | None,
    graph: Graph | None = None,
) -> Correction | None:
    """What the analyst has changed, once the form is submitted."""
    form = _Form(hashlib.sha256(f"{identity}{given}".encode()).hexdigest()[:12], decided)
    with st.form(form.key, border=False):
        _edge_choices(form, edges)
        if nodes is not None:
            _node_choices(form, nodes, graph)
        if graph is not None:
            _column_choices(form, graph, given)
        with st.container(horizontal=True):
            submitted = st.form_submit_button("Read again", type="primary")
            reset = st.form_submit_button("Guess everything again", type="tertiary")
    if not submitted:
        return Correction({}, afresh=True) if reset else None
    lapsed = [
        name
        for prefix, names in _NAMED.items()
        if any(prefix + shape in form.changes for shape in _SHAPE)
        for name in names
    ]
    return Correction({name: None for name in lapsed if name in given} | form.changes)


class _Form:
    """Widgets for reading options, which note where the analyst departs from what was decided."""

    def __init__(self, key: str, decided: ReadOptions) -> None:
        self.key, self.decided = key, decided
        self.changes: dict[str, Any] = {}

    def choose(self, name: str, label: str, choices: Sequence[Any], *, own: bool = False) -> None:
        current = getattr(self.decided, name)
        choices = [*choices, *([] if current is None or current in choices else [current])]
        chosen = st.selectbox(
            label,
            choices,
            None if current is None else choices.index(current),
            format_func=lambda choice: _NAMES.get(choice, str(choice)),
            placeholder="Automatic",
            accept_new_options=own,
            **self._common(name),
        )
        self._note(name, chosen)

    def count(self, name: str, label: str) -> None:
        current = getattr(self.decided, name)
        self._note(
            name, st.number_input(label, 0, value=current, placeholder="Automatic", **self._common(name))
        )

    def write(self, name: str, label: str) -> None:
        text = st.text_input(
            label, getattr(self.decided, name), placeholder="YYYY-MM-DD", **self._common(name)
        )
        self._note(name, text or None)

    def _common(self, name: str) -> dict[str, Any]:
        return {"key": f"{self.key} {name}", "help": _HELP[name]}

    def _note(self, name: str, value: Any) -> None:
        if value != getattr(self.decided, name):
            self.changes[name] = value


def _edge_choices(form: _Form, table: Preview | None) -> None:
    columns = [] if table is None else list(table.rows)
    with st.grid(4, min_column_width=150):
        if columns:
            form.choose("source", "Links go from", columns)
            form.choose("target", "To", columns)
        form.choose("directed", "Links have a direction", [True, False])
        form.choose("two_kinds", "Two kinds of node", [True, False])
        _shape_choices(form, table, "")
        form.choose("matrix", "Adjacency matrix", [True, False])
        form.choose("encoding", "Encoding", _ENCODINGS, own=True)
        form.choose("decimal", "Decimal mark", [".", ","])
        form.choose("year_first", "Year first (24-01-15)", [True, False])
        form.choose("day_first", "Day before month", [True, False])
        form.choose("date_column", "Time column", columns)
        form.write("date_from", "Only rows from")
        form.write("date_to", "Up to and including")


def _node_choices(form: _Form, table: Preview, graph: Graph | None) -> None:
    st.markdown("**Node table**")
    with st.grid(4, min_column_width=150):
        form.choose("node_id", "Id column", list(table.rows))
        _shape_choices(form, table, "node_")
        kinds = [] if graph is None or graph.kinds is None else list(graph.kinds.categories)
        if kinds or graph is None:
            form.choose("node_kind", "Describes", kinds, own=True)


def _shape_choices(form: _Form, table: Preview | None, prefix: str) -> None:
    form.choose(f"{prefix}header", "First row holds names", [True, False])
    if table is not None and table.sheets:
        form.choose(f"{prefix}sheet", "Sheet", table.sheets)
    else:
        form.choose(f"{prefix}separator", "Separator", list(SEPARATORS.values()), own=True)
    form.count(f"{prefix}skip_rows", "Rows above the table")


def _column_choices(form: _Form, graph: Graph, given: dict[str, Any]) -> None:
    tables = [
        ("Edge column", graph.rows, "edge_roles", EDGE_NAMES),
        ("Node column", graph.nodes, "node_roles", NODE_NAMES),
    ]
    with st.grid(2):
        for title, table, roles, names in tables:
            if not table.roles:
                continue
            edited = _edit_columns(f"{form.key} {roles}", title, table, given.get(names, {}))
            if changed := {column: role for column, role, _ in edited if role != table.roles[column]}:
                form.changes[roles] = given.get(roles, {}) | changed
            named = given.get(names, {}) | {column: name.strip() for column, _, name in edited}
            if (named := {column: name for column, name in named.items() if name}) != given.get(names, {}):
                form.changes[names] = named


def _edit_columns(key: str, title: str, table: Table, names: dict[str, str]) -> list[list[str]]:
    """Each column, its role, and the analyst's name for it."""
    rows = [(column, str(role), names.get(column, "")) for column, role in table.roles.items()]
    use = "Only numbers, categories, dates and text become features. Double-click to change."
    config = {
        "Used as": st.column_config.SelectboxColumn(options=list(map(str, Role)), required=True, help=use),
        "Call it": st.column_config.TextColumn(help="Its name in reasons and exports. Double-click to type."),
    }
    frame = pd.DataFrame(rows, columns=[title, *config])
    edited = st.data_editor(
        frame, key=key, hide_index=True, disabled=[title], row_height=28, column_config=config
    )
    return edited.fillna("").to_numpy().tolist()
