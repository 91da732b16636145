"""The features of the nodes, as anomalous marks learn from them."""

from __future__ import annotations

import torch

from arc_core.detectors.config import Config
from arc_core.detectors.learner import Learner
from arc_core.detectors.profile import Profile
from arc_core.features import Kind
from arc_core.nn.alignment import leading
from arc_core.nn.chunks import chunks
from arc_core.nn.sparse import neighbour_mean


def node_learners(profile: Profile, config: Config) -> dict[Kind, Learner]:
    """For each kind, a learner over the named features, the leading wide terms, and their neighbour means."""
    values = torch.from_numpy(profile.features.matrix).to(profile.device)
    if profile.features.terms is not None:
        values = torch.cat([values, leading(profile.attributes, config.term_components)], dim=1)
    size, width = values.shape
    matrices = {kind: values.new_empty(2 * width, len(kind)) for kind in profile.features.kinds}
    for part in chunks(width, size // 16, profile.device):
        around = neighbour_mean(profile.adjacency, values[:, part].contiguous())
        for kind, matrix in matrices.items():
            matrix[:width][part], matrix[width:][part] = values[kind.nodes, part].T, around[kind.nodes].T
    return {kind: Learner(matrix, config.learner, profile.seed) for kind, matrix in matrices.items()}
