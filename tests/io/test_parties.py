"""Rows with more than two parties, and tables with one row for each account."""

import numpy as np
import pandas as pd
import pytest

from arc_core.graph import NOBODY, Relation, Role
from arc_core.io import read_graph
from arc_core.research.synthetic.events import EVENT_FAMILIES

SPELLINGS = {
    "email": ["ann.lee@gmail.com", "AnnLee+2@googlemail.com", "annlee@example.com", "none@none.com"],
    "phone": ["+44 7700 900123", "07700-900123", "+33 7700 900123", "0000000000"],
    "address": ["14 Mill Street, AB1 2CD", "Flat 3, 14 MILL ST. AB12CD", "41 Mill Street, AB1 2CD", "n/a"],
    "device": ["dev_a1", "dev_a1\u200b", "dev_a2", "not captured"],
}


@pytest.fixture
def signups():
    others = {
        "email": "u{}@example.com",
        "phone": "+44 7700 8001{:02}",
        "address": "{} Elm Road",
        "device": "dev_{}",
    }
    table = pd.DataFrame(
        {"user": [f"U{i}" for i in range(40)], "joined": pd.date_range("2026-01-01", periods=40)}
    )
    for name, spellings in SPELLINGS.items():
        table[name] = [*spellings, spellings[-1], *(others[name].format(i) for i in range(35))]
    return table.assign(first_order=np.arange(40) * 1.5, country=["NL", "DE"] * 20)


def test_accounts_share_identifiers_across_spellings(signups):
    graph = read_graph(signups)
    assert graph.relations == tuple(Relation("user", name) for name in SPELLINGS)
    assert (graph.kinds.categories[0], graph.identifier_kinds) == ("user", set(SPELLINGS))
    for name, spellings in SPELLINGS.items():
        one, same, other, blank = graph.parties[name][:4]
        assert (one == same, one != other, blank) == (True, True, NOBODY)
        assert graph.ids[one] in spellings
        assert graph.find(spellings[:2]).tolist() == [one, one] or name == "device"
    assert graph.nodes.roles == {"joined": Role.DATE, "first_order": Role.NUMBER, "country": Role.PERSONAL}
    assert graph.nodes.frame["first_order"][graph.sources].tolist() == signups.first_order.tolist()
    assert graph.nodes.cells(graph.positions(["U1"]))["phone"].tolist() == ["07700-900123"]
    assert (graph.time_column, graph.amount_column, graph.row_ids.tolist()) == (
        "joined",
        None,
        [*signups.user],
    )


def test_naming_two_ends_loses_no_party(signups):
    graph = read_graph(signups, source="user", target="device", row_id="user", date_column="joined")
    assert (graph.relations[0], set(graph.parties)) == (("user", "device"), {"user", *SPELLINGS})
    assert graph.nodes.roles["first_order"] == Role.NUMBER
    assert [*read_graph(signups, source="user", target="device", parties=[]).parties] == ["user", "device"]
    assert read_graph(signups, node_roles={"country": "category"}).nodes.roles["country"] == Role.CATEGORY


def test_a_user_of_logons_is_a_kind_linked_to_both_hosts():
    dice = np.random.default_rng(0)
    hosts = dice.integers(0, 15, (2, 200))
    table = pd.DataFrame({"user": dice.integers(0, 12, 200), "src_host": hosts[0], "dst_host": hosts[1]}).map(
        "x{}".format
    )
    table["user"] = table["user"].str.replace("x", "u").mask(table.index == 0, "x1")
    users = pd.DataFrame({"user_id": ["x1", "new"], "size": [3, 4]})
    graph = read_graph(table, users)
    assert graph.relations == (("src_host", "dst_host"), ("user", "src_host"), ("user", "dst_host"))
    assert (graph.kinds.value_counts().to_dict(), graph.identifier_kinds) == ({"host": 15, "user": 14}, set())
    assert graph.party_ids("user", np.arange(200)).tolist() == ("user:" + table.user).tolist()
    assert graph.nodes.frame["size"].set_axis(graph.ids).dropna().to_dict() == {"user:x1": 3, "user:new": 4}


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("family", EVENT_FAMILIES)
def test_generated_tables_read_as_they_were_made(tmp_path, family, seed):
    made = EVENT_FAMILIES[family](seed=seed, num_nodes=300)
    made.write_csv(tmp_path / "events.csv")
    graph, truth = read_graph(tmp_path / "events.csv"), made.graph
    assert (graph.relations[0], set(graph.parties)) == (truth.relations[0], set(truth.parties))
    assert (graph.time_column, graph.amount_column) == (truth.time_column, truth.amount_column)
    assert len(graph.identifier_kinds) == len(truth.identifier_kinds)
    read, written = (
        np.concatenate([each.parties[party] for party in truth.parties]) for each in (graph, truth)
    )
    assert np.array_equal(
        pd.factorize(read)[0], pd.factorize(written)[0]
    )  # the same cells name the same nodes


@pytest.mark.shared
@pytest.mark.parametrize(
    ("path", "sentence", "rows"),
    [
        ("events/amlgentex/events", "nameOrig paid nameDest amount at step", 330_898),
        ("events/bitcoin_otc/events", "u is linked to i at ts", 35_592),
        ("events/darpa/events", "source_ip is linked to destination_ip at time", 369_660),
        ("events/handbook/events", "CUSTOMER_ID paid TERMINAL_ID TX_AMOUNT at TX_DATETIME", 431_245),
        ("events/sffsd/events", "Source paid Target Amount at Time", 77_881),
        ("events/tide/events", "src paid dest amount in currency at timestamp", 120_495),
        ("scenarios/bank/q1", "from_account paid to_account amount in currency at timestamp", 127_739),
        ("scenarios/logons/logons", "source_host is linked to destination_host at time, with user", 86_077),
        (
            "scenarios/signups/signups",
            "account_id has device_id, ip, card_hash, email, phone and shipping_address at signup_time",
            8_316,
        ),
    ],
)
def test_reference_tables(shared, path, sentence, rows):
    graph = read_graph(shared / f"{path}.csv.gz")
    assert (graph.reading.sentence, len(graph.row_ids)) == (sentence, rows)
    table = pd.read_csv(shared / f"{path}.csv.gz", dtype=str).assign(row=[f"r{i}" for i in range(rows)])
    source, target = graph.relations[0]
    named = read_graph(table, row_id="row", source=source, target=target, date_column=graph.time_column)
    assert (named.ids.equals(graph.ids), named.row_ids.tolist()) == (True, table.row.tolist())
