"""Ground truth and marks: from a column, from a file of labels, or from a list of ids."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph import Graph, Role
from arc_core.io import names
from arc_core.io.files import open_file, text_of
from arc_core.io.formats import read_node_file
from arc_core.io.leaks import ANOMALOUS, ATTACKS, NORMAL
from arc_core.io.node_rows import kind_by_name, read_node_rows
from arc_core.io.numerals import MISSING
from arc_core.io.options import ReadOptions
from arc_core.io.raw import listed, matches
from arc_core.io.read import read_graph
from arc_core.io.values import NO, YES


def labels_from(graph: Graph, column: str, end: str | None = None) -> pd.Series:
    """True for anomalous, over the labelled nodes.

    For an edge column, `end` ("source", "target" or "both") says whom a row labels; one anomalous row makes
    that node anomalous.
    """
    if column in graph.nodes.roles and (end is None or column not in graph.rows.roles):
        return _labelled(_truth(graph.nodes.frame[column], f"Column {column!r}"), graph.ids)
    if column not in graph.rows.roles:
        known = [*graph.nodes.roles, *graph.rows.roles]
        raise InputError(f"The graph has no column {column!r}. Choose from: {listed(known, 30) or 'none'}.")
    ends = {"source": [graph.sources], "target": [graph.targets], "both": [graph.sources, graph.targets]}
    if end not in ends:
        raise InputError(f"Column {column!r} labels edges. Say which end it applies to: {', '.join(ends)}.")
    rows, nodes = _truth(graph.rows.frame[column], f"Column {column!r}"), np.full(graph.num_nodes, np.nan)
    for value in (0, 1):
        for positions in ends[end]:
            nodes[positions[rows == value]] = value
    return _labelled(nodes, graph.ids)


def _labelled(truth: np.ndarray, ids: pd.Index) -> pd.Series:
    return pd.Series(truth, ids.rename("node"), name="label").dropna().astype(bool)


def _truth(column: pd.Series, place: str) -> np.ndarray:
    """1 for anomalous, 0 for normal, NaN for unlabelled."""
    codes, values = pd.factorize(column)
    text = pa.array([str(value).removesuffix(".0") for value in values], pa.string())
    true, false = f"{YES}|^1$", f"{NO}|^0$"
    name = str(column.name)
    if names.says(name, names.INNOCENT, {"not", "non"}) and not names.says(name, {"or", "vs"}):  # is_legit
        true, false = false, true
    yes, no = matches(text, f"{true}|{ANOMALOUS}|{ATTACKS}"), matches(text, f"{false}|{NORMAL}")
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
    lines = (line.strip() for line in text_of(open_file(source), None).split("\n"))
    unquoted = (
        line[1:-1].replace('""', '"') if line[:1] == line[-1:] and line[:1] in "\"'" else line
        for line in lines
    )
    return list(dict.fromkeys(filter(None, unquoted)))


def read_labels(source: Any, graph: Graph) -> pd.Series:
    """The labels of a table of node and label, in its order. Nodes that the graph lacks are passed over."""
    raw = read_node_file(source, ReadOptions())
    rows = read_node_rows(raw, [pa.array(graph.ids)], ReadOptions())
    table, key = rows.typed.table, raw.found["node_id"]
    candidates = table.columns(Role.LABEL) or [name for name in table.roles if not names.is_row_number(name)]
    if len(candidates) != 1 and "label" not in candidates:
        raise InputError(
            f"{raw.name} needs one column of ids and one of labels. Name them 'node' and 'label'."
        )
    column = "label" if "label" in candidates else candidates[0]
    ids = pd.Index(rows.ids.text.take(rows.ids.codes).to_pandas())
    if graph.kinds is not None and not ids.isin(graph.ids).any():
        kinds = list(graph.kinds.categories)
        ids = f"{kind_by_name(key, kinds) or kinds[0]}:" + ids
    labels = _labelled(_truth(table.frame[column], f"{raw.name}, column {column!r}"), ids)
    known = graph.ids.get_indexer(labels.index) >= 0
    if known.sum() < max(1, 0.1 * min(len(labels), graph.num_nodes)):
        raise InputError(
            f"{raw.name} labels hardly any node of the graph. Write ids as in the graph, such as "
            f"{graph.ids[0]!r}."
        )
    return labels[known]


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
