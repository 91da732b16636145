"""Puts the questions in order. Each is settled by an override, else by the stored Schema, else by a guess."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Alternative
from arc_core.graph.schema import Schema
from arc_core.io.cells.text import listed
from arc_core.io.infer.alignment import aligned
from arc_core.io.infer.directed import with_directed
from arc_core.io.infer.files import Tables
from arc_core.io.infer.layouts import Part, find_layouts
from arc_core.io.infer.no_graph import check_not_swapped
from arc_core.io.infer.node_table import with_node_table
from arc_core.io.infer.parties import UNCLEAR, casts
from arc_core.io.infer.rows import with_rows
from arc_core.io.infer.sample import Sample
from arc_core.io.infer.sentence import alternative
from arc_core.io.infer.unclear import UnclearParties


def readings(tables: Tables, given: ReadOptions) -> Iterator[Alternative]:
    """The ways to read the parties, best first."""
    sample = Sample(aligned(tables.edges, None, given))
    for cast in casts(sample, given, tables.edges[0].stated):
        yield alternative(with_rows(cast, sample, given, None))


def propose(tables: Tables, given: ReadOptions, prior: Schema | None) -> tuple[Schema, list[Alternative]]:
    """The Schema, and the best readings of the parties if those were guessed."""
    for table in tables.edges:
        before = prior.layouts.get(table.key) if prior and not table.layout.names else None
        if before and {*table.names}.isdisjoint(before.names):
            prior = None  # an override has given the file other columns, of which the Schema says nothing
    sample, known = Sample(aligned(tables.edges, prior, given)), prior or tables.edges[0].stated
    if tables.nodes and known is None and given.source is None:
        check_not_swapped(sample, Sample([tables.nodes]))
    ways = casts(sample, given, known)
    schema, rivals = with_rows(next(ways), sample, given, prior), []
    if known is None and schema.choices[0].confidence < 1:
        rivals = [alternative(cast, schema) for cast in chain([schema], islice(ways, 2))]
        if schema.choices[0].confidence <= UNCLEAR:
            raise UnclearParties(rivals, tables.previews[0])
    for table in sample.tables:
        if lacking := [end for end in schema.relations[0] if end not in table.names]:
            raise InputError(f"{table.name} has no column {lacking[0]!r}. Give all files the same columns.")
    schema, sample = with_directed(schema, sample, given, prior)

    kinds = {kind.name: kind for kind in schema.kinds}
    parts: list[Part] = [(sample, schema.columns, {each.column: kinds[each.kind] for each in schema.parties})]
    own = [table.nodes for table in tables.edges if table.nodes]
    for field, raws in (("own_nodes", own), ("nodes", [tables.nodes] if tables.nodes else [])):
        if raws:
            nodes = Sample(aligned([raw.laid_out(use="nodes") for raw in raws], prior, given))
            schema = with_node_table(schema, field, nodes, sample, given, getattr(prior, field, None))
            found = getattr(schema, field)
            parts.append((nodes, found.columns, {found.id: kinds[found.kind]}))
    names = [name for part in parts[not schema.describes_source :] for name in part[0].names]
    if unknown := [name for name in given.node_roles or () if name not in (*names, "name")]:
        raise InputError(f"The node table has no column {unknown[0]!r}. Choose from: {listed(names, 30)}.")
    unread = {table.key: replace(table.layout, use="none", doubts=()) for table in tables.unread}
    return replace(schema, layouts=find_layouts(parts, schema, given, prior) | unread), rivals
