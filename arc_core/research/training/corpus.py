"""The labelled graphs that pre-training learns from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from arc_core.graph import Graph
from arc_core.inspection.injection.inject import CAMOUFLAGED_KINDS, PAPER_KINDS, inject
from arc_core.research.evaluation.folder import labelled_graphs
from arc_core.research.synthetic import FAMILIES

GENERATED_PER_FAMILY = 3


@dataclass(frozen=True, eq=False)
class Dataset:
    source: str  # where the labels come from: "given", "injected" or "generated"
    family: str  # related graphs, which validation holds out together
    graph: Graph
    labels: pd.Series


def training_corpus(folder: Path, generated_size: int, seed: int) -> Iterator[Dataset]:
    """The folder's graphs, with anomalies injected into those that have none, and then generated ones."""
    for name, graph, labels in labelled_graphs(folder):
        family = name.split("_")[0]
        if labels.any():
            yield Dataset("given", family, graph, labels)
        else:
            for kinds in (PAPER_KINDS, CAMOUFLAGED_KINDS):
                yield Dataset("injected", family, *inject(graph, kinds, seed=seed))
    for variant in range(seed, seed + GENERATED_PER_FAMILY):
        for family, generate in FAMILIES.items():
            made = generate(generated_size, seed=variant)
            yield Dataset("generated", family, made.graph, made.labels)
        # Fraud that shows only in the node table, with links that follow the table and links that do not.
        made = FAMILIES["social"](generated_size, seed=variant, typologies=["odd profile"])
        for graph in (made.graph, _relinked(made.graph, variant)):
            yield Dataset("generated", "profiles", graph, made.labels)


def balance(corpus: list[Dataset]) -> np.ndarray:
    """Weights that sum to 1, equal for each source and, within it, for each family."""
    frame = pd.DataFrame(
        [(dataset.source, dataset.family) for dataset in corpus], columns=["source", "family"]
    )
    families = frame.groupby("source").family.transform("nunique")
    graphs = frame.groupby(["source", "family"]).family.transform("size")
    return (1 / (frame.source.nunique() * families * graphs)).to_numpy(copy=True)


def _relinked(graph: Graph, seed: int) -> Graph:
    shuffled = np.random.default_rng(seed).permutation(graph.num_nodes).astype(np.int32)
    return graph.relinked(shuffled[graph.sources], shuffled[graph.targets])
