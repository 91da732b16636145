"""Two experiments of the ARC paper, for any labelled graph. Each gives one row for each draw of marks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError
from arc_core.inspection.trials import Scorer, draw_marks, scorer, trials
from arc_core.progress import Progress, Step, silent

if TYPE_CHECKING:
    from arc_core.detectors.profile import Profile

FIFTHS = ("0–20%", "20–40%", "40–60%", "60–80%", "80–100%")  # percentiles of s_k, the least smooth first
CONTEXT_SIZES = (2, 5, 10, 20, 50, 100)
SEEDS = range(5)
CONTEXT = 10


def accuracy_by_context_size(
    score: Scorer,
    labels: pd.Series,
    sizes: Sequence[int] = CONTEXT_SIZES,
    seeds: Sequence[int] = SEEDS,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Figs. 5 and 9: `size`, `auroc` and `auprc`. Sizes beyond the labelled normal nodes are left out."""
    sizes = [size for size in sizes if size < (~labels).sum()] or sizes[:1]
    runs = [(size, seed) for size in sizes for seed in seeds]
    found = []
    for done, (size, seed) in enumerate(runs):
        progress(Step(f"Trying {size} normal examples", done / len(runs)))
        found.append(trials(score, labels, [draw_marks(labels, size, 0, seed)]).assign(size=size))
    return pd.concat(found, ignore_index=True)[["size", "auroc", "auprc"]]


def accuracy_by_smoothness(
    profile: Profile, labels: pd.Series, seeds: Sequence[int] = SEEDS, progress: Progress = silent
) -> pd.DataFrame:
    """Figs. 3 and 8: `fifth`, `auroc` and `auprc` of ARC when it is given one fifth of its input features."""
    dense, terms = profile.features.scaled(profile.inputs), profile.features.terms
    wide = (terms.values if terms else sparse.csr_array((len(dense), 0), dtype=np.float32)).tocsc()
    ordered = _in_smoothness_order(profile, dense, wide, progress)
    if len(ordered) < len(FIFTHS):
        raise InputError(f"Fifths need five features that vary, and this graph has {len(ordered)}.")
    context = max(1, min(CONTEXT, (~labels).sum() // 2))
    draws = [draw_marks(labels, context, 0, seed) for seed in seeds]
    found = []
    for done, (fifth, columns) in enumerate(zip(FIFTHS, np.array_split(ordered, len(FIFTHS)), strict=True)):
        progress(Step("Scoring with each fifth of the features", done / len(FIFTHS)))
        narrow, others = columns[columns < dense.shape[1]], columns[columns >= dense.shape[1]]
        part = wide[:, others - dense.shape[1]].tocsr() if len(others) else None
        found.append(trials(_arc_on(profile, dense[:, narrow], part), labels, draws).assign(fifth=fifth))
    return pd.concat(found, ignore_index=True)[["fifth", "auroc", "auprc"]]


def _in_smoothness_order(
    profile: Profile, dense: np.ndarray, wide: sparse.csc_array, progress: Progress
) -> np.ndarray:
    """The columns of [dense | wide] that vary, least smooth first."""
    import torch

    from arc_core.nn.alignment import smoothness
    from arc_core.nn.chunks import chunks

    def measure(values: np.ndarray) -> np.ndarray:
        progress(Step("Ordering the features by smoothness", 0))
        scores = smoothness(torch.from_numpy(values).to(profile.device), profile.adjacency).cpu().numpy()
        return np.where(np.ptp(values, axis=0) > 0, scores, np.nan)

    parts = chunks(wide.shape[1], len(dense), profile.device)
    scores = np.concatenate([measure(dense), *(measure(wide[:, part].toarray()) for part in parts)])
    return np.argsort(scores, kind="stable")[: np.isfinite(scores).sum()]


def _arc_on(profile: Profile, dense: np.ndarray, wide: sparse.csr_array | None) -> Scorer:
    """ARC on the profile's graph, with these features in place of its own."""
    from arc_core.detectors.arc import ARC
    from arc_core.nn.alignment import align

    narrowed = type(profile)(profile.graph, profile.network, profile.device, profile.seed)
    narrowed.features, narrowed.adjacency = profile.features, profile.adjacency
    width = profile.network.architecture.widths[0]
    narrowed.alignment = align(dense, wide, profile.adjacency, width, profile.seed)
    return scorer(ARC(str(profile.device), profile.seed).adopt(narrowed))
