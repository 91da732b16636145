"""Cross-attentive in-context scoring: Eq. 5 and 6 of the ARC paper."""

from __future__ import annotations

import math

import torch
from torch import Tensor, nn

from arc_core.nn.chunks import chunks

STARTING_SHARPNESS = 2.5


class Attention(nn.Module):
    """Reconstructs queries as Softmax(query . keys + bias) @ context. Subclasses make the keys."""

    def keys(self, context: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def forward(self, queries: Tensor, context: Tensor) -> Tensor:
        """Weights, queries x context."""
        return _weights(queries, *self.keys(context))

    def among(self, context: Tensor) -> Tensor:
        """Weights of each context node on the others, so that none is explained by itself."""
        keys, bias = self.keys(context)
        itself = torch.eye(len(context), dtype=torch.bool, device=context.device) & (len(context) > 1)
        return _weights(context, keys, torch.where(itself, -torch.inf, bias))

    @torch.no_grad()
    def drift(self, queries: Tensor, context: Tensor) -> Tensor:
        """The distance from each query to its reconstruction, which exists for one chunk at a time."""
        keys, bias = self.keys(context)
        drifts = queries.new_empty(len(queries))
        for rows in chunks(len(queries), queries.shape[1] + len(context), queries.device):
            left = torch.addmm(queries[rows], _weights(queries[rows], keys, bias), context, alpha=-1)
            drifts[rows] = torch.linalg.vector_norm(left, dim=1)
        return drifts


class CrossAttention(Attention):
    """Eq. 5 with W_q = W_k, and logits divided by the context's mean squared norm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(math.sqrt(STARTING_SHARPNESS) * torch.eye(width))

    def keys(self, context: Tensor) -> tuple[Tensor, Tensor]:
        # With W_q folded into the keys, the queries are never projected.
        size = context.square().sum(1).mean().clamp(min=1e-6)
        return context @ self.weight @ self.weight.T / size, context.new_zeros(len(context), 1)


class NearestAttention(Attention):
    """Logits fall with the squared distance, for embeddings that are not centred on zero as residuals are."""

    def __init__(self, reach: float) -> None:
        super().__init__()
        self.reach = reach

    def keys(self, context: Tensor) -> tuple[Tensor, Tensor]:
        return 2 * context / self.reach, -context.square().sum(1, keepdim=True) / self.reach


def cosine_margin_loss(
    embeddings: Tensor, reconstructions: Tensor, anomalous: Tensor, margin: float
) -> Tensor:
    """Eq. 6, averaged over the queries."""
    cosine = nn.functional.cosine_similarity(embeddings, reconstructions)
    return torch.where(anomalous, (cosine - margin).clamp(min=0), 1 - cosine).mean()


def _weights(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    # Context by queries: a softmax down ten long rows is much faster than one along many short ones.
    return torch.addmm(bias, keys, queries.T).softmax(0).T
