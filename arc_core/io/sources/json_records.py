"""JSON and JSON Lines: a row for each record, a column such as `payer.id` for each nested field."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.schema import Layout
from arc_core.graph.sql import query
from arc_core.io.sources.files import File, check_size, reading_as
from arc_core.io.sources.table import RawTable, unique_names

_MAX_FIELDS = 10_000


def read_json(file: File) -> RawTable:
    """Of a document with several lists of records, the longest; one named `nodes` is the node table."""
    with reading_as(file.name, "JSON", "Correct it, or export the table as CSV."):
        text = pa.array([file.read().removeprefix(b"\xef\xbb\xbf")], pa.large_binary()).cast(
            pa.large_string()
        )
        if pc.match_substring_regex(text, r"^\s*[{\[].*[}\]] *[\r\n]\s*[{\[]")[0].as_py():
            lines = pc.utf8_trim_whitespace(pc.split_pattern_regex(text, r"[\r\n]+").flatten())
            return _flattened(file.name, lines.filter(pc.not_equal(lines, "")))
        shape = _shape(text)
        paths = [
            path
            for path, leaf in _leaves(shape)
            if isinstance(leaf, list) and (isinstance(leaf[0], dict | list) or leaf[0] == "NULL")
        ]
        asked = "select unnest(json_extract(json_extract(j, $1), '$[*]'))::varchar from records"
        lists = {path: query(asked, [_pointer(path)], records=pa.table({"j": text}))[0] for path in paths}
        nodes = next((path for path in lists if path and re.fullmatch("nodes|vertices", path[-1])), None)
        rows = max((lists[path] for path in lists if path != nodes), key=len, default=None if lists else text)
        if rows is None or not len(rows):
            raise InputError(f"{file.name} has no rows. Give a JSON list with one object for each row.")
        table = _flattened(file.name, rows)
        if nodes is None or "id" not in (own := _flattened(file.name, lists[nodes])).names:
            return table
    directed = None
    if isinstance(shape, dict) and shape.get("directed") == "BOOLEAN":
        directed = query("select (j ->> 'directed')::boolean from records", records=pa.table({"j": text}))[0][
            0
        ].as_py()
    cells = own.cells.select(["id", *(name for name in own.names if name != "id")])
    return replace(table, nodes=replace(own, cells=cells), directed=directed)


def _shape(records: pa.Array) -> Any:
    return json.loads(
        query("select json_group_structure(j::json) from records", records=pa.table({"j": records}))[0][
            0
        ].as_py()
    )


def _leaves(shape: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(shape, dict):
        yield path, shape
        return
    for name, inner in shape.items():
        yield from _leaves(inner, (*path, name))


def _pointer(path: tuple[str, ...]) -> str:
    return "".join("/" + name.replace("~", "~0").replace("/", "~1") for name in path) or "$"


def _flattened(name: str, records: pa.Array) -> RawTable:
    """Every value as text, so that long ids keep their digits and times their offsets."""
    shape, table = _shape(records), pa.table({"j": records})
    if bare := isinstance(shape, list):  # [[1, 2], [2, 3]]
        width = query("select max(json_array_length(j)) from records", records=table)[0][0].as_py()
        shape = dict.fromkeys(map(str, range(min(width, _MAX_FIELDS + 1))))
    paths = [path for path, _ in _leaves(shape)]
    check_size(name, len(paths), _MAX_FIELDS, "fields")
    values = query(
        "select json_extract_string(j, $1) from records", [[*map(_pointer, paths)]], records=table
    )[0]
    names = unique_names(["" if bare else ".".join(path) for path in paths])
    cells = pa.table([pc.list_element(values, i) for i in range(len(paths))], names)
    return RawTable.of(name, cells, layout=Layout(header=False if bare else None))
