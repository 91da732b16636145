"""Which two columns hold the ends of the edges, and whether they hold two kinds of thing."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import combinations

from arc_core.errors import InputError
from arc_core.io import names
from arc_core.io.candidates import NEVER, Candidate, candidates
from arc_core.io.names import ENTITIES, PEOPLE, ROLES, THINGS, words
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, listed


def find_ends(table: RawTable, options: ReadOptions) -> tuple[str, str]:
    """The source and target columns. A close second choice is a warning; no good choice is an error."""
    asked = [
        table.found.get(end) if getattr(options, end) is None else getattr(options, end)
        for end in ("source", "target")
    ]
    source, target = (None if end is None else table.column(end) for end in asked)
    if source and source == target:
        raise InputError(f"Source and target are both the column {source!r}. Choose two different columns.")
    if source and target:
        return source, target
    if len(table.names) < 2:
        raise InputError(
            f"{table.name} has only one column, but an edge needs two ends. Check the file's separator."
        )
    if (
        len(table) <= 2
        and len(table.names) > 10
        and all(Candidate.of(table, name).numeric for name in table.names[:50])
    ):
        raise InputError(
            f"{table.name} seems to hold one edge in each column, as an edge_index does. Transpose it, so "
            "that each edge has a row."
        )
    fixed, columns = source or target, candidates(table)
    pairs = [pair for pair in combinations(columns, 2) if fixed in (None, pair[0].column, pair[1].column)]
    ranked = sorted(
        ((_score(*pair, columns), _ordered(*pair)) for pair in pairs), key=lambda entry: -entry[0]
    )
    remedy = f"Choose the source and target columns from: {listed(table.names, 30)}."
    if not ranked or min(end.merit for end in ranked[0][1]) == NEVER:
        raise InputError(f"{table.name} has no two columns that look like the ends of edges. {remedy}")
    best, (one, other) = ranked[0]
    if fixed:
        free = other.column if one.column == fixed else one.column
        return source or free, target or free
    if _describes(one, other) or _describes(other, one):
        raise InputError(
            f"{table.name} looks like a node table, not a list of edges. Add the edge file. {remedy}"
        )
    close = len(ranked) > 1 and best - ranked[1][0] < (0.75 if one.name else 0.3)
    paired = one.side * other.side != 0 or one.overlap(other) > 0.05 or not one.name or len(table.names) == 2
    merit = math.inf if paired else min(one.merit, other.merit)
    if merit <= -2 or (close and one.name and best < 2):
        raise InputError(f"It is unclear which columns of {table.name} are the ends of the edges. {remedy}")
    if close or (merit <= 0 and len(columns) > 2):
        rival = " to ".join(repr(end.column) for end in ranked[1][1])
        table.warnings.append(
            f"Edges were taken to run from {one.column!r} to {other.column!r}; the next best choice is "
            f"{rival}. Check the source and target columns."
        )
    return one.column, other.column


def _score(one: Candidate, other: Candidate, columns: list[Candidate]) -> float:
    """The evidence that these two of the `columns` are the ends."""
    pair, rows = (one, other), len(one.sample)
    most = max(len(column.values) for column in columns)
    numeric = one.numeric and other.numeric
    score = 3 * one.overlap(other) * (min(1, rows / 30) if numeric else 1)  # a few numbers overlap by chance
    score -= sum(3 * (1 - len(end.cells) / rows) for end in pair)
    score -= sum(2 for end in pair if len(end.values) <= min(12, most / 4) and abs(end.side) < 1)
    if one.name:
        variety = sum(math.log1p(len(end.values)) for end in pair) / math.log1p(most)
        return (
            score
            + one.merit
            + other.merit
            + _pairing(one, other)
            + (variety + (one.shape == other.shape)) / 2
        )
    first, second = columns.index(one), columns.index(other)
    times = one.is_epoch != other.is_epoch or (one.is_epoch and first > 0)
    return (
        score
        + (one.shape == other.shape and not numeric)
        - 0.6 * (first + second)
        - 2 * (first > 1)
        - 2 * times
    )


def _pairing(one: Candidate, other: Candidate) -> float:
    """How well the two names go together."""
    alike = one.stem - ROLES == other.stem - ROLES
    if one.side * other.side < 0:
        return 1 + 2 * min(abs(one.side), abs(other.side)) + alike
    if one.side and other.side:  # sender_name and sender_id
        return -4 * (one.side * other.side == 1 or bool(one.stem))
    if one.side or other.side:
        refers = ("id",) in (words(one.name), words(other.name)) and one.overlap(
            other
        ) > 0.1  # id and parent_id
        return abs(one.side + other.side) + bool(one.stem & other.stem) + 4 * refers
    if alike and one.stem:  # user_name and user_id
        return -3
    return 2 * (_acts_on(one, other) or _acts_on(other, one))


def _acts_on(actor: Candidate, thing: Candidate) -> bool:
    people = PEOPLE | {"rater", "buyer", "voter"}
    noun = [word for word in words(thing.name) if word in ENTITIES][-1:]  # a shop_user is a user
    return bool(actor.stem & people) and not actor.stem & THINGS and not THINGS.isdisjoint(noun)


def _ordered(one: Candidate, other: Candidate) -> tuple[Candidate, Candidate]:
    """As their names say, or else as they stand."""
    if one.side * other.side < 0 or 1 in (abs(one.side), abs(other.side)):
        swapped = one.side > other.side and not _acts_on(one, other)
    else:
        swapped = _acts_on(other, one)
    return (other, one) if swapped else (one, other)


def _describes(key: Candidate, other: Candidate) -> bool:
    """Whether each row has an id of its own, and the other column only says something about it."""
    keyed = key.unique and len(key.sample) >= 3 and (names.is_id(key.name) or key.stem & ENTITIES)
    if (
        not keyed
        or key.side
        or other.side
        or _acts_on(key, other)
        or _acts_on(other, key)
        or (key.merit < 0 < other.merit and len(key.sample) < 20)
    ):
        return False
    apart = key.values.isdisjoint(other.values)
    described = (other.merit < 0 and other.stem <= names.KNOWN) or (
        not other.merit and key.stem <= {"node"} and apart
    )
    return described or (apart and other.unique and len(key.sample) >= 20)


def are_two_kinds(table: RawTable, source: str, target: str) -> bool:
    """Users and films are two kinds of thing; senders and receivers are one kind in two roles."""
    ends = one, other = Candidate.of(table, source), Candidate.of(table, target)
    shared = one.values & other.values
    numeric = one.numeric and other.numeric  # then shared ids prove nothing
    mingled = not numeric and len(shared) > 0.05 * min(len(one.values), len(other.values))
    if _acts_on(one, other) or _acts_on(other, one):
        return not (mingled and (one.stem | other.stem) & {"owner", "investor"})  # companies own companies
    if numeric and one.stem & PEOPLE and not one.side and not other.stem and len(other.values) >= 5:
        # A user's "target" may be another user, but not if the targets are numbered on a scale of their own.
        users, targets = (max(map(len, end.values)) for end in ends)
        if users > targets and len(one.values) > 10 * len(other.values):
            return True
    related = one.side or other.side or one.stem & other.stem or not one.stem or not other.stem
    if related or mingled:
        return False
    nouns = [bool(end.stem & ENTITIES) for end in ends]
    two = all(noun or names.is_id(end.name) for noun, end in zip(nouns, ends, strict=True))
    if not shared:
        return two or any(nouns) or len(one.sample) >= 20
    if numeric and not all(nouns):
        table.warnings.append(
            f"{min(shared)} in {source!r} and {min(shared)} in {target!r} were taken to be "
            f"{'different nodes' if two else 'the same node'}. If that is wrong, change the setting for two "
            "kinds."
        )
    return two


def check_not_swapped(edges: RawTable, nodes: RawTable) -> None:
    """Swapped, the supposed edge file has a column of unique ids, and the other file has two ends."""
    columns = candidates(edges) if len(edges) and len(nodes) else []
    keys = [column for column in columns if column.unique]
    if not keys or any(
        a.side * b.side < 0 and min(a.merit, b.merit) >= 0 for a, b in combinations(columns, 2)
    ):
        return
    try:
        ends = [Candidate.of(nodes, end) for end in find_ends(replace(nodes, warnings=[]), ReadOptions())]
    except InputError:
        return
    drawn = any(all(2 * len(end.values & key.values) > len(end.values) for end in ends) for key in keys)
    signs = [drawn, ends[0].side * ends[1].side < 0, not any(end.unique for end in ends)]
    if sum(signs) >= 2:
        raise InputError(
            f"The files seem to be swapped: {nodes.name} looks like the edges and {edges.name} like the node "
            "table. Swap them, or choose the source and target columns."
        )
