"""Trains ARC+'s fusion, and checks it against the plain sum on families of graphs that it has not seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from arc_core.detectors.config import Config
from arc_core.detectors.ensemble import Ensemble
from arc_core.detectors.marks import Marks
from arc_core.detectors.profile import Profile
from arc_core.detectors.suggestions import normal_context
from arc_core.inspection.trials import accuracy, draw_marks
from arc_core.nn.fusion import Fusion
from arc_core.research.training.corpus import Dataset, balance

DRAWS = 4
ANOMALOUS_SAMPLE, NORMAL_SAMPLE = 64, 192
STEPS = 60
LEARNING_RATE = 0.1
PULL_TO_PLAIN = 0.002
TOP_SHARE = 0.05  # the loss cares most whether an anomaly outranks all but this share of normal nodes


@dataclass(frozen=True, eq=False)
class Episodes:
    """The tail scores of a dataset's labelled nodes under several draws of normal marks."""

    dataset: Dataset
    marked: list[list[str]]
    tails: Tensor  # draws x labelled nodes x signals
    trust: dict[str, float]  # of the signals that the graph has, in the same order

    @classmethod
    def of(cls, dataset: Dataset, profile: Profile) -> Episodes:
        graph, ensemble = dataset.graph, Ensemble(profile, Config())
        count = min(10, int((~dataset.labels).sum()) - 1)
        marked = [draw_marks(dataset.labels, count, 0, seed)[0] for seed in range(DRAWS)]
        trust, draws = ensemble.trust, []
        for normal in marked:
            context = normal_context(Marks.on(graph, normal, ()), lambda: ensemble.suggested, ensemble.kinds)
            tails = ensemble.tails(context)
            draws.append(torch.stack([tails[name] for name in trust], dim=1).cpu())
        return cls(dataset, marked, torch.stack(draws)[:, graph.positions(dataset.labels.index)], trust)

    def sample(self, rng: np.random.Generator) -> Tensor:
        odd = self.dataset.labels.to_numpy()
        rows = (
            rng.choice(np.flatnonzero(odd), ANOMALOUS_SAMPLE),
            rng.choice(np.flatnonzero(~odd), NORMAL_SAMPLE),
        )
        return self.tails[:, np.concatenate(rows)]

    @torch.no_grad()
    def accuracy(self, fusion: Fusion) -> np.ndarray:
        labels, draws = self.dataset.labels, (self.tails @ fusion(self.trust)).numpy()
        found = zip(draws, self.marked, strict=True)
        return np.mean(
            [accuracy(pd.Series(scores, labels.index), labels, marked) for scores, marked in found], 0
        )


def signal_names(episodes: list[Episodes]) -> list[str]:
    return sorted({name for each in episodes for name in each.trust})


def fit_fusion(episodes: list[Episodes], seed: int) -> Fusion:
    rng = np.random.default_rng(seed)
    fusion = Fusion(signal_names(episodes))
    optimiser = torch.optim.Adam(fusion.parameters(), LEARNING_RATE)
    importance = torch.from_numpy(balance([each.dataset for each in episodes]))
    for _ in range(STEPS):
        scores = torch.stack([each.sample(rng) @ fusion(each.trust) for each in episodes])
        odd, normal = scores.split([ANOMALOUS_SAMPLE, NORMAL_SAMPLE], dim=-1)
        sharpness = 3 / (normal.var(-1) + 1e-6).sqrt()[..., None, None]
        outranked = torch.sigmoid(sharpness * (normal[..., None, :] - odd[..., None])).mean(-1)
        loss = ((outranked / (outranked + TOP_SHARE)).mean((1, 2)) * importance).sum() / 2
        optimiser.zero_grad()
        (loss + PULL_TO_PLAIN * torch.stack(list(fusion.parameters())).square().sum()).backward()
        optimiser.step()
    return fusion


def cross_validate(episodes: list[Episodes], seed: int) -> pd.DataFrame:
    """For each dataset, the accuracy of the plain sum and of a fusion fitted without the dataset's family."""
    families = dict.fromkeys(each.dataset.family for each in episodes)
    fusions = {
        family: fit_fusion([each for each in episodes if each.dataset.family != family], seed)
        for family in families
    }
    rows = [np.r_[each.accuracy(Fusion()), each.accuracy(fusions[each.dataset.family])] for each in episodes]
    return pd.DataFrame(rows, columns=["plain AUROC", "plain AUPRC", "trained AUROC", "trained AUPRC"])
