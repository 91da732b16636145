"""One way of looking at the nodes, and how far each drifts from the normal context when so seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from arc_core.features import Rows
from arc_core.nn.attention import Attention


@dataclass(frozen=True, eq=False)
class Context:
    """The normal examples of each kind of node."""

    groups: list[Rows]
    examples: list[np.ndarray]

    @property
    def positions(self) -> np.ndarray:
        return np.concatenate(self.examples)


def members(group: Rows, positions: np.ndarray) -> np.ndarray:
    """Which of these positions are in the group."""
    if isinstance(group, slice):
        return np.ones(len(positions), bool)
    return group[np.searchsorted(group, positions).clip(max=len(group) - 1)] == positions


def within(group: Rows, positions: np.ndarray) -> np.ndarray:
    """Those of the positions that are in the group, as row numbers within it."""
    return (
        positions
        if isinstance(group, slice)
        else np.searchsorted(group, positions[members(group, positions)])
    )


@dataclass(frozen=True, eq=False)
class View:
    embeddings: Tensor
    attention: Attention

    def drift(self, context: Context) -> Tensor:
        """Each node's distance from its reconstruction. An example is rebuilt from the others only."""
        drifts = self.embeddings.new_empty(len(self.embeddings))
        for group, examples in zip(context.groups, context.examples, strict=True):
            known = self.embeddings[examples]
            drifts[group] = self.attention.drift(self.embeddings[group], known)
            drifts[examples] = torch.linalg.vector_norm(known - self.attention.among(known) @ known, dim=1)
        return drifts

    def weights(self, positions: np.ndarray, context: Context) -> Tensor:
        """Attention from these nodes to all of `context.positions`; zero across kinds."""
        blocks = []
        for group, examples in zip(context.groups, context.examples, strict=True):
            known = self.embeddings[examples]
            block = self.attention(self.embeddings[positions], known)
            queries, which = np.nonzero(positions[:, None] == examples)
            block[queries] = self.attention.among(known)[which]
            block[~members(group, positions)] = 0
            blocks.append(block)
        return torch.cat(blocks, dim=1)
