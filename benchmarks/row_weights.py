"""Fits the weights of the row signals on generated tables, and checks them on each family left out."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from arc_core.features import GraphFeatures
from arc_core.features.history import row_signals
from arc_core.features.timeline import Timeline
from arc_core.research.synthetic.events import EVENT_FAMILIES

FAMILIES, SEEDS = ("bank", "cards", "flows", "ratings", "logons"), range(200, 220)
PAIRS = 500  # of a planted and an honest row, from each table
PRIOR, SHRINKAGE = 0.2, 0.05  # towards equal weights, since real fraud is not like ours


def sampled(family: str, seed: int) -> pd.DataFrame:
    """Each signal's surprisals for planted rows, and then for as many honest ones."""
    table, rng = EVENT_FAMILIES[family](seed=seed), np.random.default_rng(seed)
    timeline, schemes = (
        Timeline(table.graph),
        [table.graph.row_positions(each.rows) for each in table.schemes],
    )
    # Half the tables are sampled by scheme, or floods would decide everything.
    planted = np.concatenate([rng.choice(rows, PAIRS) for rows in schemes] if seed % 2 else schemes)
    rows = np.r_[rng.choice(planted, PAIRS), rng.choice(np.flatnonzero(~table.row_labels), PAIRS)]
    signals = row_signals(timeline, GraphFeatures(table.graph).peers(None).codes)
    surprisals = [each.surprisals[each.levels[timeline.events[rows]]] for each in signals]
    return pd.DataFrame(surprisals, [each.name for each in signals]).groupby(level=0).max().T


def fit(tables: np.ndarray) -> np.ndarray:
    """Weights of at least 0 that put the planted row of a pair above the honest one."""
    gaps = (tables[:, :PAIRS] - tables[:, PAIRS:]).reshape(-1, tables.shape[2])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, offset = gaps @ weights, weights - PRIOR
        slope = 2 * SHRINKAGE * offset - gaps.T @ expit(-margins) / len(gaps)
        return np.logaddexp(0, -margins).mean() + SHRINKAGE * offset @ offset, slope

    return minimize(loss, np.full(gaps.shape[1], PRIOR), jac=True, bounds=[(0, None)] * gaps.shape[1]).x


if __name__ == "__main__":
    frame = (
        pd.concat([sampled(family, seed) for family in FAMILIES for seed in SEEDS])
        .fillna(0)
        .sort_index(axis=1)
    )
    tables = frame.to_numpy(float).reshape(len(FAMILIES), len(SEEDS), 2 * PAIRS, -1)
    print(dict(zip(frame, fit(np.concatenate(list(tables))).round(2).tolist(), strict=True)))
    labels = np.arange(2 * PAIRS) < PAIRS
    for number, family in enumerate(FAMILIES):
        weights = fit(np.concatenate(list(np.delete(tables, number, axis=0))))
        auroc = np.mean([roc_auc_score(labels, table @ weights) for table in tables[number]])
        print(f"{family}, left out: AUROC {100 * auroc:.1f}")
