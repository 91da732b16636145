"""Trains ARC+'s fusion, and checks it against the plain sum on families of graphs that it has not seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from arc_core.detectors.marks import Marks
from arc_core.detectors.profile import Profile
from arc_core.inspection.trials import accuracy, draw_marks
from arc_core.nn.fusion import SIGNALS, Fusion
from arc_core.research.training.corpus import Lesson, balance

DRAWS = 4
ANOMALOUS_SAMPLE, NORMAL_SAMPLE = 64, 192
STEPS = 60
LEARNING_RATE = 0.1
PULL_TO_PLAIN = 0.002
TOP_SHARE = 0.05  # the loss cares most whether an anomaly outranks all but this share of normal nodes


@dataclass(frozen=True, eq=False)
class Episodes:
    """The surprises of a lesson's labelled nodes under several draws of normal marks."""

    lesson: Lesson
    marked: list[list[str]]
    surprises: Tensor  # draws x labelled nodes x signals
    trust: Tensor

    @classmethod
    def of(cls, lesson: Lesson, profile: Profile) -> Episodes:
        graph, signals = lesson.graph, profile.signals
        count = min(10, int((~lesson.labels).sum()) - 1)
        marked = [draw_marks(lesson.labels, count, 0, seed)[0] for seed in range(DRAWS)]
        absent = torch.zeros(graph.num_nodes, device=profile.device)
        draws = []
        for normal in marked:
            found = signals.surprises(profile.context(Marks.on(graph, normal, ())))
            draws.append(torch.stack([found.get(name, absent) for name in SIGNALS], dim=1).cpu())
        trust = torch.tensor([signals.trust.get(name, 0.0) for name in SIGNALS])
        return cls(lesson, marked, torch.stack(draws)[:, graph.positions(lesson.labels.index)], trust)

    def sample(self, rng: np.random.Generator) -> Tensor:
        odd = self.lesson.labels.to_numpy()
        rows = (
            rng.choice(np.flatnonzero(odd), ANOMALOUS_SAMPLE),
            rng.choice(np.flatnonzero(~odd), NORMAL_SAMPLE),
        )
        return self.surprises[:, np.concatenate(rows)]

    @torch.no_grad()
    def accuracy(self, fusion: Fusion) -> np.ndarray:
        labels, draws = self.lesson.labels, (self.surprises @ fusion(self.trust)).numpy()
        found = zip(draws, self.marked, strict=True)
        return np.mean(
            [accuracy(pd.Series(scores, labels.index), labels, marked) for scores, marked in found], 0
        )


def fit_fusion(episodes: list[Episodes], seed: int) -> Fusion:
    rng = np.random.default_rng(seed)
    fusion = Fusion()
    optimiser = torch.optim.Adam(fusion.parameters(), LEARNING_RATE)
    importance = torch.from_numpy(balance([each.lesson for each in episodes]))
    trust = torch.stack([each.trust for each in episodes])
    for _ in range(STEPS):
        scores = torch.einsum(
            "gdns,gs->gdn", torch.stack([each.sample(rng) for each in episodes]), fusion(trust)
        )
        odd, normal = scores.split([ANOMALOUS_SAMPLE, NORMAL_SAMPLE], dim=-1)
        sharpness = 3 / (normal.var(-1) + 1e-6).sqrt()[..., None, None]
        outranked = torch.sigmoid(sharpness * (normal[..., None, :] - odd[..., None])).mean(-1)
        loss = ((outranked / (outranked + TOP_SHARE)).mean((1, 2)) * importance).sum() / 2
        optimiser.zero_grad()
        (loss + PULL_TO_PLAIN * fusion.log_weights.square().sum()).backward()
        optimiser.step()
    return fusion


def cross_validate(episodes: list[Episodes], seed: int) -> pd.DataFrame:
    """For each lesson, the accuracy of the plain sum and of a fusion fitted without the lesson's family."""
    families = dict.fromkeys(each.lesson.family for each in episodes)
    fusions = {
        family: fit_fusion([each for each in episodes if each.lesson.family != family], seed)
        for family in families
    }
    rows = [np.r_[each.accuracy(Fusion()), each.accuracy(fusions[each.lesson.family])] for each in episodes]
    return pd.DataFrame(rows, columns=["plain AUROC", "plain AUPRC", "trained AUROC", "trained AUPRC"])
