"""Which parties are the same kind of node, and which parties each row links."""

from __future__ import annotations

import re

from arc_core.graph.schema import Choice, Relation
from arc_core.io.infer.ends import acts_on
from arc_core.io.infer.further import is_shared, noun_of
from arc_core.io.infer.sample import Profile
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id


def _mingled(one: Profile, other: Profile, share: float = 0.05) -> bool:
    """Whether they share ids, and not just because both count from 1."""
    shared = len(one.values & other.values) > share * min(len(one.values), len(other.values))
    return shared and not (one.numeric and other.numeric)


def two_kinds(one: Profile, other: Profile) -> Choice:
    """Users and films are two kinds of thing; senders and receivers are one kind in two roles."""

    def choice(two: object, reason: str, confidence: float = 0.9) -> Choice:
        return Choice("kinds", "two" if two else "one", reason, confidence)

    shared, numeric, mingled = one.values & other.values, one.numeric and other.numeric, _mingled(one, other)
    shopping = one.noun and not (one.side or shared) and other.says({"seller"})
    if shopping or acts_on(one, other) or acts_on(other, one):
        owned = mingled and (one.stem | other.stem) & {"owner", "investor"}  # companies own companies
        return choice(not owned, "One end is named like someone who acts on the other.")
    if numeric and one.stem & v.PEOPLE and not one.side and not other.stem and len(other.values) >= 5:
        users, targets = (max(map(len, end.values)) for end in (one, other))
        if users > targets and len(one.values) > 10 * len(other.values):
            return choice(True, "The targets are numbered on a scale of their own.", 0.7)
    if mingled:
        return choice(False, "The same ids stand at both ends.")
    roles = (
        one.side * other.side < 0 or other.says(v.ROLES, v.OTHER_SIDE) or {one.noun, other.noun} <= v.PEOPLE
    )
    prefixes = [{re.sub(r"\d.*", "", value) for value in end.values} for end in (one, other)]
    opposed = one.side * other.side < 0 or other.says(v.OTHER_SIDE)
    coded = [*map(len, prefixes)] == [1, 1] and prefixes[0] != prefixes[1]
    if coded and one.stem and other.stem and not opposed:
        return choice(True, "The ids of the two ends begin differently.", 0.8)
    if one.noun and other.noun and noun_of(one) != noun_of(other) and not roles and not shared:
        return choice(True, "The names are those of different things.")
    if one.side or other.side or one.stem & other.stem - {"ref", "code"} or not one.stem or not other.stem:
        return choice(False, "The names are those of two roles, or say nothing.", 0.7)
    nouns = [bool(end.stem & v.ENTITIES) for end in (one, other)]
    two = all(noun or is_id(end.name) for noun, end in zip(nouns, (one, other), strict=True))
    if not shared:
        return choice(two or any(nouns) or len(one.sample) >= 20, "The ends share no id.", 0.8)
    if not numeric or all(nouns):
        return choice(two, "The names are those of different things.", 0.8)
    doubt = (
        f"{min(shared)} in {one.column!r} and {min(shared)} in {other.column!r} were taken to be "
        f"{'different nodes' if two else 'the same node'}. If that is wrong, change the setting for two "
        "kinds."
    )
    return choice(two, doubt, 0.5)


def kinds_of(parties: list[Profile], two: bool) -> dict[Profile, str]:
    """Each party's kind, the ends first. A kind is called after its column, or what its columns hold."""
    groups = [[parties[0]], [parties[1]]] if two else [parties[:2]]
    for party in parties[2:]:
        alike = (group for group in groups if any(_same_kind(party, other) for other in group))
        if (group := next(alike, None)) is None:
            groups.append([party])
        else:
            group.append(party)
    if len(groups) == 1:
        return dict.fromkeys(parties, "")
    kinds: dict[Profile, str] = {}
    for group in groups:
        taken = {*kinds.values(), *(party.column for party in parties if party not in group)}
        common = {noun_of(party) for party in group} - {None}
        name = group[0].column
        if len(group) > 1:
            name = (
                str(common.pop()) if len(common) == 1 else "party" if group[0].says(v.ROLES) else "endpoint"
            )
        kinds |= dict.fromkeys(group, group[0].column if name in taken else name)
    return kinds


def _same_kind(one: Profile, other: Profile) -> bool:
    same_noun = noun_of(one) is not None and noun_of(one) == noun_of(other)
    return _mingled(one, other, 0.05 if same_noun else 0.3) or (
        same_noun and (is_shared(one) or one.side * other.side < 0)
    )


def relations_of(parties: list[Profile], kinds: dict[Profile, str], of_accounts: bool) -> list[Relation]:
    """The main one; someone who acts is linked to both its ends, anything else to its own end."""
    source, target = parties[:2]
    pairs = [(source, target)]
    for party in parties[2:]:
        end = target if party.side > 0 and kinds[party] != kinds[source] else source
        if of_accounts or is_shared(party) or party.noun not in v.PEOPLE or kinds[party] == kinds[source]:
            pairs.append((source if of_accounts else end, party))
        else:
            pairs += [(party, end)] if party.side else [(party, source), (party, target)]
    return [Relation(one.column, other.column) for one, other in pairs]
