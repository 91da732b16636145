"""Tables that hold no edges: node tables, measurements, and files given the wrong way round."""

from __future__ import annotations

from itertools import combinations

from arc_core.errors import InputError
from arc_core.io.cells.text import listed
from arc_core.io.infer.ends import NEVER, Pair, acts_on, candidates, merit, ranked_pairs
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_plural


def check_has_edges(sample: Sample, pairs: list[Pair], guessed: bool) -> None:
    """`guessed` if the analyst has named neither end."""
    columns, remedy = (
        [*sample.columns.values()],
        f"Choose the source and target columns from: {listed(sample.names, 30)}.",
    )
    if len(columns) < 2:
        raise InputError(
            f"{sample.name} has only one column, but an edge needs two ends. Check the file's separator."
        )
    if len(columns[0].sample) <= 2 and len(columns) > 10 and all(column.numeric for column in columns[:50]):
        raise InputError(
            f"{sample.name} seems to hold one edge in each column, as an edge_index does. Transpose it, so "
            "that each edge has a row."
        )
    ends = pairs[0][1:] if pairs else ()
    measured = guessed and len(columns) > 2 and all(_is_measure(end, columns) for end in ends)
    if not ends or min(map(merit, ends)) == NEVER or measured:
        raise InputError(f"{sample.name} has no two columns that look like the ends of edges. {remedy}")
    if guessed and (_describes(*ends) or _describes(*ends[::-1])):
        raise InputError(
            f"{sample.name} looks like a node table, not a list of edges. Add the edge file. {remedy}"
        )


def _is_measure(column: Profile, columns: list[Profile]) -> bool:
    """As calls_in is, among nothing but numbers; sender and src are not."""
    if not column.name or not column.numeric or column.noun or is_id(column.name):
        return False
    counted = is_plural(column.name) or not column.stem <= v.ROLES - {"sent", "following"}
    only_numbers = len(columns) > 3 and all(other.plain_numbers is not None for other in columns[:50])
    return (merit(column) < 0 and not column.side) or (counted and only_numbers)


def _describes(key: Profile, other: Profile) -> bool:
    """Whether each row has an id of its own, and the other column only says something about it."""
    keyed = key.unique and len(key.sample) >= 3 and (is_id(key.name) or key.stem & v.ENTITIES)
    if not keyed or key.side or other.side or acts_on(key, other) or acts_on(other, key):
        return False
    if merit(key) < 0 < merit(other) and len(key.sample) < 20:
        return False
    apart = key.values.isdisjoint(other.values)
    described = (merit(other) < 0 and other.stem <= v.KNOWN) or (
        not merit(other) and key.stem <= {"node"} and apart
    )
    return described or (apart and other.unique and len(key.sample) >= 20)


def check_not_swapped(edges: Sample, nodes: Sample) -> None:
    """Swapped, the supposed edge file has a column of unique ids, and the other file has two ends."""
    columns = candidates(edges)
    keys = [column for column in columns if column.unique]
    if not keys or any(
        a.side * b.side < 0 and min(merit(a), merit(b)) >= 0 for a, b in combinations(columns, 2)
    ):
        return
    for _, *ends in ranked_pairs(candidates(nodes))[:1]:
        drawn = any(all(2 * len(end.values & key.values) > len(end.values) for end in ends) for key in keys)
        signs = [drawn, ends[0].side * ends[1].side < 0, not any(end.unique for end in ends)]
        if sum(signs) >= 2 and min(map(merit, ends)) > -2:
            raise InputError(
                f"The files seem to be swapped: {nodes.name} looks like the edges and {edges.name} like the "
                "node table. Swap them, or choose the source and target columns."
            )
