"""Ground truth and marks: from a column, from a file of labels, or from a list of ids."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Role
from arc_core.graph.options import ReadOptions
from arc_core.io.cells.numerals import NO, YES
from arc_core.io.cells.text import MISSING, as_text, listed, matches
from arc_core.io.infer.files import node_table, sheets_of
from arc_core.io.infer.leaks import ATTACKS, NORMAL, says_anomalous
from arc_core.io.infer.node_table import find_id_column, kind_by_name
from arc_core.io.infer.roles import find_columns
from arc_core.io.infer.sample import SAMPLE_ROWS, Sample
from arc_core.io.read import read_graph
from arc_core.io.sources import open_source
from arc_core.io.sources.files import as_utf8, open_file
from arc_core.io.sources.table import RawTable
from arc_core.io.words.names import is_row_number, says
from arc_core.io.words.vocabulary import INNOCENT


def labels_from(graph: Graph, column: str, end: str | None = None) -> pd.Series:
    """True for anomalous, over the labelled nodes.

    For an edge column, `end` ("source", "target" or "both") says whom a row labels; one anomalous row makes
    that node anomalous.
    """
    if column in graph.nodes.roles and (end is None or column not in graph.rows.roles):
        return _labelled(truth_of(graph.nodes.frame[column], f"Column {column!r}"), graph.ids)
    if column not in graph.rows.roles:
        known = [*graph.nodes.roles, *graph.rows.roles]
        raise InputError(f"The graph has no column {column!r}. Choose from: {listed(known, 30) or 'none'}.")
    ends = {"source": [graph.sources], "target": [graph.targets], "both": [graph.sources, graph.targets]}
    if end not in ends:
        raise InputError(f"Column {column!r} labels edges. Say which end it applies to: {', '.join(ends)}.")
    rows, nodes = truth_of(graph.rows.frame[column], f"Column {column!r}"), np.full(graph.num_nodes, np.nan)
    for value in (0, 1):
        for positions in ends[end]:
            nodes[positions[(rows == value) & (positions != NOBODY)]] = value
    return _labelled(nodes, graph.ids)


def _labelled(truth: np.ndarray, ids: pd.Index) -> pd.Series:
    return pd.Series(truth, ids.rename("node"), name="label").dropna().astype(bool)


def truth_of(column: pd.Series, place: str) -> np.ndarray:
    """1 for anomalous, 0 for normal, NaN for unlabelled."""
    if column.dtype.kind == "M":  # the day on which a fraud was found
        return column.notna().to_numpy(float)
    codes, values = pd.factorize(column)
    text = pa.array([str(value).removesuffix(".0") for value in values], pa.string())
    true, false = f"{YES}|^1$", f"{NO}|^0$"
    name = str(column.name)
    if says(name, INNOCENT, {"not", "non"}) and not says(name, {"or", "vs"}):  # is_legit
        true, false = false, true
    yes = matches(text, true) | np.array(
        [says_anomalous(value) for value in text[:100].to_pylist()] + [False] * (len(text) - 100), bool
    )
    no = matches(text, f"{false}|{NORMAL}")
    unknown = matches(text, f"{MISSING}|^unlabel+ed$") | (matches(text, "^-1$") & no.any() & yes.any())
    other = ~(yes | no | unknown)
    coded = matches(text, r"^-?[\d.]+$")
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    if other.any() and not coded.any() and (yes.any() != no.any() or matches(text, ATTACKS).any()):
        yes |= other & no.any()  # "benign" and kinds of attack, or "fraud" and kinds of customer
    elif other.any():
        if len(set(counts[~unknown])) != 2 or (~unknown).sum() != 2:
            raise InputError(
                f"{place} holds {listed(text.to_pylist())}. Write 1 for anomalous and 0 for normal."
            )
        yes = counts == counts[~unknown].min()  # of two classes with no known meaning, the rarer
    return np.append(np.where(unknown, np.nan, yes), np.nan)[codes]


def read_ids(source: Any) -> list[str]:
    """One id a line, from a path or a file object; wrap pasted text in `io.StringIO`."""
    lines = (line.strip() for line in as_utf8(open_file(source), None)[0].text().split("\n"))
    unquoted = (
        line[1:-1].replace('""', '"') if line[:1] == line[-1:] and line[:1] in "\"'" else line
        for line in lines
    )
    return list(dict.fromkeys(filter(None, unquoted)))


def label_table(source: Any) -> RawTable:
    raw = node_table(
        sheets_of(open_source(source, "nodes"), "nodes", ReadOptions(), {}), [], None, required=True
    )
    assert raw is not None
    return raw


def label_cells(raw: RawTable, key: str) -> tuple[pd.Series, pd.Series]:
    """The ids in the column `key` of a table of labels, and the labels beside them, as text."""
    others = [name for name in raw.names if name != key and not is_row_number(name)]
    columns, _ = find_columns(Sample([raw]), [key], {}, {}, "labels", of_nodes=False)
    candidates = [name for name in others if columns[name].role == Role.LABEL] or others
    if len(candidates) != 1 and "label" not in candidates:
        raise InputError(
            f"{raw.name} needs one column of ids and one of labels. Name them 'node' and 'label'."
        )
    column = "label" if "label" in candidates else candidates[0]
    ids, cells = (as_text(raw.cells[name]).to_pandas().rename(name) for name in (key, column))
    return ids, cells


def read_labels(source: Any, graph: Graph) -> pd.Series:
    """The labels of a table of node and label, in its order. Nodes that the graph lacks are passed over."""
    raw, some = label_table(source), slice(None, None, 1 + graph.num_nodes // SAMPLE_ROWS)
    key = str(find_id_column(Sample([raw]), {*graph.ids[some], *graph.bare_ids[some]}).answer)
    ids, cells = label_cells(raw, key)
    kinds = [] if graph.kinds is None else list(graph.kinds.categories)
    if graph.prefixed and not ids.isin(graph.ids).any():
        ids = f"{kind_by_name(key, kinds) or kinds[0]}:" + ids
    nodes, truth = graph.find(ids), truth_of(cells, f"{raw.name}, column {cells.name!r}")
    labels = _labelled(truth[nodes != NOBODY], graph.ids[nodes[nodes != NOBODY]])
    if len(labels) < max(1, 0.1 * min((~np.isnan(truth)).sum(), graph.num_nodes)):
        raise InputError(
            f"{raw.name} labels hardly any node of the graph. Write ids as in the graph, such as "
            f"{graph.ids[0]!r}."
        )
    if len(torn := labels.index[labels.index.duplicated() & ~labels.reset_index().duplicated().to_numpy()]):
        raise InputError(
            f"{raw.name} gives the node {torn[0]!r} two different labels. Keep one row for each node."
        )
    return labels[~labels.index.duplicated()]


def read_labelled(path: str | Path) -> tuple[Graph, pd.Series]:
    """A graph and its labels, from a `.mat` file or a folder of edges.csv, labels.csv and maybe nodes.csv."""
    path = Path(path)
    if path.is_dir():
        graph = read_graph(path / "edges.csv", path / "nodes.csv" if (path / "nodes.csv").exists() else None)
        return graph, read_labels(path / "labels.csv", graph)
    graph = read_graph(path)
    if not (columns := graph.nodes.columns(Role.LABEL)):
        raise InputError(
            f"{path.name} has no labels. Add 'Label', with 1 for each anomalous node and 0 for each normal "
            "one."
        )
    return graph, labels_from(graph, columns[0])
