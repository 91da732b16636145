import subprocess
import sys

import pandas as pd
import pytest

from arc_core.cases.samples import SAMPLES
from arc_core.resources import shipped


def contents(folder):
    return {path.relative_to(folder): path.read_text().splitlines() for path in folder.rglob("*.csv")}


def test_the_shipped_files_are_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, "-m", "arc_core.research.synthetic", tmp_path], check=True)
    assert contents(tmp_path) == contents(shipped("sample_graphs"))


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_names_its_files_and_its_story_counts_right(sample):
    assert {sample.edges, sample.nodes, sample.labels} - {None} == set(sample.edges.parent.glob("*.csv"))
    edges, labels = pd.read_csv(sample.edges), pd.read_csv(sample.labels)
    assert set(labels["node"]) <= set(edges.iloc[:, :2].to_numpy().ravel())
    assert set(labels["label"]) == {0, 1}
    assert f"{len(labels)} " in sample.story


def test_listing_the_samples_does_not_load_torch():
    code = "import sys, arc_core.cases.samples; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
