"""The wheel works away from the checkout. Its dependencies are those of the environment under test."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parents[1]
PLACES = {
    "arc_core": "",
    "pretrained": "arc_core",
    "sample_graphs": "arc_core",
    "arc_ui": "",
    "app.py": "arc_ui",
    "pages": "arc_ui",
    ".streamlit": "arc_ui",
}
VISIT_EVERY_PAGE = """
from streamlit.testing.v1 import AppTest
from arc_core.resources import shipped
from arc_ui.shell import PAGES

print(shipped("app.py", "arc_ui"))
app = AppTest.from_file(str(shipped("app.py", "arc_ui")), default_timeout=120)
app.query_params["sample"] = "network"
app.run()
for page in PAGES:
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception and not app.error, page
"""


def build(folder, version):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=[version])
    return wheel


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(tmp_path_factory.mktemp("wheel"), "standard")


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return site


def run(site, *command):
    environment = os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(command, cwd=site.parent, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_holds_every_file_inside_two_packages(wheel):
    expected = {
        Path(package, path.relative_to(ROOT)).as_posix()
        for name, package in PLACES.items()
        for path in [ROOT / name, *(ROOT / name).rglob("*")]
        if path.is_file() and path.suffix != ".pyc"
    }
    assert contents(wheel) == expected


def test_an_editable_install_copies_nothing(tmp_path):
    assert [Path(name).suffix for name in contents(build(tmp_path, "editable"))] == [".pth"]


def test_the_installed_command_scores_a_sample(site, tmp_path):
    (command,) = site.glob("bin/arc-gad*")
    edges = site / "arc_core" / "sample_graphs" / "network" / "edges.csv"
    run(site, command, "score", edges, "--top", "7", "-o", tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert (len(scores), scores["flagged"].sum()) == (800, 7)


def test_the_installed_app_shows_every_page(site):
    assert run(site, sys.executable, "-c", VISIT_EVERY_PAGE).strip() == str(site / "arc_ui" / "app.py")
