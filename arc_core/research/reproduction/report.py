"""Lays the measured figures out beside the published ones."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from arc_core.research.reproduction import published
from arc_core.research.reproduction.experiments import TESTED, Experiments

# Title, experiment, metric and published figures.
TABLES = [
    ("ARC, Table 1: AUROC with 10 normal marks", "arc", "auroc", published.ARC["auroc"]),
    ("ARC, Table 4: AUPRC with 10 normal marks", "arc", "auprc", published.ARC["auprc"]),
    ("ARC, Tables 2 and 5: AUROC of the ablations", "ablation", "auroc", published.ARC["auroc"]),
    ("ARC, Table 6: AUPRC of the ablations", "ablation", "auprc", published.ARC["auprc"]),
    ("ARC, Figures 5 and 9: AUROC by number of normal marks", "context", "auroc", None),
    ("ARC, Figures 5 and 9: AUPRC by number of normal marks", "context", "auprc", None),
    ("ARC, Figures 3 and 8: AUROC by fifth of the features, least smooth first", "smoothness", "auroc", None),
    ("LP-GAD, Table 1: AUROC with 80 normal and 20 anomalous marks", "lp-gad", "auroc", published.LP_GAD),
]


def paragraphs(done: Experiments) -> Iterator[str]:
    missing = [name for name in TESTED if name not in done.paths]
    yield (
        f"In percent: the mean and standard deviation over {len(done.seeds)} draws of marks.\n"
        f"Not found, so not measured: {', '.join(missing) or 'none'}.\n"
        "The ablations keep the pretrained weights and are not trained again.\n"
        f"The classifier of w/o C was fitted on {', '.join(done.training) or 'generated graphs'}."
    )
    printed = published.SIZES.loc[done.sizes.index]
    sizes = done.sizes.astype(str) + printed.map(" ({})".format).where(printed != done.sizes, "")
    yield f"The files, with ARC's Table 3 in brackets where it differs\n{sizes.T.to_string()}"
    for title, experiment, metric, figures in TABLES:
        if len(measured := done.figures[done.figures["experiment"] == experiment]):
            yield f"{title}\n{beside(measured, metric, figures).to_string()}"


def beside(measured: pd.DataFrame, metric: str, printed: pd.DataFrame | None) -> pd.DataFrame:
    """Variants by graphs, with each published row above its measured one."""
    rows = {}
    for variant, part in measured.groupby("variant", sort=False):
        draws = part.groupby("graph", sort=False)[metric]
        if printed is not None and variant in printed:
            rows[f"{variant}, published"] = printed[variant].dropna().map("{:.2f}".format)
        rows[str(variant)] = draws.mean().map("{:.1f}".format) + draws.std(ddof=0).map(" ± {:.1f}".format)
    return pd.DataFrame(rows).loc[measured["graph"].unique()].fillna("-").rename_axis(None).T
