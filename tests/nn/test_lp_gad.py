"""Each equation against dense NumPy or plain arithmetic, on a triangle with a tail and a lone node."""

from math import exp, sqrt

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.special import expit, softmax

from arc_core.nn import lp_gad
from arc_core.nn.lp_gad_training import Recipe, Task, Trainer
from arc_core.nn.sparse import to_tensor

LINKS = np.zeros((5, 5), np.float32)
LINKS[[0, 0, 1, 2], [1, 2, 2, 3]] = 1
LINKS += LINKS.T
ADJACENCY = to_tensor(sparse.csr_array(LINKS), torch.device("cpu"))
SPREAD = (LINKS + np.eye(5)) / np.sqrt(np.outer([3, 3, 4, 2, 1], [3, 3, 4, 2, 1]))
NAN = float("nan")


def t(values):
    return torch.tensor(values, dtype=torch.float32)


def close(found, expected):
    np.testing.assert_allclose(found.detach(), expected, rtol=1e-5, atol=1e-6)


def test_eq_1_marks_spread_by_powers_of_the_normalised_adjacency():
    reached = lp_gad.diffuse(ADJACENCY, (torch.tensor([0, 1]), torch.tensor([3])), hops=3)
    start = np.array([[2.5, 0], [2.5, 0], [0, 0], [0, 5], [0, 0]])
    expected = np.stack([np.linalg.matrix_power(SPREAD, hop) @ start for hop in range(4)], axis=1)
    close(reached[[2, 4]], expected[[2, 4]])
    close(reached[2, 1], [5 / sqrt(12), 5 / sqrt(8)])


def test_a_marked_node_hears_other_marks_but_no_echo_of_its_own():
    reached = lp_gad.diffuse(ADJACENCY, (torch.tensor([0, 1]), torch.tensor([3])), hops=2)
    twice = SPREAD @ SPREAD
    close(reached[0], [[0, 0], [2.5 / 3, 0], [2.5 * twice[0, 1], 5 * twice[0, 3]]])
    close(reached[3], [[0, 0], [0, 0], [2.5 * (twice[3, 0] + twice[3, 1]), 0]])


def test_eq_1_and_2_the_gate_weighs_each_hop_of_each_node():
    rng = np.random.default_rng(0)
    gate = lp_gad.HopGate(torch.Generator().manual_seed(0))
    g, b, q = (rng.normal(size=weight.shape) for weight in (gate.g, gate.b, gate.q))
    gate.load_state_dict({"g": t(g), "b": t(b), "q": t(q)})
    reached = np.array([[0, 0], [1, 4], [2, 0.5]])
    theta = softmax([q @ np.tanh(g.T @ np.log(1 + hop) + b) for hop in reached])
    normal, anomalous = (theta[1] * reached[1] + theta[2] * reached[2]) / 2
    close(gate.weights(t(reached[None])), [theta])
    close(gate(t(reached[None])).sigmoid(), [(1 + anomalous) / (2 + normal + anomalous)])
    close(gate(torch.zeros(1, 3, 2)).sigmoid(), [0.5])


def test_eq_3_influence_is_degree_times_density():
    values = t([[0, 0], [1, 0], [0, 2], [3, 2], [7, 7]])
    near = {square: exp(-square / 4.75) for square in (1, 4, 5, 9)}  # the four edges, and their mean
    density = [
        (near[1] + near[4]) / 2,
        (near[1] + near[5]) / 2,
        (near[4] + near[5] + near[9]) / 3,
        near[9],
        1,
    ]
    close(lp_gad.influence(ADJACENCY, values), SPREAD.sum(1) * density)
    close(lp_gad.influence(ADJACENCY, 1000 * values), SPREAD.sum(1) * density)
    close(lp_gad.influence(ADJACENCY, 0 * values), SPREAD.sum(1))


def test_eq_4_attribute_labels_come_from_the_inputs_times_the_influence():
    rng = np.random.default_rng(0)
    inputs, influence = rng.normal(size=(5, 3)), np.array([0.5, 1, 2, 0.25, 1.25])
    task = Task(t(inputs), torch.zeros(5, 3, 2), t(influence), torch.tensor([0]), torch.tensor([3]), 1)
    trainer = Trainer(task, Recipe(epochs=5), seed=0)
    trainer.run(lambda done, loss: None)
    w = {name: weight.numpy() for name, weight in trainer.attribute.state_dict().items()}
    scaled = influence[:, None] * inputs
    hidden = np.maximum(scaled @ (w["start"] + w["hidden"]) + w["offsets"], 0)
    expected = expit(hidden @ w["output"] + w["direct"] * scaled[:, 0] + w["bias"])
    np.testing.assert_allclose(trainer.record(trainer.logits()).attribute, expected, rtol=1e-5)


def test_eq_5_labels_are_mixed_and_marks_overrule_them():
    mixed = lp_gad.mix(t([0.8, 0.2, 0.9, 0.1]), t([0.4, 0.6, 0.9, 0.1]), 0.25, t([NAN, NAN, 0, 1]))
    close(mixed, [0.5, 0.5, 0, 1])


def test_eq_6_a_prototype_is_the_mean_of_its_class():
    close(lp_gad.prototypes(t([[1, 0], [3, 2]]), t([[0, 3], [0, 6], [3, 0]])), [[2, 1], [1, 3]])


@pytest.mark.parametrize("temperature", [0.01, 0.2, 5])
def test_eq_7_nodes_are_assigned_by_their_likeness_to_each_prototype(temperature):
    assigned = lp_gad.assign(t([[3, 4], [5, 0], [0, 0]]), t([[2, 0], [0, 7]]), temperature)
    close(assigned, expit(np.array([0.8 - 0.6, -1, 0]) / temperature))


@pytest.mark.parametrize(
    ("labels", "predicted", "gamma"),
    [([0.9, 0.6, 0.1, 0.2], [0.7, 0.4, 0.8, 0.3], 1 / 3), ([0.9, 0], [0, 0.9], 0), ([0.1, 0.5], [0.2, 0], 1)],
)
def test_eq_7_gamma_is_the_overlap_of_the_two_sets_of_anomalies(labels, predicted, gamma):
    close(lp_gad.jaccard(t(labels), t(predicted)), gamma)


def test_eq_7_labels_move_towards_the_prototypes_and_marks_stay():
    refined = lp_gad.refine(t([0.8, 0.4, 0, 1]), t([0, 1, 1, 0]), t(0.75), t([NAN, NAN, 0, 1]))
    close(refined, [0.6, 0.55, 0, 1])
