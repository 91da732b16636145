"""Lays measured figures out as tables."""

import pandas as pd

from arc_core.detectors import DETECTORS

COLUMNS = ["method", "graph", "setting", "draw", "metric", "value"]  # of the figures
# The literature reports means over these public graphs. They only add rows to the tables.
GROUPS = {
    "paper graphs": ["cora", "citeseer", "facebook", "reddit", "amazon"],
    "field graphs": ["facebook", "reddit", "amazon", "books", "tolokers", "bitcoin_otc", "amlsim"],
}


def tables(figures: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each method and metric, graphs by settings: the mean and standard deviation of the draws."""
    found = {}
    for (method, metric), part in figures.groupby(["method", "metric"], sort=False):
        draws = part.pivot_table("value", "graph", ["setting", "draw"], sort=False)
        groups = {"all graphs": list(draws.index)} if len(draws) > 1 else {}
        groups |= {name: graphs for name, graphs in GROUPS.items() if set(graphs) <= set(draws.index)}
        means = {f"mean of {name}": draws.loc[graphs].mean(skipna=False) for name, graphs in groups.items()}
        by_setting = pd.concat([draws.T, pd.DataFrame(means, draws.columns)], axis=1).groupby(
            level=0, sort=False
        )
        mean, spread = by_setting.mean().T, by_setting.std(ddof=0).T
        cells = mean.map("{:.1f}".format) + spread.map(" ± {:.1f}".format)
        found[f"{DETECTORS.get(method, method)}: {metric}"] = cells.where(mean.notna(), "-").rename_axis(
            columns=None
        )
    return found


def scenario_tables(figures: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each method, figures by scenarios."""
    found = {}
    for method, part in figures.groupby("method", sort=False):
        values = part.pivot_table("value", "metric", "graph", sort=False).rename_axis(
            index=None, columns=None
        )
        found[f"{DETECTORS[method]}: scenarios"] = values.map(lambda value: f"{round(value, 1):g}").where(
            values.notna(), "-"
        )
    return found
