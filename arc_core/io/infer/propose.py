"""Puts the questions in order. Each is settled by an override, else by the stored Schema, else by a guess."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Alternative
from arc_core.graph.schema import Choice, Column, Layout, NodeTable, Schema
from arc_core.graph.table import Role
from arc_core.io.cells.text import listed
from arc_core.io.infer import money, node_table
from arc_core.io.infer.files import Tables, aligned
from arc_core.io.infer.layouts import Part, find_layouts
from arc_core.io.infer.mirrored import is_mirrored, stated_direction
from arc_core.io.infer.no_graph import check_not_swapped
from arc_core.io.infer.parties import UNCLEAR, casts
from arc_core.io.infer.roles import find_columns
from arc_core.io.infer.row_id import find_row_id
from arc_core.io.infer.sample import Sample
from arc_core.io.infer.sentence import alternative
from arc_core.io.infer.time import find_time, time_parts
from arc_core.io.infer.unclear import UnclearParties
from arc_core.io.words.vocabulary import BANKS


def readings(tables: Tables, given: ReadOptions) -> Iterator[Alternative]:
    """The ways to read the parties, best first."""
    sample = Sample(aligned(tables.edges, []))
    return (
        alternative(_of_rows(sample, cast, given, None))
        for cast in casts(sample, given, tables.edges[0].stated)
    )


def propose(
    tables: Tables, given: ReadOptions, prior: Schema | None
) -> tuple[Schema, tuple[Alternative, ...]]:
    """The Schema, and the best readings of the parties if those were guessed."""
    if prior and any(
        _reshaped(table.names, table.layout, prior.layouts.get(table.key)) for table in tables.edges
    ):
        prior = None
    sample = Sample(aligned(tables.edges, _layouts(prior, "edges")))
    known = prior or tables.edges[0].stated
    if tables.nodes is not None and known is None and given.source is None and tables.edges[0].nodes is None:
        check_not_swapped(sample, Sample([tables.nodes]))
    ways = casts(sample, given, known)
    schema = _of_rows(sample, next(ways), given, prior)
    rivals: tuple[Alternative, ...] = ()
    if known is None and schema.choices[0].confidence < 1:
        rivals = tuple(alternative(cast, schema) for cast in chain([schema], islice(ways, 2)))
        if schema.choices[0].confidence <= UNCLEAR:
            raise UnclearParties(rivals, tables.previews[0])
    for table in sample.tables:
        if lacking := [end for end in schema.relations[0] if end not in table.names]:
            raise InputError(
                f"{table.name} has no column {lacking[0]!r}, as the other files have. Give them the same "
                "columns."
            )
    sample, schema = _with_direction(sample, schema, given, prior)
    kinds = {kind.name: kind for kind in schema.kinds}
    parts: list[Part] = [
        (sample, schema.columns, {party.column: kinds[party.kind] for party in schema.parties})
    ]
    own = [table.nodes for table in tables.edges if table.nodes is not None and len(table.nodes)]
    described = {"own_nodes": own, "nodes": [] if tables.nodes is None else [tables.nodes]}
    for field, raws in described.items():
        if raws:
            nodes = Sample(aligned([raw.laid_out(use="nodes") for raw in raws], _layouts(prior, field)))
            found, choices = _of_nodes(
                nodes, sample, schema, given, getattr(prior, field, None), field == "own_nodes"
            )
            schema = _deciding(replace(schema, **{field: found}), *choices)  # type: ignore[arg-type]
            parts.append((nodes, found.columns, {found.id: kinds[found.kind]}))
    names = [name for part in parts[not schema.describes_source :] for name in part[0].names]
    if unknown := [name for name in given.node_roles or () if name not in (*names, "name")]:
        raise InputError(f"The node table has no column {unknown[0]!r}. Choose from: {listed(names, 30)}.")
    unread = {table.key: replace(table.layout, use="none", doubts=()) for table in tables.unread}
    return replace(schema, layouts=find_layouts(parts, schema, given, prior) | unread), rivals


def _reshaped(names: list[str], now: Layout, before: Layout | None) -> bool:
    """Whether an override has given a known file other columns, of which the Schema says nothing."""
    return before is not None and not now.names and {*names}.isdisjoint(before.names)


def _layouts(prior: Schema | None, field: str) -> list[Layout]:
    use, own = "edges" if field == "edges" else "nodes", field == "own_nodes"
    return (
        [
            layout
            for key, layout in prior.layouts.items()
            if layout.use == use and key.startswith("own/") == own
        ]
        if prior
        else []
    )


def _deciding(schema: Schema, *choices: Choice) -> Schema:
    return replace(
        schema, choices=tuple({choice.question: choice for choice in (*schema.choices, *choices)}.values())
    )


def _known(columns: dict[str, Column], sample: Sample) -> dict[str, Column]:
    """A column that was empty is guessed when it has values."""
    return {
        name: column
        for name, column in columns.items()
        if column.held_as or name not in sample.names or not len(sample.columns[name].cells)
    }


def _of_rows(sample: Sample, cast: Schema, given: ReadOptions, prior: Schema | None) -> Schema:
    """The parties of `cast`, and what the other columns are."""
    asked = {
        "time": given.date_column,
        "amount": given.amount,
        "currency": given.currency,
        "direction": given.direction,
        "row_id": given.row_id,
    }
    asked = {field: name and sample.column(name) for field, name in asked.items()}
    implied = {
        asked["currency"]: Role.CATEGORY,
        asked["amount"]: Role.NUMBER,
        asked["row_id"]: Role.IDENTIFIER,
    }
    stated = {sample.column(name): role for name, role in (given.edge_roles or {}).items()}
    stated |= {
        name: role
        for name, role in (given.node_roles or {}).items()
        if cast.describes_source and name in sample.names
    }
    roles = {name: role for name, role in implied.items() if name} | stated
    parties, known = [party.column for party in cast.parties], _known(prior.columns, sample) if prior else {}
    roles = {
        party.name: Role.IDENTIFIER
        for party in cast.parties
        if party.name and party.name not in known and not cast.describes_source
    } | roles
    names = [name for name in dict.fromkeys([*known, *sample.names]) if name not in parties]
    columns, choices = find_columns(sample, names, roles, known, "rows", cast.describes_source)
    earlier = {choice.question: choice for choice in prior.choices} if prior else {}

    def settle(field: str, fits: Callable[[str], object], guess: Callable[[], Choice]) -> str | None:
        name, before = asked[field], earlier.get(field)
        if name and not fits(name):
            raise InputError(
                f"{sample.name}, column {name!r} cannot be the {field.replace('_', ' ')}. Change its role, "
                "or choose another column."
            )
        if name is None and prior:
            stored = getattr(prior, field)
            if fits(stored) if stored else not roles or before is None or before.confidence == 1:
                return stored
        choices.append(guess() if name is None else Choice(field, name or None, "It was named."))
        return choices[-1].answer

    def held(*types: Role) -> Callable[[str], object]:
        return lambda name: (
            name in columns
            and columns[name].held_as in types
            and columns[name].role in (*types, Role.CONSTANT)
        )

    time = settle("time", held(Role.DATE, Role.NUMBER), lambda: find_time(sample, columns))
    free = {name: column for name, column in columns.items() if name == time or name not in stated}
    if prior and time == prior.time:
        parts = {unit: name for unit, name in prior.time_parts.items() if name in free}
    else:
        parts = time_parts(sample, free, time) if time else {}
    rest = {name: column for name, column in columns.items() if name not in (time, *parts.values())}
    amount = settle("amount", held(Role.NUMBER), lambda: money.find_amount(sample, rest, cast))
    currency = settle(
        "currency",
        lambda name: name == amount or held(Role.CATEGORY)(name),
        lambda: money.find_currency(sample, rest, amount),
    )
    turns = {name: column for name, column in rest.items() if name == amount or name not in stated}
    direction = settle(
        "direction",
        lambda name: (
            not cast.two_kinds and (held(Role.CATEGORY)(name) or (amount and held(Role.NUMBER)(name)))
        ),
        lambda: money.find_direction(sample, turns, cast, amount),
    )
    row_id = settle(
        "row_id",
        lambda name: name in parties or (name in columns and columns[name].role == Role.IDENTIFIER),
        lambda: find_row_id(
            sample,
            {
                name: column
                for name, column in rest.items()
                if stated.get(name, Role.IDENTIFIER) == Role.IDENTIFIER or held(Role.NUMBER, Role.DATE)(name)
            },
            cast,
        ),
    )
    columns |= {row_id: Column(Role.IDENTIFIER)} if row_id else {}
    kept = {
        name: getattr(prior, name) if prior and getattr(given, name) is None else getattr(given, name)
        for name in ("date_from", "date_to", "skip_blank")
    }
    schema = Schema(
        cast.parties,
        cast.kinds,
        cast.relations,
        describes_source=cast.describes_source,
        skip_blank=bool(kept["skip_blank"]),
        columns=columns,
        row_id=row_id,
        time=time,
        time_parts=parts,
        amount=amount,
        currency=currency,
        direction=direction,
        date_from=kept["date_from"] or None,
        date_to=kept["date_to"] or None,
        choices=tuple(earlier.values()),
    )
    return _deciding(schema, *cast.choices, *choices)


def _with_direction(
    sample: Sample, schema: Schema, given: ReadOptions, prior: Schema | None
) -> tuple[Sample, Schema]:
    """Unless links are known to have a direction, each new file is checked for listing them both ways."""
    if given.directed is not None:
        choice: Choice | None = Choice("directed", "yes" if given.directed else "no", "It was given.")
    elif prior:
        choice = next(
            (each for each in prior.choices if each.question == "directed"), Choice("directed", "", "")
        )
        choice = replace(choice, answer="yes" if prior.directed else "no")
    else:
        choice = stated_direction(sample)
    if choice is None or choice.answer == "no":
        settled = (
            prior.layouts if prior and not prior.directed and prior.relations == schema.relations else {}
        )
        tables = [
            t if t.key in settled or t.layout.mirrored else t.laid_out(mirrored=is_mirrored(t, schema))
            for t in sample.tables
        ]
        sample = Sample(tables) if any(table.layout.mirrored for table in tables) else sample
    if choice is None and all(table.layout.mirrored for table in sample.tables):
        choice = Choice("directed", "no", "Every pair is listed both ways, with equal values.", 0.9)
    choice = choice or Choice("directed", "yes", "Nothing says that links have no direction.", 0.8)
    return sample, _deciding(replace(schema, directed=choice.answer == "yes"), choice)


def _of_nodes(
    nodes: Sample, edges: Sample, schema: Schema, given: ReadOptions, prior: NodeTable | None, own: bool
) -> tuple[NodeTable, list[Choice]]:
    """`own` for the nodes that a graph format lists, with their ids first."""
    kinds, choices = [kind.name for kind in schema.kinds], []
    prior = prior if prior and prior.id in nodes.names else None
    if own or given.node_id is not None or prior:
        key = (
            nodes.names[0]
            if own
            else prior.id
            if prior and given.node_id is None
            else nodes.column(given.node_id or 0)
        )
    else:
        ids = {
            value
            for party in schema.parties
            if party.column in edges.names
            for value in edges.columns[party.column].values
        }
        choices.append(node_table.find_id_column(nodes, ids))
        key = str(choices[0].answer)
    if given.node_kind is not None and kinds[1:] and not own:
        if given.node_kind not in kinds:
            raise InputError(f"There is no kind of node {given.node_kind!r}. Choose from: {listed(kinds)}.")
        kind, mixed = given.node_kind, False
    else:
        kind, mixed = (
            (prior.kind, prior.mixed)
            if prior and prior.kind in kinds and prior.id == key
            else node_table.find_kind(nodes, key, edges, schema)
        )
    known = _known(prior.columns, nodes) if prior else {}
    names = [name for name in dict.fromkeys([*known, *nodes.names]) if name != key]
    columns, guessed = find_columns(nodes, names, given.node_roles or {}, known, "node table", of_nodes=True)
    if given.node_name is not None and (given.node_name in columns or not own):
        name = nodes.column(given.node_name) if given.node_name else None
    elif prior:
        name = prior.name
    else:
        choices.append(node_table.find_name(nodes, columns))
        name = choices[-1].answer
    within = prior.within if prior else None
    if not prior and any(party.within and party.kind == kind for party in schema.parties):
        within = next((other for other in names if nodes.columns[other].stem & BANKS), None)
    return NodeTable(key, columns, kind, mixed, within, name if name in columns else None), choices + guessed
