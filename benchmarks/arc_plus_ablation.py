"""What each part of ARC+ adds: the change in AUROC / AUPRC without it, as a Markdown table for each budget.

python benchmarks/arc_plus_ablation.py TRAINING_FOLDER [--seeds 3]

The graphs are those of pre-training, with other seeds for what is injected and generated.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from arc_core.detectors.arc import ARC
from arc_core.detectors.arc_plus import ARCPlus
from arc_core.detectors.config import Config, LearnerConfig
from arc_core.inspection.trials import draw_marks, scorer, trials
from arc_core.research.training.corpus import training_corpus

GENERATED_SIZE, CORPUS_SEED = 3000, 20
HUB_SHARE, TOP_SHARE = 0.02, 0.01
SIGNALS = (
    "residual",
    "attributes",
    "structure",
    "activity",
    "company",
    "cohesion",
    "near affinity",
    "far affinity",
)
LABEL_FREE = {
    **{f"No {name}": Config(without=(name,)) for name in SIGNALS},
    "No extremes and cliques": Config(without=("extreme attributes", "extreme activity", "clique")),
    "No peer discount": Config(peer_discount=0),
    "No degree discount": Config(degree_discount=0),
    "No suggested nodes mixed in": Config(suggestion_weight=0),
}
LEARNT = {
    f"No {name}": Config(learner=LearnerConfig(without=(name,)))
    for name in ("discriminant", "proximity", "trees")
}
VARIANTS = {(10, 0): LABEL_FREE, (10, 5): LEARNT, (80, 20): LEARNT}


def measure(folder: Path, seeds: int) -> pd.DataFrame:
    rows = []
    for dataset in training_corpus(folder, GENERATED_SIZE, CORPUS_SEED):
        graph, labels = dataset.graph, dataset.labels
        profile = ARC().fit(graph).profile
        degrees = pd.Series(graph.degrees, graph.ids)[labels.index]
        honest_hubs = (degrees >= degrees.quantile(1 - HUB_SHARE)) & ~labels
        for budget, variants in VARIANTS.items():
            draws = [draw_marks(labels, *budget, seed) for seed in range(seeds)]
            for name, config in ({"ARC+": Config()} | variants).items():
                score = scorer(ARCPlus(config=config).adopt(profile))
                top = score(*draws[0])[labels.index].nlargest(int(TOP_SHARE * len(labels)))
                figures = *trials(score, labels, draws).mean(), 100 * np.mean(honest_hubs[top.index])
                rows.append(("{}+{}".format(*budget), name, dataset.source, dataset.family, *figures))
    return pd.DataFrame(rows, columns=["budget", "variant", "source", "family", "auroc", "auprc", "hubs"])


def markdown(budget: str, figures: pd.DataFrame) -> str:
    """Families weigh equally within a source of labels, and sources in the mean."""
    families = figures.groupby(["variant", "source", "family"], sort=False).mean(numeric_only=True)
    table = families.groupby(["variant", "source"], sort=False).mean().unstack()
    sources = [*table["auroc"].columns, "mean"]
    for metric in "auroc", "auprc", "hubs":
        table[metric, "mean"] = table[metric].mean(axis=1)
    lines = [[budget, *sources, "honest hubs in the top 1%"], ["---"] * (len(sources) + 2)]
    for name, row in table.iterrows():
        shown, form = (
            (row, "{:.1f} / {:.1f}") if name == "ARC+" else (row - table.loc["ARC+"], "{:+.1f} / {:+.1f}")
        )
        cells = [form.format(shown["auroc", source], shown["auprc", source]) for source in sources]
        lines.append([name, *cells, f"{row['hubs', 'mean']:.0f}%"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for budget, figures in measure(arguments.folder, arguments.seeds).groupby("budget", sort=False):
        print(markdown(budget, figures), end="\n\n")


if __name__ == "__main__":
    main()
