"""What was decided and found, for the analyst to check."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from arc_core.graph import Graph, Role, Schema
from arc_core.graph.matching import Matching
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Alternative, LeftOut, Preview, Reading
from arc_core.graph.schema import Notation
from arc_core.io.build import Built
from arc_core.io.infer.sentence import sentence

_REASONS = {
    Role.PERSONAL: "says who a person is",
    Role.LABEL: "looks like ground truth",
    Role.MODEL_OUTPUT: "looks like the output of an earlier model",
    Role.IDENTIFIER: "identifies rows rather than describing them",
    Role.CONSTANT: "has the same value in every row",
    Role.IGNORED: "was set aside",
}
_SPELLINGS: dict[str, dict[Notation, Any]] = {
    "decimal": {Notation.POINT: ".", Notation.COMMA: ","},
    "day_first": {Notation.DAY_FIRST: True, Notation.MONTH_FIRST: False},
    "year_first": {Notation.YEAR_FIRST: True},
}


def account(
    built: Built,
    schema: Schema,
    given: ReadOptions,
    rivals: list[Alternative],
    previews: tuple[Preview, ...],
    node_preview: Preview | None,
) -> Reading:
    graph = built.graph
    doubts = [doubt for layout in schema.layouts.values() for doubt in layout.doubts]
    doubts += [choice.reason for choice in schema.choices if choice.doubtful]
    tables = {"edges": graph.rows, "nodes": graph.nodes}
    return Reading(
        _decided(given, graph, schema),
        sentence(schema),
        schema.choices,
        tuple(rivals),
        previews,
        node_preview,
        skipped=dict(+built.skipped),
        left_out=tuple(
            LeftOut(where, name, _REASONS[role])
            for where, table in tables.items()
            for name, role in table.roles.items()
            if role in _REASONS
        ),
        warnings=tuple(dict.fromkeys(built.warnings + doubts)),
        **built.counts,
    )


def _agreed(values: Iterable[Any]) -> Any:
    distinct = set(values) - {None}
    return distinct.pop() if len(distinct) == 1 else None


def _decided(given: ReadOptions, graph: Graph, schema: Schema) -> ReadOptions:
    """The overrides that would give this reading."""
    source, target = schema.relations[0]
    decided: dict[str, Any] = {
        "source": source,
        "target": target,
        "parties": [party.column for party in schema.parties if party.column not in (source, target)],
        "two_kinds": schema.two_kinds,
        "exact_ids": schema.kinds[0].matching == Matching.EXACT,
        "date_column": schema.time,
        "edge_roles": {name: role for name, role in graph.rows.roles.items() if name in schema.columns},
        "node_roles": graph.nodes.roles,
    }
    same = ("directed", "skip_blank", "row_id", "amount", "currency", "direction", "date_from", "date_to")
    decided |= {name: getattr(schema, name) for name in same}
    if nodes := schema.nodes or schema.own_nodes:
        decided |= {
            "node_id": nodes.id,
            "node_name": nodes.name,
            "node_kind": None if nodes.mixed else nodes.kind or None,
        }
    layouts = {
        key: layout
        for key, layout in schema.layouts.items()
        if layout.use != "none" and not key.startswith("own/")
    }
    for use, prefix in (("edges", ""), ("nodes", "node_")):
        own = {key: layout for key, layout in layouts.items() if layout.use == use}
        decided |= {
            prefix + name: _agreed(getattr(layout, name) for layout in own.values())
            for name in ("header", "separator", "skip_rows")
        }
        decided[f"{prefix}sheet"] = _agreed(key.partition("/")[2] or None for key in own)
    decided["matrix"] = _agreed(layout.matrix for layout in layouts.values() if layout.use == "edges")
    decided["encoding"] = _agreed(layout.encoding for layout in layouts.values())
    notations = {notation for layout in layouts.values() for notation in layout.notations.values()}
    decided |= {name: _agreed(map(meanings.get, notations)) for name, meanings in _SPELLINGS.items()}
    return replace(given, **{name: value for name, value in decided.items() if value is not None})
