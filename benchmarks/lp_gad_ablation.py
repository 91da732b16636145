"""What each part of LP-GAD adds: mean AUROC in percent, as a Markdown table for each budget of marks.

python benchmarks/lp_gad_ablation.py FOLDER_OR_GRAPH... [--budgets 10+5 80+20] [--seeds 10]
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import Tensor

from arc_core.detectors.arc_plus import ARCPlus
from arc_core.detectors.base import Detector
from arc_core.detectors.lp_gad import LPGAD
from arc_core.detectors.result import Result
from arc_core.features import Kind
from arc_core.inspection.trials import draw_marks, scorer, trials
from arc_core.research.evaluation.folder import labelled_graphs


class WithoutScore(LPGAD):
    """The networks get ARC+'s signals and the features, but not its score to start from."""

    def _inputs(self, start: Result, kind: Kind, normal: Tensor, anomalous: Tensor) -> Tensor:
        inputs = super()._inputs(start, kind, normal, anomalous)
        inputs[:, 0] = 0
        return inputs


class RawFeatures(LPGAD):
    """The networks get the aligned features and nothing else, as in the paper."""

    def _inputs(self, start: Result, kind: Kind, normal: Tensor, anomalous: Tensor) -> Tensor:
        values = self.profile.alignment.values[kind.nodes]
        values = (values - values.mean(0)) * (10 / values.var(0).sum()).sqrt()  # as large as the usual inputs
        return torch.cat([torch.zeros_like(values[:, :1]), values], dim=1)


def changed(**settings: Any) -> LPGAD:
    detector = LPGAD()
    detector.recipe = replace(detector.recipe, **settings)
    return detector


def variants() -> dict[str, Detector]:
    return {
        "LP-GAD": LPGAD(),
        "No structural labels": changed(alpha=0.0),
        "No attribute labels": changed(alpha=1.0),
        "No prototypes": changed(prototypes=False),
        "No pseudo-labels": changed(pseudo_weight=0.0),
        "Without ARC+'s score": WithoutScore(),
        "Raw features only": RawFeatures(),
        "ARC+ (no training)": ARCPlus(),
    }


def markdown(title: str, table: pd.DataFrame) -> str:
    rows = [[title, *table.columns], ["---"] * (1 + table.shape[1])]
    rows += [[name, *(f"{value:.1f}" for value in row)] for name, row in table.iterrows()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--budgets", nargs="+", default=["80+20"], help="normal+anomalous marks")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()

    detectors = variants()
    tables = {budget: pd.DataFrame(index=list(detectors)) for budget in arguments.budgets}
    for name, graph, labels in (each for path in arguments.graphs for each in labelled_graphs(path)):
        profile = ARCPlus().fit(graph).profile
        for budget, table in tables.items():
            normal, anomalous = map(int, budget.split("+"))
            draws = [draw_marks(labels, normal, anomalous, seed) for seed in range(arguments.seeds)]
            table[name] = [
                trials(scorer(detector.adopt(profile)), labels, draws).auroc.mean()
                for detector in detectors.values()
            ]
    for budget, table in tables.items():
        print(markdown(budget, table.assign(mean=table.mean(axis=1))), end="\n\n")


if __name__ == "__main__":
    main()
