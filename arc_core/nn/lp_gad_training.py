"""LP-GAD's training loop, for the nodes of one kind."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.special import entr

from arc_core.errors import InputError
from arc_core.nn import lp_gad
from arc_core.nn.chunks import chunks

MARK_ROWS, SAMPLED_ROWS = 128, 512  # an epoch sees this many marks of each class, and of all nodes
NOISE_ROWS = 4099  # a prime, so that a mark meets other noise in each epoch
REPORT_EVERY = 5
RECORDED_ROWS = 2000


@dataclass(frozen=True)
class Recipe:
    hops: int = 2
    alpha: float = 0.3
    temperature: float = 0.1
    epochs: int = 100
    rate: float = 0.01
    decay: float = 1.5  # divided by the number of anomalous marks
    noise: float = 0.3
    warm_up: float = 0.3  # the share of the epochs before pseudo-labels count
    pseudo_weight: float = 0.5
    prototypes: bool = True

    def __post_init__(self) -> None:
        for name, valid, wanted in [
            ("hops", isinstance(self.hops, Integral) and self.hops >= 1, "a whole number, 1 or more"),
            ("epochs", isinstance(self.epochs, Integral) and self.epochs >= 1, "a whole number, 1 or more"),
            ("alpha", 0 <= self.alpha <= 1, "a number from 0 to 1"),
            ("temperature", 1e-6 <= self.temperature < math.inf, "a number above 0, such as 0.1"),
        ]:
            if not valid:
                raise InputError(f"LP-GAD's {name} cannot be {getattr(self, name)!r}. Give {wanted}.")


@dataclass(frozen=True, eq=False)
class Task:
    """One row for each node."""

    inputs: Tensor  # the first column is the opinion that training starts from
    reached: Tensor  # from `lp_gad.diffuse`
    influence: Tensor  # with a mean of 1
    normal: Tensor  # row numbers
    anomalous: Tensor
    evidence: float  # how many confirmed anomalies the anomalous rows are worth


@dataclass(frozen=True, eq=False)
class Record:
    """What training found. The last four have an entry for each of `rows`: marks, top scores and a sample."""

    hop_weights: np.ndarray  # Eq. 2 for hops 0 to K, averaged over the recorded rows that marks reach
    gammas: np.ndarray  # Eq. 7, for each epoch
    warm_up: int  # epochs
    between_prototypes: float  # their cosine
    rows: np.ndarray
    structural: np.ndarray
    attribute: np.ndarray
    similarities: np.ndarray  # the cosines to the normal and to the anomalous prototype


class Trainer(nn.Module):
    """All randomness is drawn beforehand on the CPU, so every device follows the same course."""

    def __init__(self, task: Task, recipe: Recipe, seed: int) -> None:
        super().__init__()
        random = torch.Generator().manual_seed(seed)
        (size, width), device = task.inputs.shape, task.inputs.device
        self.task, self.recipe = task, recipe
        self.gate = lp_gad.HopGate(random)
        self.attribute = lp_gad.Classifier(width, random)
        self.target = lp_gad.Classifier(width, random)
        self.to(device)
        self.shuffled = torch.randperm(size, generator=random).to(device)
        self.noise = (recipe.noise * torch.randn(NOISE_ROWS, width, generator=random)).to(device)
        self.known = torch.full((size,), torch.nan, device=device)
        self.known.index_fill_(0, task.normal, 0).index_fill_(0, task.anomalous, 1)
        self.gammas = torch.zeros(recipe.epochs, device=device)
        self.warm_up = int(recipe.warm_up * recipe.epochs)

    @torch.enable_grad()
    def run(self, report: Callable[[float, float], None]) -> None:
        """`report` gets the share done and the loss. Nothing else leaves the device."""
        recipe = self.recipe
        decayed = [weight for net in (self.attribute, self.target) for weight in (net.hidden, net.output)]
        free = [weight for net in (self.attribute, self.target) for weight in (net.direct, net.bias)]
        groups: list[dict] = [
            {"params": decayed, "weight_decay": recipe.decay / self.task.evidence},
            {"params": free},
            {"params": self.gate.parameters(), "lr": 4 * recipe.rate},
        ]
        optimiser = torch.optim.Adam(groups, lr=recipe.rate, fused=True)
        for epoch in range(recipe.epochs):
            optimiser.zero_grad()
            loss = self.loss(epoch)
            loss.backward()
            optimiser.step()
            if epoch % REPORT_EVERY == 0 or epoch == recipe.epochs - 1:
                report((epoch + 1) / recipe.epochs, loss.item())

    def loss(self, epoch: int) -> Tensor:
        task, recipe = self.task, self.recipe
        sizes = [MARK_ROWS, MARK_ROWS, SAMPLED_ROWS]
        pools = task.normal, task.anomalous, self.shuffled
        rows = torch.cat([_turn(pool, size, epoch) for pool, size in zip(pools, sizes, strict=True)])
        inputs = task.inputs.index_select(0, rows) + _turn(self.noise, len(rows), epoch)
        structural, attribute = self._generate(rows, inputs)
        embeddings, logits = self.target(inputs)
        known, sampled = self.known[rows], slice(2 * MARK_ROWS, None)

        with torch.no_grad():
            labels = lp_gad.mix(structural.sigmoid(), attribute.sigmoid(), recipe.alpha, known)
            gamma = self.gammas[epoch] = lp_gad.jaccard(labels[sampled], logits[sampled].sigmoid())
            if recipe.prototypes:
                centres = lp_gad.prototypes(*embeddings.split(sizes)[:2])
                assigned = lp_gad.assign(embeddings, centres, recipe.temperature)
                labels = lp_gad.refine(labels, assigned, gamma, known)

        # Most nodes are normal, so the sample makes up half of the normal class.
        errors = cross_entropy(
            torch.stack([structural, attribute, logits]), known.nan_to_num(0).expand(3, -1), reduction="none"
        )
        normal, anomalous, crowd = (part.mean() for part in errors.sum(0).split(sizes))
        loss = anomalous / 2 + (normal + crowd) / 4
        if epoch < self.warm_up:
            return loss
        # Less the labels' own entropy, which has no gradient and would only make the reported loss jump.
        entropy = entr(torch.stack([labels, 1 - labels])[:, sampled].clamp(min=0)).sum(0).mean()
        return loss + recipe.pseudo_weight * (cross_entropy(logits[sampled], labels[sampled]) - entropy)

    @torch.no_grad()
    def logits(self) -> Tensor:
        inputs = self.task.inputs
        parts = chunks(len(inputs), lp_gad.WIDTH, inputs.device)
        return torch.cat([self.target(inputs[part])[1] for part in parts])

    @torch.no_grad()
    def record(self, logits: Tensor) -> Record:
        task = self.task
        marks = task.normal[:RECORDED_ROWS], task.anomalous[:RECORDED_ROWS]
        top = logits.topk(min(len(logits), RECORDED_ROWS // 20)).indices
        rows = torch.cat([*marks, top, self.shuffled[:RECORDED_ROWS]]).unique()
        inputs, reached = task.inputs[rows], task.reached[rows]
        structural, attribute = self._generate(rows, inputs)
        centres = lp_gad.prototypes(*(self.target(task.inputs[marked])[0] for marked in marks))
        heard = (reached.sum((1, 2)) > 0) + 1e-9
        return Record(
            (heard @ self.gate.weights(reached) / heard.sum()).cpu().numpy(),
            self.gammas.cpu().numpy(),
            self.warm_up,
            lp_gad.similarities(centres, centres)[0, 1].item(),
            rows.cpu().numpy(),
            structural.sigmoid().cpu().numpy(),
            attribute.sigmoid().cpu().numpy(),
            lp_gad.similarities(self.target(inputs)[0], centres).cpu().numpy(),
        )

    def _generate(self, rows: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of the structural labels (Eq. 1) and of the attribute labels (Eq. 4)."""
        task = self.task
        return self.gate(task.reached[rows]), self.attribute(task.influence[rows, None] * inputs)[1]


def _turn(pool: Tensor, count: int, epoch: int) -> Tensor:
    """The epoch's rows of a pool that is gone through again and again."""
    return pool.index_select(
        0, torch.arange(epoch * count, (epoch + 1) * count, device=pool.device) % len(pool)
    )
