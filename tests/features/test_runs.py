import numpy as np
import pandas as pd
import pytest

from arc_core.features.runs import Runs


@pytest.mark.parametrize("seed", range(5))
def test_runs_agree_with_pandas(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"a": rng.integers(-1, 5, 200), "b": rng.integers(3, size=200), "value": rng.random(200)}
    )
    runs, values = Runs.by(frame["a"].to_numpy(), frame["b"].to_numpy()), frame["value"].to_numpy()
    groups = frame.reset_index().groupby(["a", "b"])
    assert runs.items.tolist() == frame.sort_values(["a", "b"], kind="stable").index.tolist()
    assert runs.lasts.tolist() == groups["index"].last().tolist()
    assert runs.best(values).tolist() == groups["value"].idxmax().tolist()
    assert runs.spread(runs.total(values)) == pytest.approx(groups["value"].transform("sum").to_numpy())
    nearby = groups["value"].transform(lambda own: own.rolling(5, 1, center=True).sum()) - values
    assert runs.around(values, 2) == pytest.approx(nearby.to_numpy())
    assert runs.having(values > 0.8).sizes.tolist() == frame[values > 0.8].groupby(["a", "b"]).size().tolist()
