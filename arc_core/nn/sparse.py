"""SciPy's sparse matrices as torch tensors, and averaging over neighbours."""

import warnings

import torch
from scipy import sparse
from torch import Tensor


def to_tensor(matrix: sparse.csr_array, device: torch.device) -> Tensor:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse")  # torch calls its CSR support beta
        return torch.sparse_csr_tensor(
            torch.from_numpy(matrix.indptr).int(),
            torch.from_numpy(matrix.indices).int(),
            torch.from_numpy(matrix.data).float(),
            matrix.shape,
            check_invariants=False,
        ).to(device)


def degrees_of(adjacency: Tensor) -> Tensor:
    return adjacency.crow_indices().diff().float()


def neighbour_mean(adjacency: Tensor, values: Tensor) -> Tensor:
    """Each node's mean over its neighbours' rows; zero for a node without any."""
    return (adjacency @ values).div_(degrees_of(adjacency).clamp(min=1)[:, None])


def normalised_product(adjacency: Tensor, values: Tensor) -> Tensor:
    """Ã times the values, where Ã is the adjacency with self-loops, normalised symmetrically."""
    scale = (degrees_of(adjacency)[:, None] + 1).rsqrt()
    scaled = values * scale
    return torch.addmm(scaled, adjacency, scaled).mul_(scale)


def proximity(adjacency: Tensor, marked: Tensor) -> Tensor:
    """How much likelier than elsewhere a walk of one or two hops is to end on another marked node."""
    degrees = degrees_of(adjacency).clamp(min=1)
    mass = torch.zeros_like(degrees).index_fill_(0, marked, 1)
    first, returning = neighbour_mean(adjacency, torch.stack([mass, 1 / degrees], dim=1)).T
    second = neighbour_mean(adjacency, first[:, None].contiguous())[:, 0] - mass * returning
    return ((first + second).clamp(min=0) * len(mass) / (2 * len(marked))).log1p()
