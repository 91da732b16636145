"""The same results on CUDA as on the CPU. These tests need neither Streamlit nor the reference graphs."""

from dataclasses import replace
from functools import cache
from threading import Event

import numpy as np
import pytest
import torch
from scipy.stats import spearmanr

import arc_core
from arc_core.background import Run
from arc_core.detectors import DETECTORS, make_detector
from arc_core.devices import device_name
from arc_core.inspection.trials import accuracy, draw_marks
from arc_core.nn.lp_gad_training import Trainer
from arc_core.research.synthetic import FAMILIES

pytestmark = pytest.mark.gpu

GPU = "cuda"
PATIENCE = 120  # seconds


@cache
def made(family):
    return FAMILIES[family](2000, seed=0)


@cache
def fitted(method, family, device):
    return make_detector(method, device=device).fit(made(family).graph)


def marks(family, anomalous=5):
    return draw_marks(made(family).labels, 10, anomalous, seed=0)


def test_the_gpu_is_chosen_and_named():
    device = arc_core.ARCPlus().device
    assert (device.type, device_name(device)) == ("cuda", torch.cuda.get_device_name())


@pytest.mark.parametrize("anomalous", [0, 5])
@pytest.mark.parametrize("family", ["payments", "reviews", "social"])
@pytest.mark.parametrize("method", DETECTORS)
def test_both_devices_rank_alike(method, family, anomalous):
    normal, odd = marks(family, anomalous)
    cpu, gpu = (fitted(method, family, device).score(normal, odd) for device in ("cpu", GPU))
    assert gpu.profile.adjacency.device.type == GPU
    assert spearmanr(cpu.values, gpu.values).statistic > 0.99
    assert np.median(np.abs(gpu.values - cpu.values)) < 0.02 * np.median(cpu.values)
    assert len(np.intersect1d(cpu.order[:50], gpu.order[:50])) >= 45
    aurocs = [accuracy(result.scores, made(family).labels, normal + odd).auroc for result in (cpu, gpu)]
    assert aurocs[1] == pytest.approx(aurocs[0], abs=1)


@pytest.mark.parametrize("method", DETECTORS)
def test_reasons_and_attention_come_back_from_the_gpu(method):
    cpu, gpu = (fitted(method, "payments", device).score(*marks("payments")) for device in ("cpu", GPU))
    nodes = cpu.scores.nlargest(5).index
    np.testing.assert_allclose(gpu.attention(nodes), cpu.attention(nodes), atol=0.02)
    assert gpu.explain(nodes[0]).shares == pytest.approx(cpu.explain(nodes[0]).shares, abs=0.05)


def test_training_takes_the_same_course():
    results = (fitted("lp-gad", "payments", device).score(*marks("payments")) for device in ("cpu", GPU))
    cpu, gpu = (result.training[None] for result in results)
    np.testing.assert_allclose(gpu.hop_weights, cpu.hop_weights, atol=0.02)
    assert np.abs(gpu.gammas - cpu.gammas).mean() < 0.05


def test_a_training_step_never_waits_for_the_gpu(monkeypatch):
    loss, watched = Trainer.loss, []

    def strict(trainer, epoch):
        torch.cuda.set_sync_debug_mode("error" if epoch else "default")  # the first step sets libraries up
        try:
            watched.append(loss(trainer, epoch))
        finally:
            torch.cuda.set_sync_debug_mode("default")
        return watched[-1]

    monkeypatch.setattr(Trainer, "loss", strict)
    detector = fitted("lp-gad", "payments", GPU)
    detector.score(*marks("payments"))
    assert [each.device.type for each in watched] == [GPU] * detector.recipe.epochs


def test_a_background_run_matches_a_direct_one():
    detector, state = fitted("lp-gad", "payments", GPU), torch.cuda.get_rng_state()
    run = Run(lambda progress: detector.score(*marks("payments"), progress=progress))
    assert run.wait(PATIENCE)
    np.testing.assert_allclose(run.result().values, detector.score(*marks("payments")).values, rtol=0.02)
    assert run.losses[-1] < run.losses[0]
    assert torch.equal(torch.cuda.get_rng_state(), state)


def test_a_background_run_can_be_cancelled():
    detector = arc_core.LPGAD(GPU).adopt(fitted("arc+", "payments", GPU).profile)
    detector.recipe = replace(detector.recipe, epochs=100_000)
    training = Event()

    def work(progress):
        def report(step):
            progress(step)
            if step.loss is not None:
                training.set()

        return detector.score(*marks("payments"), progress=report)

    run = Run(work)
    assert training.wait(PATIENCE), run.error
    run.cancel()
    assert run.wait(PATIENCE)
    assert run.cancelled


def test_full_memory_is_reported_and_the_detector_still_works(monkeypatch):
    detector = fitted("lp-gad", "payments", GPU)
    before = detector.score(*marks("payments"))
    with monkeypatch.context() as patch, pytest.raises(arc_core.DeviceError, match="ran out of memory"):
        patch.setattr(Trainer, "loss", lambda trainer, epoch: torch.empty(1 << 42, device=GPU))
        detector.score(*marks("payments"))
    np.testing.assert_allclose(detector.score(*marks("payments")).values, before.values, rtol=0.02)
