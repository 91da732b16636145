"""SciPy's sparse matrices as torch tensors."""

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
