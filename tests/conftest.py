import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

from tests import databases

TESTS = Path(__file__).resolve().parent
SHARED = TESTS.parents[1] / "shared"
CAN_SWITCH_USER = sys.platform == "linux" and os.geteuid() == 0
SLOW_MARKERS = {"slow", "browser", "gpu", "shared", "postgres"}
SLOW_PLACES = {"research", "ui", "test_wheel.py"}


def pytest_configure(config):
    config.addinivalue_line("markers", "postgres: needs PostgreSQL's server programs")
    config.addinivalue_line("markers", "slow: takes over a second, so `make quick` leaves it out")
    config.addinivalue_line("markers", "quick: covers the main job, so `make quick` runs it even if slow")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    """A new test is part of `make quick` unless it is of a slow kind."""
    for item in items:
        slow = SLOW_MARKERS & {marker.name for marker in item.iter_markers()} or is_hypothesis_test(item.obj)
        if not slow and item.path.relative_to(TESTS).parts[0] not in SLOW_PLACES:
            item.add_marker("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no CUDA device")
    for marker, present, reason in [
        ("browser", shutil.which("chromium"), "chromium is not on the PATH"),
        ("postgres", databases.PROGRAMS, "PostgreSQL's initdb is not installed"),
        ("shared", SHARED.is_dir(), "the reference graphs are not in ../shared"),
    ]:
        if item.get_closest_marker(marker) and not present:
            _missing(reason)


@pytest.fixture(scope="session", autouse=True)
def _scratch_home(tmp_path_factory):
    """No test, and no process that one starts, can reach the user's own cases."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARC_GAD_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of reference graphs. Tests that use it carry the `shared` marker."""
    return SHARED


@pytest.fixture(scope="session")
def stranger():
    """The name of another account, to run a client as."""
    if not CAN_SWITCH_USER:
        _missing("only root on Linux can run a client as another user")
    return "nobody"


@pytest.fixture(scope="session")
def _postgres_server():
    with databases.postgres_server() as server:
        yield server


@pytest.fixture
def postgres(_postgres_server, monkeypatch, tmp_path):
    """An empty database. Tests that use it carry the `postgres` marker."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "no passwords"))
    _postgres_server.run("drop schema public cascade; create schema public")
    return _postgres_server


@pytest.fixture
def sqlite(tmp_path):
    return databases.SQLite(tmp_path / "bank #1.db")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database(request):
    """An empty one of each kind in turn."""
    return request.getfixturevalue(request.param)


def _missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
