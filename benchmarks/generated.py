"""ARC+ with no marks on generated event tables, of seeds on which no constant was chosen."""

from __future__ import annotations

import pandas as pd

from arc_core.detectors import make_detector
from arc_core.research.evaluation.scenarios import judge
from arc_core.research.synthetic.events import EVENT_FAMILIES

SEEDS = range(1000, 1010)


def measured(family: str, seed: int) -> dict[str, float]:
    planted, clean = (EVENT_FAMILIES[family](seed=seed, typologies=each) for each in (None, ()))
    result, honest = (make_detector("arc+").fit(table.graph).score() for table in (planted, clean))
    found = judge(result, *planted.truth())
    return {
        "row AP": found["AP of the planted rows"],
        "schemes in 30 patterns, %": 100 * found["schemes among the first 30 patterns"] / found["schemes"],
        "planted nodes flagged, %": 100 * found["planted nodes flagged"] / found["planted nodes"],
        "flags that are right, %": 100 * found["planted nodes flagged"] / max(found["nodes flagged"], 1),
        "flags without schemes, % of nodes": 100 * len(honest.flagged()) / clean.graph.num_nodes,
    }


if __name__ == "__main__":
    means = {
        family: pd.DataFrame(measured(family, seed) for seed in SEEDS).mean() for family in EVENT_FAMILIES
    }
    print(pd.DataFrame(means).round(1).to_string())
