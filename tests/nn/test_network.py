import math

import pytest
import torch

from arc_core.errors import WeightsError
from arc_core.nn.fusion import Fusion
from arc_core.nn.network import AUTHORS_SIZE, Architecture, ARCNetwork


@pytest.fixture
def saved(tmp_path):
    ARCNetwork(Architecture(), seed=3).save(path := tmp_path / "arc.safetensors", feature_version=7)
    return path


def test_weights_come_back_as_saved(saved):
    assert ARCNetwork.load(saved, 7).checksum == ARCNetwork(Architecture(), 3).checksum
    assert ARCNetwork.load(saved, 7).checksum != ARCNetwork(Architecture(), 4).checksum


def test_fusion_weights_are_found_by_name_and_an_untrained_signal_weighs_one(tmp_path):
    network = ARCNetwork(Architecture())
    network.fusion = Fusion(["far affinity", "gone", "activity"])
    network.fusion.log_weights["activity"].data.fill_(math.log(3))
    network.save(tmp_path / "arc.safetensors", feature_version=7)
    fusion = ARCNetwork.load(tmp_path / "arc.safetensors", 7).fusion
    weights = fusion.weigh({"new": 1.0, "activity": 0.5, "far affinity": 0.5})
    assert weights == pytest.approx({"new": 1 / 3, "activity": 1 / 2, "far affinity": 1 / 6})


def test_missing_weights_are_an_error(tmp_path):
    with pytest.raises(WeightsError, match="missing"):
        ARCNetwork.load(tmp_path / "arc.safetensors", 7)


@pytest.mark.parametrize(
    "harm", [lambda data: data[:-100], lambda data: b"", lambda data: data[:-1] + bytes([data[-1] ^ 1])]
)
def test_damaged_weights_are_an_error(saved, harm):
    saved.write_bytes(harm(saved.read_bytes()))
    with pytest.raises(WeightsError, match="damaged"):
        ARCNetwork.load(saved, 7)


def test_weights_for_other_features_are_an_error(saved):
    with pytest.raises(WeightsError, match=r"version 7 .* version 8"):
        ARCNetwork.load(saved, 8)


@pytest.mark.parametrize("architecture", [Architecture(), AUTHORS_SIZE])
def test_the_untrained_encoder_keeps_distances(architecture):
    steps = torch.randn(2, 50, 64, generator=torch.Generator().manual_seed(0)) / 8
    lengths = ARCNetwork(architecture).encoder(steps).norm(dim=1).detach()
    assert lengths == pytest.approx((steps[1] - steps[0]).norm(dim=1), rel=0.1)


def test_making_a_network_leaves_the_callers_random_state_alone():
    before = torch.get_rng_state()
    ARCNetwork(Architecture())
    assert torch.equal(before, torch.get_rng_state())
