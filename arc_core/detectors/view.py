"""One way of looking at the nodes, and how far each drifts from the normal context when so seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from arc_core.features import Kind
from arc_core.nn.attention import Attention


@dataclass(frozen=True, eq=False)
class Context:
    """The positions of the normal examples of each kind of node."""

    by_kind: dict[Kind, np.ndarray]
    marked: frozenset[Kind] = frozenset()  # the kinds whose examples are marks, and not suggestions

    @property
    def positions(self) -> np.ndarray:
        return np.concatenate(list(self.by_kind.values()))


@dataclass(frozen=True, eq=False)
class View:
    embeddings: Tensor
    attention: Attention

    def drift(self, context: Context) -> Tensor:
        """Each node's distance from its reconstruction.

        A marked example is rebuilt from the others only, so that a wrong mark shows. A suggested one stands
        for nodes that no other example does, so it is rebuilt like any of them.
        """
        drifts = self.embeddings.new_empty(len(self.embeddings))
        for kind, examples in context.by_kind.items():
            known = self.embeddings[examples]
            drifts[kind.nodes] = self.attention.drift(self.embeddings[kind.nodes], known)
            if kind in context.marked:
                drifts[examples] = torch.linalg.vector_norm(
                    known - self.attention.among(known) @ known, dim=1
                )
        return drifts

    def weights(self, positions: np.ndarray, context: Context) -> Tensor:
        """Attention from these nodes to all of `context.positions`; zero across kinds."""
        blocks = []
        for kind, examples in context.by_kind.items():
            known = self.embeddings[examples]
            block = self.attention(self.embeddings[positions], known)
            if kind in context.marked:
                queries, which = np.nonzero(positions[:, None] == examples)
                block[queries] = self.attention.among(known)[which]
            block[~kind.holds(positions)] = 0
            blocks.append(block)
        return torch.cat(blocks, dim=1)
