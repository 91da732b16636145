"""The equations and networks of LP-GAD (Tang, Liang and Zhang). Class 0 is normal and class 1 anomalous."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from arc_core.nn.chunks import chunks
from arc_core.nn.sparse import degrees_of, normalised_product

FOLDS = 5
GATE_WIDTH = 8
WIDTH = 64
START_SPREAD = 0.12


def diffuse(adjacency: Tensor, marks: tuple[Tensor, Tensor], hops: int) -> Tensor:
    """Ã^k Y(0) of Eq. 1, as nodes x (hops + 1) x classes. Each class of Y(0) is scaled to a mean of 1.

    A marked node receives nothing from its own fold of the marks, or the gate would learn to read the answer.
    """
    size, device = adjacency.shape[0], adjacency.device
    reached = torch.zeros(size, hops + 1, 2, device=device)
    for label, marked in enumerate(marks):
        folds = torch.arange(len(marked), device=device) % FOLDS
        mass = torch.zeros(size, FOLDS, device=device)
        mass[marked, folds] = size / len(marked)
        heard = (mass == 0).float()
        for hop in range(1, hops + 1):
            mass = normalised_product(adjacency, mass)
            reached[:, hop, label] = (mass * heard).sum(1)
    return reached


def influence(adjacency: Tensor, values: Tensor) -> Tensor:
    """Eq. 3: degree times local density, with squared distances in units of their mean over the edges."""
    degrees, targets = degrees_of(adjacency), adjacency.col_indices()
    sources = torch.repeat_interleave(adjacency.crow_indices().diff(), output_size=len(targets))
    squares = values.new_empty(len(targets))
    for part in chunks(len(targets), values.shape[1], values.device):
        gaps = values.index_select(0, sources[part]).sub_(values.index_select(0, targets[part]))
        squares[part] = gaps.square_().sum(1)
    nearness = squares.div_(-squares.mean().clamp(min=1e-12)).exp_()
    totals = torch.segment_reduce(nearness, "sum", lengths=degrees.long(), initial=0)
    density = torch.where(degrees > 0, totals / degrees, 1)  # a lone node is near only to itself
    return normalised_product(adjacency, torch.ones_like(degrees)[:, None])[:, 0] * density


def clamped(labels: Tensor, known: Tensor) -> Tensor:
    """The constraint of Eq. 5. `known` is 0 or 1 for a marked node and NaN for any other."""
    return torch.where(known.isnan(), labels, known)


def mix(structural: Tensor, attribute: Tensor, alpha: float, known: Tensor) -> Tensor:
    """Eq. 5. Here and below, a label is the share that goes to the anomalous class."""
    return clamped(torch.lerp(attribute, structural, alpha), known)


def prototypes(normal: Tensor, anomalous: Tensor) -> Tensor:
    """Eq. 6: the mean embedding of each class."""
    return torch.stack([normal.mean(0), anomalous.mean(0)])


def similarities(embeddings: Tensor, centres: Tensor) -> Tensor:
    """Z U^T of Eq. 7, between vectors of length 1."""
    return normalize(embeddings, dim=1) @ normalize(centres, dim=1).T


def assign(embeddings: Tensor, centres: Tensor, temperature: float) -> Tensor:
    """J of Eq. 7, kept soft so that the temperature has an effect."""
    return (similarities(embeddings, centres) / temperature).softmax(1)[:, 1]


def jaccard(labels: Tensor, predicted: Tensor) -> Tensor:
    """Gamma of Eq. 7: the overlap of the two sets of nodes called anomalous; 1 if both are empty."""
    first, second = labels > 0.5, predicted > 0.5
    union = (first | second).sum()
    return torch.where(union > 0, (first & second).sum() / union, 1)


def refine(labels: Tensor, assigned: Tensor, gamma: Tensor, known: Tensor) -> Tensor:
    """Eq. 7."""
    return clamped(torch.lerp(assigned, labels, gamma), known)


class HopGate(nn.Module):
    """Eq. 1 and 2. A softmax over the hops replaces the printed ratio, which can divide by zero."""

    def __init__(self, random: torch.Generator) -> None:
        super().__init__()
        self.g = nn.Parameter(torch.randn(2, GATE_WIDTH, generator=random))
        self.b = nn.Parameter(torch.zeros(GATE_WIDTH))
        self.q = nn.Parameter(torch.zeros(GATE_WIDTH))

    def weights(self, reached: Tensor) -> Tensor:
        """Nodes x (hops + 1); each row sums to 1."""
        return (torch.tanh(reached.log1p() @ self.g + self.b) @ self.q).softmax(1)

    def forward(self, reached: Tensor) -> Tensor:
        """The log-odds of the structural label. One unit is added to each class, so no news means even odds.

        Weights and masses are never negative, which leaves the ReLU of Eq. 1 nothing to do.
        """
        hops = reached.shape[1] - 1
        masses = ((self.weights(reached)[:, :, None] * reached).sum(1) / hops).log1p()
        return masses[:, 1] - masses[:, 0]


class Classifier(nn.Module):
    """The MLP of Eq. 4, and the target network: one hidden layer, and a direct path from the first input.

    The hidden weights are learnt as a change from a random start, so weight decay cannot empty the layer.
    """

    start: Tensor
    offsets: Tensor

    def __init__(self, inputs: int, random: torch.Generator) -> None:
        super().__init__()
        self.register_buffer("start", START_SPREAD * torch.randn(inputs, WIDTH, generator=random))
        self.register_buffer("offsets", START_SPREAD * torch.randn(WIDTH, generator=random))
        self.hidden = nn.Parameter(torch.zeros(inputs, WIDTH))
        self.output = nn.Parameter(torch.zeros(WIDTH))
        self.direct = nn.Parameter(torch.ones(()))
        self.bias = nn.Parameter(-torch.ones(()))

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The embeddings Z, and the log-odds of being anomalous."""
        embeddings = torch.addmm(self.offsets, inputs, self.start + self.hidden).relu_()
        return embeddings, embeddings @ self.output + self.direct * inputs[:, 0] + self.bias
