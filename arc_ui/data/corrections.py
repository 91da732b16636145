"""Every guess that the readers made, in a form where it can be corrected."""

import hashlib
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from arc_core.cases.naming import EDGE_NAMES, NODE_NAMES
from arc_core.graph import Graph, Role, Table
from arc_core.io import SEPARATORS, Preview, ReadOptions
from arc_ui.data.form import Form
from arc_ui.text import literal

_YES_NO = [True, False]
_ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030"]
# Changing one of these renames a table's columns, so choices made among the old names lapse.
_SHAPE = ["header", "separator", "skip_rows", "sheet", "matrix"]
_NAMED = {
    "": [
        "source",
        "target",
        "parties",
        "edge_roles",
        "date_column",
        "amount",
        "currency",
        "direction",
        "row_id",
    ],
    "node_": ["node_id", "node_name", "node_roles"],
}


@dataclass(frozen=True)
class Correction:
    changes: dict[str, Any]  # None withdraws an option
    afresh: bool = False

    def after(self, earlier: dict[str, Any]) -> dict[str, Any]:
        options = {} if self.afresh else earlier | self.changes
        return {name: value for name, value in options.items() if value is not None}


def preview(table: Preview, *, titled: bool = True) -> None:
    if titled:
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
    form = Form(hashlib.sha256(f"{identity}{given}".encode()).hexdigest()[:12], decided, settled=bool(graph))
    with st.form(form.key, border=False):
        _row_choices(form, [] if edges is None else list(edges.rows))
        if nodes is not None:
            _node_choices(form, list(nodes.rows), graph)
        if graph is not None:
            _column_choices(form, graph, given)
            _personal_choices(form, graph, given)
        with st.expander("How the files are written", expanded=graph is None, type="compact"):
            _layout_choices(form, edges, nodes)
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


def _row_choices(form: Form, columns: list[str]) -> None:
    with st.grid(4, min_column_width=150):
        if columns:
            form.choose("source", "Links go from", columns)
            form.choose("target", "To", columns)
            form.several("parties", "Further parties", columns)
        form.choose("two_kinds", "Two kinds of node", _YES_NO)
        form.choose("directed", "Links have a direction", _YES_NO)
        for name, label in [
            ("amount", "Amount"),
            ("currency", "Currency"),
            ("direction", "In or out"),
            ("row_id", "Row id"),
            ("date_column", "Time column"),
        ]:
            if columns:
                form.choose(name, label, ["", *columns])
        form.write("date_from", "Only rows from")
        form.write("date_to", "Up to and including")


def _node_choices(form: Form, columns: list[str], graph: Graph | None) -> None:
    st.markdown("**Node table**")
    with st.grid(4, min_column_width=150):
        form.choose("node_id", "Id column", columns)
        form.choose("node_name", "Display name", ["", *columns])
        kinds = [] if graph is None or graph.kinds is None else list(graph.kinds.categories)
        if kinds or graph is None:
            form.choose("node_kind", "Describes", kinds, own=True)


def _layout_choices(form: Form, edges: Preview | None, nodes: Preview | None) -> None:
    with st.grid(4, min_column_width=150):
        _shape_choices(form, edges, "")
        form.choose("matrix", "Adjacency matrix", _YES_NO)
        form.choose("encoding", "Encoding", _ENCODINGS, own=True)
        form.choose("decimal", "Decimal mark", [".", ","])
        form.choose("year_first", "Year first (24-01-15)", _YES_NO)
        form.choose("day_first", "Day before month", _YES_NO)
        form.choose("exact_ids", "Ids exactly as written", _YES_NO)
        form.choose("skip_blank", "Skip blank ends", _YES_NO)
    if nodes is not None:
        st.markdown("**Node table**")
        with st.grid(4, min_column_width=150):
            _shape_choices(form, nodes, "node_")


def _shape_choices(form: Form, table: Preview | None, prefix: str) -> None:
    form.choose(f"{prefix}header", "First row holds names", _YES_NO)
    if table is not None and table.sheets:
        form.choose(f"{prefix}sheet", "Sheet", table.sheets)
    else:
        form.choose(f"{prefix}separator", "Separator", list(SEPARATORS.values()), own=True)
    form.count(f"{prefix}skip_rows", "Rows above the table")


def _column_choices(form: Form, graph: Graph, given: dict[str, Any]) -> None:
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


def _personal_choices(form: Form, graph: Graph, given: dict[str, Any]) -> None:
    tables = {"edge_roles": graph.rows, "node_roles": graph.nodes}
    personal = {column: roles for roles, table in tables.items() for column in table.columns(Role.PERSONAL)}
    if not personal:
        return
    text = "They say who a person is, not what they did. To turn one off again, use it as personal above."
    label, key = "Personal columns that may move scores", f"{form.key} personal"
    for column in st.multiselect(label, personal, key=key, placeholder="None", help=text):
        roles = personal[column]
        earlier = form.changes.get(roles, given.get(roles, {}))
        form.changes[roles] = earlier | {column: _as_feature(tables[roles].frame[column])}


def _as_feature(values: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values):
        return str(Role.NUMBER)
    if pd.api.types.is_datetime64_any_dtype(values):
        return str(Role.DATE)
    return str(Role.CATEGORY if isinstance(values.dtype, pd.CategoricalDtype) else Role.TEXT)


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
