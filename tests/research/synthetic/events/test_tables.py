"""What holds for every family."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, kstest

from arc_core import InputError
from arc_core.graph import NOBODY
from arc_core.research.synthetic.events import EVENT_FAMILIES

families = pytest.mark.parametrize("name", EVENT_FAMILIES)


@cache
def tables(name):
    family = EVENT_FAMILIES[name]
    return [family(200 + 40 * seed, seed, family.typologies) for seed in range(20)]


@families
def test_a_seed_repeats(name):
    first, again, other = (EVENT_FAMILIES[name](300, seed) for seed in (1, 1, 2))
    assert first.frame().equals(again.frame())
    assert first.schemes == again.schemes != other.schemes


@families
def test_the_truth_fits_the_graph(name):
    for table in tables(name):
        graph, frame = table.graph, table.frame()
        assert graph.ids.is_unique and graph.row_ids.is_unique
        assert table.labels.index.equals(graph.ids) and table.row_labels.index.equals(graph.row_ids)
        assert frame["time"].is_monotonic_increasing
        assert set(np.concatenate(list(graph.parties.values()))) - {NOBODY} == set(range(graph.num_nodes))
        assert (graph.sources != graph.targets).all()
        assert (table.role != "").all() and not table.labels[table.role == "victim"].any()
        assert {scheme.typology for scheme in table.schemes} == set(EVENT_FAMILIES[name].typologies)
        for labels, part in (table.labels, "nodes"), (table.row_labels, "rows"):
            listed = [member for scheme in table.schemes for member in getattr(scheme, part)]
            assert sorted(listed) == sorted(labels.index[labels])
        for scheme in table.schemes:
            named = frame.iloc[graph.row_positions(scheme.rows)][list(graph.parties)].to_numpy().ravel()
            assert scheme.nodes and set(scheme.nodes) <= set(named)


@families
def test_a_clean_table_has_nothing_planted(name):
    table = EVENT_FAMILIES[name](300, typologies=())
    assert table.graph.num_rows > 200
    assert not (table.schemes or table.labels.any() or table.row_labels.any())


@families
@pytest.mark.parametrize("what", ["node position", "node id", "row id"])
def test_neither_ids_nor_positions_give_the_label_away(name, what):
    places, digits, truth = [], [], []
    for table in tables(name):
        labels = table.row_labels if what == "row id" else table.labels
        if what != "row id" and table.graph.kinds is not None:
            labels = labels[table.graph.kinds.codes == 0]
        assert labels.index.str.len().nunique() == labels.index.str[0].nunique() == 1
        order = np.arange(len(labels)) if what == "node position" else labels.index.argsort().argsort()
        places.append((order[labels] + 0.5) / len(labels))
        digits.append(labels.index.str[-1])
        truth.append(labels)
    assert kstest(np.concatenate(places), "uniform").pvalue > 1e-4
    assert chi2_contingency(pd.crosstab(np.concatenate(digits), np.concatenate(truth))).pvalue > 1e-4


@pytest.mark.parametrize("name", ["bank", "cards"])
def test_no_last_digit_of_an_amount_or_a_time_is_the_planted_rows_own(name):
    made = [EVENT_FAMILIES[name](600, seed, resolution="second", scale=1) for seed in range(8)]
    rows = pd.concat(table.frame().assign(planted=table.row_labels.to_numpy()) for table in made)
    cents = rows["amount"] * 100
    assert np.allclose(cents, cents.round(), atol=1e-4) and (cents > 0).all()
    for digit in cents.round() % 10, rows["time"].dt.second % 10:
        shares = pd.crosstab(digit.to_numpy(), rows["planted"].to_numpy(), normalize="columns")
        assert (shares[True] - shares[False]).abs().max() < 0.2


@families
def test_seeds_differ_in_span_and_clock(name):
    settings = pd.DataFrame(table.settings for table in tables(name))
    assert settings["days"].max() > 3 * settings["days"].min()
    assert settings["resolution"].nunique() >= 3


@pytest.mark.parametrize(("resolution", "tick"), [("second", "1s"), ("minute", "1min"), ("day", "1D")])
def test_the_clock_has_the_asked_span_and_resolution(resolution, tick):
    time = EVENT_FAMILIES["bank"](600, days=30, resolution=resolution).frame()["time"]
    assert time.drop_duplicates().diff().min() == pd.Timedelta(tick)
    assert (time.max() - time.min()).days == 29


def test_a_bare_order_counts_the_rows():
    time = EVENT_FAMILIES["cards"](300, resolution="order").frame()["time"]
    assert time.tolist() == list(range(len(time)))


def test_the_csv_holds_the_rows_and_nothing_of_the_truth(tmp_path):
    table = EVENT_FAMILIES["bank"](300, outside="blank", currencies=1, channel=False)
    table.write_csv(tmp_path / "bank.csv.gz")
    read = pd.read_csv(tmp_path / "bank.csv.gz")
    assert list(read) == ["transaction_id", "time", "payer", "payee", "amount"]
    assert read["transaction_id"].tolist() == table.graph.row_ids.tolist()
    blank = table.graph.targets == NOBODY
    assert blank.any() and read["payee"].isna().tolist() == blank.tolist()
    assert read["payee"].dropna().tolist() == table.graph.ids[table.graph.targets[~blank]].tolist()


@pytest.mark.parametrize("options", [{"num_nodes": 5}, {"typologies": ["piracy"]}, {"dais": 30}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        EVENT_FAMILIES["bank"](**{"num_nodes": 200} | options)
