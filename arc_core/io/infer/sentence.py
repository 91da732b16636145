"""A reading in plain words."""

from __future__ import annotations

from arc_core.graph.reading import Alternative
from arc_core.graph.schema import Schema


def sentence(cast: Schema, rest: Schema | None = None) -> str:
    """How a row is understood: the parties of `cast`, with the amount and time of `rest` or else its own."""
    rest, parties = rest or cast, [party.column for party in cast.parties]
    amount, time = (None if name in parties else name for name in (rest.amount, rest.time))
    source, target, *further = (
        f"{party.column} of {party.within}" if party.within else party.column for party in cast.parties
    )
    at = f" at {' and '.join([time, *rest.time_parts.values()])}" if time else ""
    if cast.describes_source:
        return f"{source} has {_joined([target, *further])}{at}"
    if amount:
        text = f"{source} {'paid or was paid by' if cast.direction else 'paid'} {target} {amount}"
        text += f" in {rest.currency}" if rest.currency not in (None, amount) else ""
    else:
        text = f"{source} is linked {'to' if cast.directed and not cast.direction else 'with'} {target}"
    text += at + (f", with {_joined(further)}" if further else "")
    return text + (
        f"; {'its sign' if cast.direction == amount else cast.direction} says which way"
        if cast.direction
        else ""
    )


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def alternative(cast: Schema, rest: Schema | None = None) -> Alternative:
    source, target, *further = (party.column for party in cast.parties)
    overrides = {"source": source, "target": target, "two_kinds": cast.two_kinds, "parties": further}
    return Alternative(sentence(cast, rest), overrides)
