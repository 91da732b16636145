"""Summaries of a number in the event rows. Sums in different currencies are never taken as one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from arc_core.features.feature import Feature, ratio
from arc_core.features.sides import OUTGOING, Side
from arc_core.features.units import Unit
from arc_core.graph import NOBODY, Graph

SAMPLE = 20_000  # rows that tell whether a column is money


def amount_features(name: str, graph: Graph, sides: list[Side]) -> Iterator[Feature]:
    """Mean, standard deviation, lowest, highest and total of the row column `name`, on each side."""
    cells, note = comparable_amounts(graph, name)
    feature = partial(Feature, note=note)
    volumes = []
    for side in sides:
        owners, values = side.known(cells)
        count, total = side.total(owners), side.total(owners, values)
        mean = ratio(total, count)
        lowest, highest = (side.extreme(pick, owners, values) for pick in (np.minimum, np.maximum))
        with np.errstate(over="ignore", invalid="ignore"):
            # In units of each node's own range, so that no square overflows and equal values give exactly 0.
            extent = highest - lowest
            gaps = (values - mean[owners]) / np.where(extent > 0, extent, np.inf)[owners]
            deviation = extent * side.deviation(owners, gaps, count)
            of_sample = deviation * np.sqrt(ratio(count, count - 1))  # as a spreadsheet gives it
        yield feature(f"mean {name}{side.suffix}", mean, support=count)
        yield feature(
            f"standard deviation of {name}{side.suffix}",
            of_sample,
            priority=0.7,
            support=count,
            scored=deviation,
        )
        yield feature(f"lowest {name}{side.suffix}", lowest, priority=0.7, support=count)
        yield feature(f"highest {name}{side.suffix}", highest, priority=0.8, support=count)
        yield feature(f"total {name}{side.suffix}", total, priority=0.8)
        volumes.append(side.total(owners, np.abs(values)) if (values < 0).any() else total)
    if sides[0].suffix == OUTGOING:
        loops = (graph.sources == graph.targets) & (graph.sources != NOBODY) & np.isfinite(cells)
        twice = sides[0].total(graph.sources[loops], np.abs(cells[loops]))
        with np.errstate(over="ignore", invalid="ignore"):
            share = ratio(volumes[0], volumes[0] + volumes[1] - twice).clip(max=1)
        note = ", ".join(filter(None, [note, "signs ignored" if (cells < 0).any() else ""]))
        yield Feature(
            f"share of its {name} that is outgoing", share, Unit.SHARE, support=graph.degrees, note=note
        )


def comparable_amounts(graph: Graph, name: str) -> tuple[np.ndarray, str]:
    """The row column `name` as floats, and a note on their unit if that is not the file's.

    Money in several currencies is given in multiples of the median size of its currency's non-zero sums.
    """
    cells = graph.rows.frame[name].to_numpy(float, na_value=np.nan)
    if graph.currency_column is None:
        return cells, ""
    currencies, names = pd.factorize(graph.rows.frame[graph.currency_column], use_na_sentinel=False)
    if len(names) < 2:
        return cells, ""
    sizes = pd.Series(np.abs(cells)).where(np.isfinite(cells) & (cells != 0))
    medians = sizes.groupby(currencies).median().fillna(1).to_numpy()[currencies]
    if name != graph.amount_column:  # such as a fee: it is money if its size follows the currency
        levels, usual = (np.log(values[:: -(-len(cells) // SAMPLE)]) for values in (sizes, medians))
        if not (levels - usual).var() < 0.9 * levels.var():
            return cells, ""
    return cells / medians, f"in multiples of the median {name} in the same {graph.currency_column}"
