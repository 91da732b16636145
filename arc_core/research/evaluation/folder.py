"""The labelled graphs in a folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.io import read_labelled


def labelled_paths(folder: Path) -> list[Path]:
    """Each .mat file, and each subfolder with a labels.csv. The path of one such graph serves too."""

    def is_graph(path: Path) -> bool:
        return (path.suffix.lower() == ".mat" and path.is_file()) or (path / "labels.csv").is_file()

    if paths := [folder] if is_graph(folder) else sorted(filter(is_graph, folder.glob("*"))):
        return paths
    raise InputError(
        f"{folder} holds no labelled graph. Give a folder of .mat files, "
        "or of subfolders that each have an edges.csv and a labels.csv."
    )


def labelled_graphs(folder: Path) -> Iterator[tuple[str, Graph, pd.Series]]:
    for path in labelled_paths(folder):
        yield path.stem.lower(), *read_labelled(path)
