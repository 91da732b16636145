import numpy as np
import pytest
import torch
from scipy import sparse

from arc_core.nn.alignment import project

CPU = torch.device("cpu")


def topics(size, width, rng):
    """Sparse documents whose words follow a few topics."""
    odds = rng.dirichlet(np.full(width, 0.05), 20)[rng.integers(20, size=size)]
    return sparse.csr_array((rng.random((size, width)) < 20 * odds).astype(np.float32))


@pytest.mark.parametrize(
    ("narrow", "wide", "floor"), [(100, 0, 0.9999), (0, 900, 0.96), (5, 900, 0.96), (400, 0, 0.96)]
)
def test_projection_captures_the_variance_of_exact_pca(narrow, wide, floor):
    rng = np.random.default_rng(0)
    dense = (3 + rng.normal(size=(600, narrow)) / np.arange(1, narrow + 1) ** 0.5).astype(np.float32)
    terms = topics(600, wide, rng) if wide else None
    values, loadings = (tensor.numpy() for tensor in project(dense, terms, 64, CPU, seed=0))

    centred = np.hstack([dense, terms.toarray()] if wide else [dense]).astype(float)
    centred -= centred.mean(0)
    best = (np.linalg.svd(centred, compute_uv=False)[:64] ** 2).sum()
    assert floor <= (values.astype(float) ** 2).sum() / best <= 1.0001
    assert loadings.T @ loadings == pytest.approx(np.eye(64), abs=1e-3)
    assert values == pytest.approx(centred @ loadings, abs=1e-3)


def test_the_sign_of_a_column_does_not_matter():
    dense = np.random.default_rng(0).lognormal(size=(200, 4)).astype(np.float32) * np.float32([1, 2, 3, 4])
    assert project(-dense, None, 64, CPU, 0)[0] == pytest.approx(
        project(dense, None, 64, CPU, 0)[0], abs=1e-3
    )


def test_constant_and_repeated_columns_give_no_component():
    column = np.arange(10, dtype=np.float32)
    assert project(np.c_[column, column, column * 0], None, 64, CPU, 0)[0].shape == (10, 1)
