"""Who takes part in a row: the ends, further parties and their kinds, as the first part of a Schema."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Choice, Schema
from arc_core.io.infer.ends import Pair, candidates, holds_parties, merit, ranked_pairs
from arc_core.io.infer.further import account_column, further_parties, is_shared
from arc_core.io.infer.identity import kind_of, party_of
from arc_core.io.infer.kinds import kinds_of, relations_of, two_kinds
from arc_core.io.infer.no_graph import check_has_edges
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words.names import says

UNCLEAR = 0.3  # the confidence at which the analyst is asked


def casts(sample: Sample, given: ReadOptions, known: Schema | None) -> Iterator[Schema]:
    """The ways to read the parties, best first. `known` is the stored Schema, or what the format states."""
    source, target = (None if end is None else sample.column(end) for end in (given.source, given.target))
    if known:
        yield _changed(sample, given, known, source, target)
        return
    if source and source == target:
        raise InputError(f"Source and target are both the column {source!r}. Choose two different columns.")
    columns = candidates(sample)
    account = account_column(sample, columns) if given.parties != [] or source else None
    if account and source in (None, account.column) and (not target or is_shared(sample.columns[target])):
        shared = filter(is_shared, further_parties(sample, columns, [account], True))
        first = sample.columns[target] if target else next(shared)
        answer = f"{account.column} to {first.column}"
        why = Choice("parties", answer, "Each row is one account, with its identifiers.", 0.9)
        yield _cast(sample, given, columns, account, first, why, of_accounts=given.two_kinds is not False)
        if target:
            return
    elif source and target:
        yield _cast(
            sample, given, columns, sample.columns[source], sample.columns[target], _given(source, target)
        )
        return
    fixed = sample.columns[source or target or ""] if source or target else None
    usable = {column for column in columns if column.column != given.row_id} | {fixed}
    columns = [column for column in sample.columns.values() if column in usable]
    pairs = [pair for pair in ranked_pairs(columns) if fixed in (None, *pair[1:])]
    if not account:
        check_has_edges(sample, pairs, guessed=fixed is None)
    for pair in pairs:
        one, other = pair[1:]
        if (source and one is not fixed) or (target and other is not fixed):
            one, other = other, one
        cast = _cast(sample, given, columns, one, other, _given(one.column, other.column))
        yield replace(cast, choices=(_confidence(pair, pairs, cast, fixed is not None), *cast.choices[1:]))


def _given(source: str, target: str) -> Choice:
    return Choice("parties", f"{source} to {target}", "They were named.")


def _confidence(best: Pair, pairs: list[Pair], cast: Schema, guided: bool) -> Choice:
    """A rival is a pair with a column that this reading has no use for, and that follows from neither end."""
    _, one, other = best
    paired = one.side * other.side < 0 or one.overlap(other) > 0.05 or len(one.tables[0].names) == 2
    weakest, plain = min(merit(one), merit(other)), holds_parties(one) and holds_parties(other)
    used = {column for party in cast.parties for column in (party.column, party.within, party.name)}
    used = used if paired or weakest > 0 else {*cast.relations[0]}
    spare = {
        end
        for end in {end for pair in pairs for end in pair[1:]}
        if end.column not in used and not (one.determines(end) or other.determines(end))
    }
    strong = set(filter(holds_parties, spare))
    lead = best.score - next(
        (pair.score for pair in pairs if (strong if plain else spare) & {*pair[1:]}), -99
    )
    answer = " to ".join(cast.relations[0])
    numbered = all(len(end.values) > 12 and end.share(r"\d") > 0.9 and not end.unique for end in (one, other))
    if one.name:
        unclear = lead < (0.4 if paired or weakest > 0 else 1.5) or (
            weakest <= -2 and not (paired or numbered)
        )
        unclear |= bool(strong) and not paired and (weakest < 1 or (not plain and lead < 1.5))
    else:
        mixed = len(spare) > 2 and any(a.form and b.numeric for a, b in ((one, other), (other, one)))
        unclear = bool(strong or mixed) and not paired and not (one.form and one.form == other.form)
    if unclear and not guided:
        return Choice("parties", answer, "Other columns fit as well.", UNCLEAR)
    if not one.name:
        return Choice("parties", answer, "They are the first columns that hold ids.", 0.7)
    priced = any(says(name, {"amount"}) for name in one.tables[0].names)
    if priced and not (guided or cast.two_kinds or one.side or other.side or one.noun):
        doubt = (
            f"Nothing says who paid whom, so rows were taken to run from {one.column!r} to {other.column!r}."
        )
        return Choice("parties", answer, f"{doubt} If that is wrong, swap the source and the target.", 0.5)
    reason = (
        "The same ids stand in both." if one.overlap(other) > 0.05 else "Their names and contents fit best."
    )
    return Choice("parties", answer, reason, round(0.6 + 0.1 * min(max(lead, 0), 3.5), 2))


def _cast(
    sample: Sample,
    given: ReadOptions,
    columns: list[Profile],
    source: Profile,
    target: Profile,
    why: Choice,
    *,
    of_accounts: bool = False,
) -> Schema:
    if given.parties is None:
        usable = [
            column for column in columns if column.column not in (given.row_id, *(given.edge_roles or ()))
        ]
        further = further_parties(sample, usable, [source, target], of_accounts)
    else:
        further = [sample.columns[sample.column(name)] for name in given.parties]
    parties = list(dict.fromkeys([source, target, *further]))
    stated = [
        two for two in (given.two_kinds, of_accounts or None, sample.tables[0].two_kinds) if two is not None
    ]
    two = (
        Choice("kinds", "two" if stated[0] else "one", "It was stated.")
        if stated
        else two_kinds(source, target)
    )
    names = kinds_of(parties, two.answer == "two")
    kinds = {}
    for name in dict.fromkeys(names[party] for party in parties):
        own = [party for party in parties if names[party] == name]
        identifier = is_shared(own[0]) and own[0] is not source and (of_accounts or own[0] is not target)
        kinds[name] = kind_of(name, own, identifier, bool(given.exact_ids))
    return Schema(
        tuple(party_of(sample, party, kinds[names[party]], parties) for party in parties),
        tuple(kinds.values()),
        tuple(relations_of(parties, names, of_accounts)),
        describes_source=of_accounts and len(parties) + (given.parties is None) > 2,
        choices=(why, two),
    )


def _changed(
    sample: Sample, given: ReadOptions, known: Schema, source: str | None, target: str | None
) -> Schema:
    """The known parties, but for what the analyst has changed."""
    ends = known.relations[0]
    further = [party.column for party in known.parties if party.column not in ends]
    exact = known.kinds[0].matching == Matching.EXACT
    source, target = source or ends[target == ends.source], target or ends[source != ends.target]
    asked = replace(
        given,
        source=source,
        target=target,
        parties=[name for name in further if name not in (given.edge_roles or ())]
        if given.parties is None
        else given.parties,
        exact_ids=exact if given.exact_ids is None else given.exact_ids,
        two_kinds=known.two_kinds
        if given.two_kinds is None and {source, target} == {*ends}
        else given.two_kinds,
    )
    before = (*ends, further, exact, known.two_kinds)
    if (source, target, asked.parties, asked.exact_ids, asked.two_kinds) == before:
        return known.deciding(_given(source, target)) if given.source or given.target else known
    cast = next(casts(sample, asked, None))
    if asked.exact_ids != exact:
        return cast
    kinds = {kind.name: kind for kind in known.kinds if {source, target} == {*ends}}
    parties = {party.column: party for party in known.parties}
    return replace(
        cast,
        kinds=tuple(kinds.get(kind.name, kind) for kind in cast.kinds),
        parties=tuple(replace(new, within=parties.get(new.column, new).within) for new in cast.parties),
    )
