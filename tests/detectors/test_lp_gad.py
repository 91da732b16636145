from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import arc_core
from arc_core.graph import Graph
from arc_core.inspection.trials import accuracy, draw_marks
from arc_core.nn import lp_gad
from arc_core.nn.lp_gad_training import Recipe, Task, Trainer
from arc_core.research.synthetic import FAMILIES


@pytest.fixture(scope="module")
def made():
    return FAMILIES["payments"](1500, seed=1)


@pytest.fixture(scope="module")
def detector(made):
    return arc_core.LPGAD("cpu", epochs=30).fit(made.graph)


@pytest.fixture(scope="module")
def marks(made):
    return draw_marks(made.labels, 10, 5, seed=0)


def variant(detector, seed=0, **recipe):
    other = arc_core.LPGAD("cpu", seed).adopt(detector.profile)
    other.recipe = replace(detector.recipe, **recipe)
    return other


def small_graph(size, pairs):
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T
    return Graph.of_edges(pd.Index([f"n{number}" for number in range(size)]), sources, targets)


def toy_task(device="cpu"):
    """The first input is noise. The 30 anomalies, rows 0 to 29, show in the second input and at hop 2."""
    random = torch.Generator().manual_seed(0)
    inputs, reached = torch.randn(600, 4, generator=random), torch.zeros(600, 4, 2)
    inputs[:30, 1] += 4
    reached[:, 1:] = 5 * torch.rand(600, 3, 2, generator=random)
    reached[:30, 2], reached[30:, 2] = torch.tensor([0.0, 40]), torch.tensor([9.0, 0])
    parts = inputs, reached, torch.ones(600), torch.arange(30, 70), torch.arange(15)
    return Task(*(part.to(device) for part in parts), evidence=15)


def test_the_networks_learn_what_only_the_marks_can_teach():
    trainer = Trainer(toy_task(), Recipe(hops=3), seed=0)
    before = trainer.logits()
    trainer.run(lambda done, loss: None)
    record, unmarked = trainer.record(trainer.logits()), np.r_[15:30, 70:600]
    labels = pd.Series(unmarked < 30, unmarked)
    assert accuracy(pd.Series(before), labels).auroc < 70
    for learnt in (trainer.logits(), record.attribute, record.structural, np.diff(record.similarities)[:, 0]):
        assert accuracy(pd.Series(learnt), labels).auroc > 95
    assert record.hop_weights.argmax() == 2
    assert record.hop_weights.sum() == pytest.approx(1)


def test_the_training_loop_stays_on_its_device():
    """On the meta device, reading a value fails. Any other tensor that enters an operation is noted."""
    strays = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            strays.extend(operation for arg in args if torch.is_tensor(arg) and arg.dim() and not arg.is_meta)
            return operation(*args, **(kwargs or {}))

    trainer = Trainer(toy_task("meta"), Recipe(hops=3), seed=0)
    with Watch():
        trainer.loss(epoch=trainer.warm_up).backward()
    assert strays == []
    assert {weight.grad.device.type for weight in trainer.parameters()} == {"meta"}


def test_it_finds_generated_fraud(made, detector, marks):
    result = detector.score(*marks)
    start = arc_core.ARCPlus("cpu").adopt(detector.profile).score(*marks)
    trained, untrained = (accuracy(each.scores, made.labels, marks[0] + marks[1]) for each in (result, start))
    assert trained.auroc > max(80, untrained.auroc - 2)
    assert (result.detector, result.provisional) == ("LP-GAD", ())
    assert set(marks[1]) <= set(result.flagged().index) <= set(made.graph.ids) - set(marks[0])


def test_the_ranking_is_the_target_networks(detector, marks):
    with mock.patch.object(Trainer, "logits", lambda self: torch.arange(1500.0)):
        assert detector.score(*marks).order.tolist() == list(range(1499, -1, -1))


@pytest.mark.parametrize("anomalous", [0, 5])
def test_evidence_adds_up_to_the_score(detector, marks, anomalous):
    result = detector.score(marks[0], marks[1][:anomalous])
    parts = np.stack(list(result.evidence.values()))
    assert parts.min() >= 0
    np.testing.assert_allclose(parts.sum(0), result.values, rtol=1e-4)
    assert ("verdicts" in result.evidence) == bool(anomalous)
    assert sum(result.explain(result.scores.idxmax()).shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("normal", [0, 10])
def test_top_candidates_stand_in_without_becoming_marks(detector, marks, normal):
    start = arc_core.ARCPlus("cpu").adopt(detector.profile).score(marks[0][:normal])
    result = detector.score(marks[0][:normal])
    assert list(result.provisional) == start.scores.drop(start.context).nlargest(10).index.tolist()
    assert (len(result.marks.anomalous), len(result.flagged(top=0))) == (0, 0)
    assert (result.context, result.suggested) == (start.context, not normal)


def test_each_kind_of_node_has_its_own_examples_and_record():
    made = FAMILIES["reviews"](600, seed=0)
    graph, (normal, anomalous) = made.graph, draw_marks(made.labels, 10, 3, seed=0)
    kinds = pd.Series(graph.kinds, graph.ids)
    marked, other = graph.kinds.categories
    result = arc_core.LPGAD("cpu", epochs=10).fit(graph).score(normal, anomalous)
    assert (set(kinds[anomalous]), set(kinds[list(result.provisional)])) == ({marked}, {other})
    assert {kind: set(kinds.iloc[record.rows]) for kind, record in result.training.items()} == {
        marked: {marked},
        other: {other},
    }


def test_a_seed_fixes_the_result_whatever_came_before(detector, marks):
    state = torch.get_rng_state()
    first = detector.score(*marks).values
    assert torch.equal(state, torch.get_rng_state())
    detector.score(marks[0][:3])
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(7)
        np.testing.assert_array_equal(detector.score(*marks).values, first)
    np.testing.assert_allclose(detector.score(marks[0][::-1], marks[1][::-1]).values, first, rtol=1e-3)


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"hops": 4}, {"alpha": 1.0}, {"temperature": 5}, {"epochs": 60}, {"prototypes": False}],
    ids=str,
)
def test_each_setting_reaches_the_scores(detector, marks, change):
    changed, usual = variant(detector, **change).score(*marks), detector.score(*marks)
    assert np.abs(changed.values / usual.values - 1).max() > 1e-4


def test_progress_brings_the_loss_and_can_cancel(detector, marks):
    steps = []
    before = detector.score(*marks, progress=steps.append)
    assert [step.done for step in steps] == sorted(step.done for step in steps)
    losses = [step.loss for step in steps if step.loss is not None]
    assert len(losses) == 7  # epochs 1, 6, ... 26 and 30
    assert losses[-1] < losses[0]

    def cancel(step):
        if step.loss is not None:
            raise arc_core.Cancelled

    with pytest.raises(arc_core.Cancelled):
        detector.score(*marks, progress=cancel)
    np.testing.assert_array_equal(detector.score(*marks).values, before.values)


@pytest.mark.parametrize(
    "graph",
    [
        small_graph(5, [(0, 1), (1, 2), (2, 0), (2, 3)]),
        small_graph(5, []),
        small_graph(2, [(0, 1)]),
        small_graph(6, [(number, (number + 1) % 6) for number in range(6)]),
    ],
    ids=["five nodes", "no edges", "two nodes", "all alike"],
)
def test_any_split_of_a_tiny_graph_gives_a_result(graph):
    detector, ids = arc_core.LPGAD("cpu", epochs=5).fit(graph), list(graph.ids)
    for normal, anomalous in [
        ([], []),
        (ids[:1], []),
        ([], ids[:1]),
        (ids, []),
        ([], ids),
        (ids[1:], ids[:1]),
    ]:
        result = detector.score(normal, anomalous)
        assert np.isfinite([result.values, *result.evidence.values()]).all()
        assert all(
            np.isfinite(part).all() for record in result.training.values() for part in vars(record).values()
        )
        assert set(result.flagged(top=0).index) == set(anomalous)
        assert not set(result.provisional) & set(normal)


def test_a_thousand_marks(made, detector):
    normal, anomalous = draw_marks(made.labels, 970, 30, seed=0)
    assert accuracy(detector.score(normal, anomalous).scores, made.labels, normal + anomalous).auroc > 90


@pytest.mark.parametrize(
    ("name", "value"),
    [("hops", 0), ("hops", 1.5), ("epochs", 0), ("alpha", 1.1), ("alpha", float("nan")), ("temperature", 0)],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(arc_core.InputError, match=f"{name} cannot be {value}"):
        arc_core.LPGAD(**{name: value})


def test_full_gpu_memory_is_reported_with_the_remedy(detector, marks):
    with (
        mock.patch.object(lp_gad, "jaccard", side_effect=torch.OutOfMemoryError),
        pytest.raises(arc_core.DeviceError, match=r"ran out of memory.*device cpu"),
    ):
        detector.score(*marks)


@pytest.mark.parametrize(("built", "message"), [(False, "built without CUDA"), (True, "No GPU was found")])
def test_an_absent_gpu_is_reported_with_its_cause(monkeypatch, built, message):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(arc_core.DeviceError, match=f"{message}.*device cpu"):
        arc_core.LPGAD("cuda")
