"""How smooth each column of the analyst's file is, and apart from those, each feature that is derived."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.features import Feature
from arc_core.graph import Role

if TYPE_CHECKING:
    from arc_core.detectors.profile import Profile

LINKS_AT_ONCE = 200_000
_FEATURE_ROLES = (Role.NUMBER, Role.DATE, Role.CATEGORY, Role.TEXT)


@dataclass(frozen=True, eq=False)
class ColumnSmoothness:
    """Eq. 2, least smooth first: 0 where linked nodes agree, and -1 where they differ as far as can be."""

    own: pd.Series  # by column of the node table
    derived: pd.Series  # by feature that is measured from the rows and the links
    unused: dict[str, str]  # the other columns of both tables, and why each is no feature


def column_smoothness(profile: Profile) -> ColumnSmoothness:
    """A category counts the links whose ends differ in it, and a text how far apart their words are."""
    graph, features = profile.graph, profile.features
    links = sparse.triu(graph.adjacency).nonzero()
    numbers = [feature for feature in features.table if feature.name == feature.column]
    named = {feature.name for feature in numbers}
    numbers += [  # very many sparse ones, which the detectors keep with the words
        Feature(name, graph.nodes.frame[name].to_numpy(float, na_value=np.nan))
        for name in graph.nodes.columns(Role.NUMBER)
        if name not in named
    ]
    own = _of_numbers(profile, numbers)
    for name in graph.nodes.columns(Role.CATEGORY, Role.TEXT):
        codes = pd.factorize(graph.nodes.frame[name], use_na_sentinel=False)[0]
        if (words := _words(profile, name)) is not None:
            own[name] = -_word_distance(words, *links)
        elif codes.any():
            own[name] = -np.count_nonzero(codes[links[0]] != codes[links[1]]) / max(graph.num_edges, 1)
    used = {*own.index, *(feature.column for feature in features.activity)}
    unused = {
        name: "nothing to measure" if role in _FEATURE_ROLES else str(role)
        for table in (graph.nodes, graph.rows)
        for name, role in table.roles.items()
        if name not in used
    }
    derived = _of_numbers(profile, features.activity + features.structure)
    return ColumnSmoothness(own.sort_values(), derived.sort_values(), unused)


def _of_numbers(profile: Profile, features: list[Feature]) -> pd.Series:
    """Of those that vary, as the detectors scale them."""
    from arc_core.nn.alignment import smoothness  # loads torch

    if not features:
        return pd.Series(dtype=float)
    matrix = profile.features.scaled(features)
    scores = smoothness(profile.alignment.values.new_tensor(matrix), profile.adjacency).cpu().numpy()
    return pd.Series(scores, [feature.name for feature in features], float)[matrix.any(0)]


def _words(profile: Profile, column: str) -> sparse.csr_array | None:
    if (terms := profile.features.terms) is None:
        return None
    places = np.flatnonzero(pd.Index(terms.names).str.startswith(f"{column} mentions "))
    return terms.values[:, places] if len(places) else None


def _word_distance(words: sparse.csr_array, sources: np.ndarray, targets: np.ndarray) -> float:
    """The mean squared distance across a link, as a share of that between texts with no word in common."""
    parts = (slice(start, start + LINKS_AT_ONCE) for start in range(0, len(sources), LINKS_AT_ONCE))
    total = sum(float((words[sources[part]] - words[targets[part]]).power(2).sum()) for part in parts)
    return total / 2 / max(len(sources), 1)
