"""Cytoscape's SIF and Pajek's .net, which networkx cannot read, or not in full."""

from __future__ import annotations

import csv
import re

import pandas as pd

from arc_core.errors import InputError
from arc_core.io.sources.files import MAX_NODES, check_size, reading_as
from arc_core.io.sources.networks import graph_table
from arc_core.io.sources.table import RawTable


def read_sif(name: str, text: str) -> RawTable:
    """Each line is a node alone, or a node, a relation and any number of targets."""
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("#")]
    rows = [re.split(r" *\t\s*" if "\t" in text else " +", line) for line in lines]
    if short := next((row for row in rows if len(row) == 2), None):
        raise InputError(
            f"{name}: the line {' '.join(short)!r} has no target. Write source, relation and target."
        )
    edges = [(row[0], target, row[1]) for row in rows for target in row[2:]]
    ids = dict.fromkeys(node for row in rows for node in [row[0], *row[2:]])
    frame = pd.DataFrame(edges, columns=["source", "target", "relation"])
    return graph_table(name, frame, pd.DataFrame({"id": list(ids)}), None)


def read_pajek(name: str, text: str) -> RawTable:
    """Not through networkx, which merges vertices that share a label, keeps only the first target on a line
    of *Arcslist, and fails where vertices are counted but not listed.
    """
    labels: dict[int, str] = {}
    edges: list[tuple[int, int, float, bool]] = []
    section, matrix_row = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("%"):
            continue
        with reading_as(f"{name}, line {number}", "Pajek", "Correct the line."):
            first, *rest = next(csv.reader([" ".join(line.split())], delimiter=" "))
            if first.startswith("*"):
                section, matrix_row = first.lower(), 0
                if section == "*vertices" and not labels:
                    check_size(name, int(rest[0]), MAX_NODES, "nodes")
                    labels = {vertex: str(vertex) for vertex in range(1, int(rest[0]) + 1)}
                elif section in ("*vertices", "*partition", "*vector"):
                    break  # a project file goes on with other objects
                continue
            added = []
            if section == "*vertices":
                labels[int(first)] = rest[0] if rest else first
            elif section in ("*arcs", "*edges"):
                weighted = len(rest) > 1 and not rest[1].isalpha()
                added = [(int(first), int(rest[0]), float(rest[1]) if weighted else 1.0)]
            elif section in ("*arcslist", "*edgeslist"):
                added = [(int(first), int(other), 1.0) for other in rest]
            elif section == "*matrix":
                matrix_row += 1
                added = [
                    (matrix_row, i, float(cell)) for i, cell in enumerate([first, *rest], 1) if float(cell)
                ]
            if any(end not in labels for edge in added for end in edge[:2]):
                raise ValueError(f"there are only {len(labels):,} vertices")
            edges += [(*edge, not section.startswith("*edges")) for edge in added]
    frame = pd.DataFrame(edges, columns=["source", "target", "weight", "arc"])
    has_arcs = frame["arc"].any()
    if has_arcs:  # among arcs, an edge runs both ways
        back = frame[~frame["arc"]].rename(columns={"source": "target", "target": "source"})
        frame = pd.concat([frame, back], ignore_index=True)
    nodes = pd.DataFrame({"id": list(labels), "name": list(labels.values())})
    if nodes["name"].is_unique and all(labels.values()):
        frame[["source", "target"]] = frame[["source", "target"]].map(labels.__getitem__)
        nodes = pd.DataFrame({"id": nodes["name"]})
    return graph_table(name, frame.drop(columns="arc"), nodes, None if has_arcs else False)
