import subprocess
import sys

import pandas as pd
import pytest

from arc_core import read_graph
from arc_core.cases.samples import EVENT_SAMPLES, SAMPLES
from arc_core.graph import Role
from arc_core.research.synthetic.event_samples import HEADERS, generate_event_sample
from arc_core.resources import shipped


def contents(folder):
    return {path.relative_to(folder): path.read_text().splitlines() for path in folder.rglob("*.csv")}


@pytest.mark.slow
def test_the_shipped_files_are_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, "-m", "arc_core.research.synthetic", tmp_path], check=True)
    assert contents(tmp_path) == contents(shipped("sample_graphs"))


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_names_its_files_and_its_story_counts_right(sample):
    files = {sample.edges, sample.nodes, sample.labels, sample.row_labels} - {None}
    assert files == set(sample.edges.parent.glob("*.csv"))
    edges, labels = pd.read_csv(sample.edges), pd.read_csv(sample.labels)
    assert set(labels["node"]) <= set(edges.to_numpy().ravel())
    assert set(labels["label"]) == {0, 1}
    assert f"{len(labels):,} " in sample.story


@pytest.mark.parametrize("name", EVENT_SAMPLES)
def test_a_sample_of_events_is_read_as_it_was_generated(name):
    sample, made = EVENT_SAMPLES[name], generate_event_sample(name)
    graph, truth = read_graph(sample.edges, sample.nodes), made.graph
    row_labels = pd.read_csv(sample.row_labels, index_col="row")["label"]
    assert row_labels[graph.row_ids].tolist() == made.row_labels.tolist()
    assert not graph.rows.columns(Role.LABEL) and not graph.nodes.columns(Role.LABEL)
    assert (graph.time_column, graph.directed) == ("time", True)
    assert len(graph.parties) == len(truth.parties)
    for party, meant in truth.parties.items():
        read = graph.parties[HEADERS.get(party, party)]
        assert pd.factorize(read)[0].tolist() == pd.factorize(meant)[0].tolist()


def test_the_banks_accounts_have_distinct_names():
    bank = EVENT_SAMPLES["bank"]
    graph = read_graph(bank.edges, bank.nodes)
    assert (graph.name_column, graph.amount_column) == ("name", "amount")
    assert pd.read_csv(bank.nodes)["name"].is_unique


def test_the_samples_of_events_are_small():
    files = [path for sample in EVENT_SAMPLES.values() for path in sample.edges.parent.iterdir()]
    assert sum(path.stat().st_size for path in files) < 1_500_000


def test_listing_the_samples_does_not_load_torch():
    code = "import sys, arc_core.cases.samples; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
