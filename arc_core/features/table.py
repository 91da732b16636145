"""The node table and unnamed attributes as features."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.features.feature import Feature, Terms, days
from arc_core.features.units import Unit
from arc_core.graph import Graph, Role

MAX_NARROW_CATEGORIES = 24
MAX_NARROW_ATTRIBUTES = 128
MAX_WORDS = 5_000
SPARSE_SHARE = 0.3  # many columns that are no fuller than this are a bag of words, or like one


def table_features(graph: Graph) -> tuple[list[Feature], Terms | None]:
    """The features that have a scale of their own, and the wide ones that stay sparse."""
    table = graph.nodes
    features: list[Feature] = []
    wide: list[Terms] = []
    numbers = {
        name: table.frame[name].to_numpy(float, na_value=np.nan) for name in table.columns(Role.NUMBER)
    }
    rare = [
        name for name, values in numbers.items() if np.count_nonzero(values) <= SPARSE_SHARE * len(values)
    ]
    if len(rare) > MAX_NARROW_ATTRIBUTES:
        wide.append(_sparse_numbers({name: numbers.pop(name) for name in rare}))
    for name, values in numbers.items():
        features += _with_gaps(name, values, Unit.NUMBER)
    for name in table.columns(Role.DATE):
        features += _with_gaps(name, days(table.frame[name]), Unit.DATE)
    for name in table.columns(Role.CATEGORY):
        cells = table.frame[name].astype("string").replace("empty", '"empty"').fillna("empty")
        codes, values = pd.factorize(cells, sort=True)
        names = [f"{name} is {value}" for value in values]
        if len(names) <= MAX_NARROW_CATEGORIES:
            features += [Feature(label, codes == code, Unit.YES_NO, name) for code, label in enumerate(names)]
        else:
            ones = np.ones(len(codes), np.float32), codes, np.arange(len(codes) + 1)
            wide.append(Terms(names, sparse.csr_array(ones)))
    for name in table.columns(Role.TEXT):
        text = table.frame[name].astype("string").fillna("")
        features.append(Feature(f"length of {name}", text.str.len().to_numpy(float), Unit.COUNT, name))
        wide += _words(name, text)

    if (attributes := graph.attributes) is not None:
        names = [f"feature {number}" for number in range(attributes.shape[1])]
        if sparse.issparse(attributes) and len(names) > MAX_NARROW_ATTRIBUTES:
            wide.append(Terms(names, sparse.csr_array(attributes)))
        else:
            dense = attributes if isinstance(attributes, np.ndarray) else attributes.toarray()
            columns = _finite(np.ascontiguousarray(dense.T))
            features += [
                Feature(name, cells, column=name) for name, cells in zip(names, columns, strict=True)
            ]

    if len(wide) > 1:
        names = [name for terms in wide for name in terms.names]
        values = sparse.hstack([terms.values for terms in wide], format="csr")
        wide = [Terms(names, values, all(terms.complete for terms in wide))]
    return features, wide[0] if wide else None


def _with_gaps(name: str, values: np.ndarray, unit: Unit) -> list[Feature]:
    gaps = {"empty": np.isnan(values), "infinite": np.isinf(values)}
    values = _finite(values)
    if unit is Unit.NUMBER and (np.isnan(values) | (values == 0) | (values == 1)).all():
        unit = Unit.YES_NO
    flags = [
        Feature(f"{name} is {gap}", where, Unit.YES_NO, name) for gap, where in gaps.items() if where.any()
    ]
    return [Feature(name, values, unit, name), *flags]


def _finite(values: np.ndarray) -> np.ndarray:
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values


def _sparse_numbers(columns: dict[str, np.ndarray]) -> Terms:
    """Each column is scaled by its upper decile and cut off at four times that, which keeps its zeros."""
    rows = [np.flatnonzero(np.nan_to_num(_finite(values))) for values in columns.values()]
    cells = [values[filled] for values, filled in zip(columns.values(), rows, strict=True)]
    sizes = [np.quantile(np.abs(values), 0.9, method="lower") if len(values) else 1 for values in cells]
    scaled = (
        np.concatenate([values / size for values, size in zip(cells, sizes, strict=True)])
        .clip(-4, 4)
        .astype(np.float32)
    )
    shape = len(next(iter(columns.values()))), len(columns)
    matrix = sparse.csc_array((scaled, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), shape=shape)
    return Terms(list(columns), matrix.tocsr())


def _words(name: str, text: pd.Series) -> list[Terms]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(min_df=2, max_features=MAX_WORDS, sublinear_tf=True, dtype=np.float32)
    try:
        weights = vectorizer.fit_transform(text)
    except ValueError:  # no word occurs twice
        return []
    names = [f"{name} mentions {word}" for word in vectorizer.get_feature_names_out()]
    return [Terms(names, sparse.csr_array(weights), complete=False)]
