"""Takes back part of what a node's peers score as well, so that a hub must be odd for a hub."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from arc_core.detectors.config import Config
from arc_core.nn.sparse import to_tensor


class PeerNorm:
    """A clique can fill a peer group, so a node counts as a peer only as far as nothing else is against it.

    Args:
        groups: Each node's peer group.
        other_tails: The tail scores of the signals that are not discounted.
        config: The constants.
        device: Where the tail scores are.
    """

    def __init__(
        self, groups: np.ndarray, other_tails: Iterable[Tensor], config: Config, device: torch.device
    ) -> None:
        weights = np.ones(len(groups), np.float32)
        for tail in other_tails:
            weights = np.minimum(weights, np.exp(config.peer_suspect_from - tail.cpu().numpy()))
        self.config, self._groups = config, torch.as_tensor(groups, device=device)
        self._members = to_tensor(sparse.csr_array((weights, (groups, np.arange(len(groups))))), device)
        self._weights = torch.from_numpy(weights).to(device)
        self._sizes = self._members @ torch.ones_like(self._weights)

    def discounted(self, tails: Tensor) -> Tensor:
        """The tail scores, changed in place."""
        config = self.config
        means = (self._members @ tails + config.peer_shrinkage) / (self._sizes + config.peer_shrinkage)
        factors = (means / config.peer_tolerance).clamp(min=1).pow(-config.peer_discount)
        return tails.addcmul_(tails, (factors - 1).index_select(0, self._groups).mul_(self._weights))
