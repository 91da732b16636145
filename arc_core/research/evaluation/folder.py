"""The labelled data in a folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.io import read_labelled

Readings = Mapping[str, Mapping[str, Any]]  # the reader's overrides, by the name of a subfolder


def labelled_paths(folder: Path) -> list[Path]:
    """Each .mat file, and each subfolder with a labels.csv. The path of one such graph serves too."""

    def is_graph(path: Path) -> bool:
        return (path.suffix.lower() == ".mat" and path.is_file()) or (path / "labels.csv").is_file()

    if paths := [folder] if is_graph(folder) else sorted(filter(is_graph, folder.glob("*"))):
        return paths
    raise InputError(
        f"{folder} holds no labelled graph. Give a folder of .mat files, "
        "or of subfolders that each have an edges.csv and a labels.csv, or a table of events and a truth.csv."
    )


def labelled_graphs(folder: Path) -> Iterator[tuple[str, Graph, pd.Series]]:
    for path in labelled_paths(folder):
        yield path.stem.lower(), *read_labelled(path)


def folders_with(folder: Path, *stems: str) -> list[Path]:
    """The folder if it has a CSV file, compressed or not, of each name; else its subfolders that do."""

    def has_all(path: Path) -> bool:
        return all(any(path.glob(f"{stem}.csv*")) for stem in stems)

    return [folder.resolve()] if has_all(folder) else sorted(filter(has_all, folder.glob("*/")))


def csv_named(folder: Path, stem: str) -> Path:
    return min(folder.glob(f"{stem}.csv*"))


def read_truth(path: Path, *columns: str) -> pd.DataFrame:
    """A table of text that has these columns. A `label` of 0 or 1 becomes False or True."""
    truth = pd.read_csv(path, dtype=str, keep_default_na=False)
    if missing := [column for column in columns if column not in truth]:
        raise InputError(f"{path} has no column {missing[0]!r}. It needs {' and '.join(map(repr, columns))}.")
    if "label" in columns:
        if len(odd := truth["label"][~truth["label"].isin(["0", "1"])]):
            raise InputError(f"{path} has the label {odd.iloc[0]!r}. Write 0 or 1, or leave the line out.")
        truth["label"] = truth["label"] == "1"
    return truth
