import sys

import pytest

from arc_core import ARC, ARCPlus
from arc_core.detectors import signals
from arc_core.detectors.config import Config
from tests.graphs import random_graph

NEW_SIGNAL = """
import torch
from arc_core.detectors.signal import Signal

def signals(profile, config):
    yield Signal("lateness", "lateness", torch.arange(profile.graph.num_nodes).float())
"""


def test_a_new_signal_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "lateness.py").write_text(NEW_SIGNAL)
    monkeypatch.setattr(signals, "__path__", [*signals.__path__, str(tmp_path)])
    try:
        result = ARCPlus().fit(random_graph()).score()
    finally:
        sys.modules.pop(f"{signals.__name__}.lateness")
    assert result.evidence["lateness"][-10:].mean() > 10 * result.evidence["lateness"][:10].mean()
    assert "lateness" in result.explain("110").shares


def test_detectors_that_share_a_profile_keep_their_own_configuration():
    profile, config = ARC().fit(random_graph()).profile, Config(excess_from=0)
    usual, changed = ARCPlus().adopt(profile), ARCPlus(config=config).adopt(profile)
    assert changed.score().values == pytest.approx(ARCPlus(config=config).fit(random_graph()).score().values)
    assert changed.score().values.max() > 1.2 * usual.score().values.max()
    assert ARCPlus().adopt(profile).ensemble is usual.ensemble
