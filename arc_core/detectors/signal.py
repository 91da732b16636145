"""One measure of how odd each node is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from arc_core.detectors.config import Config
from arc_core.detectors.view import View
from arc_core.nn.attention import NearestAttention


@dataclass(frozen=True, eq=False)
class Signal:
    name: str  # the key of its pretrained weight
    source: str  # under which the analyst sees its share of a score
    measure: View | Tensor  # the drift from the normal context in a view, or fixed values; higher is odder
    trust: float = 1.0  # how far it can be relied on in this graph, 0 to 1
    calibrated: bool = False  # fixed values that, times `trust`, are added to the score as they are


def view_signal(name: str, embeddings: Tensor, config: Config) -> Iterator[Signal]:
    """The drift in a view whose attention falls with distance; nothing if the embeddings do not vary."""
    sizes = torch.linalg.vector_norm(embeddings, dim=1)
    width, size = embeddings.shape[1], float(sizes.sum() / (sizes > 0).sum().clamp(min=1))
    if size > 1e-5:
        view = View(embeddings, NearestAttention(reach=size**2))
        yield Signal(name, name, view, width / (width + config.half_trust_width))
