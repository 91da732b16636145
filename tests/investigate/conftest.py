import numpy as np
import pandas as pd
import pytest

from tests.tables import payments


@pytest.fixture
def tangle():
    """Random payments with all that is awkward: ties, two currencies, refunds, blanks and self-payments."""

    def table(seed, nodes=12, rows=150):
        rng = np.random.default_rng(seed)
        ends = rng.choice([*(f"n{node}" for node in range(nodes)), None], (rows, 2))
        amounts = rng.lognormal(4, 1, rows).round(2) * rng.choice([1] * 9 + [-1], rows)
        frame = payments(*zip(*ends.T, rng.integers(80, size=rows) / 2, amounts, strict=True), background=[])
        frame["currency"] = pd.Categorical(rng.choice(["EUR", "EUR", "USD"], rows))
        frame.loc[rng.random(rows) < 0.03, "time"] = pd.NaT
        return frame.sample(frac=1, random_state=seed, ignore_index=True)

    return table
