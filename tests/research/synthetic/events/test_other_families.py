import networkx as nx
import pandas as pd
import pytest

from arc_core.research.synthetic.events import EVENT_FAMILIES
from tests.research.synthetic.events.planted import schemes

IDENTIFIERS = ["device", "card", "email", "phone", "address", "ip"]


def length(rows):
    return rows["time"].max() - rows["time"].min()


def test_lateral_movement_is_a_path_of_first_seen_steps_in_time_order():
    firsts = []
    for frame, rows, nodes, _ in schemes("logons", "lateral movement", outcome=True):
        held = {rows["source"].iloc[0]}
        for step in rows.itertuples():
            assert step.source in held and step.user in nodes
            held |= {step.destination} if step.outcome == "success" else set()
        assert len(held & nodes) >= 3 and nodes <= held | set(rows["user"])
        parties = ["user", "source", "destination"]
        firsts += rows.drop_duplicates(parties).index.isin(frame.drop_duplicates(parties).index).tolist()
    assert sum(firsts) > 0.9 * len(firsts)


def test_spraying_tries_many_users_from_one_host_and_a_few_work():
    for _, rows, nodes, _ in schemes("logons", "password spraying", outcome=True):
        failed, worked = (rows[rows["outcome"] == outcome] for outcome in ("failure", "success"))
        assert failed["user"].nunique() >= 15 and failed["user"].value_counts().max() <= 2
        assert nodes == {rows["source"].iloc[0], *worked["user"]} and rows["source"].nunique() == 1


def test_honest_staff_also_reach_new_hosts_work_nights_and_fail():
    table = EVENT_FAMILIES["logons"](1500, typologies=(), outcome=True, resolution="minute", night=0.1)
    rows = table.frame()
    role = rows["user"].map(table.role)
    first = (~rows.duplicated(["user", "destination"])).groupby(role).mean()
    assert first["help desk"] > 2 * first["staff"] > 4 * first["service account"]
    dark = (~rows["time"].dt.hour.between(7, 19)).groupby(role).mean()
    assert dark["night shift"] > 0.8 and dark["staff"] < 0.1
    assert rows[role == "scanner"]["destination"].nunique() > 100
    assert 0 < (rows[role == "staff"]["outcome"] == "failure").mean() < 0.1


def identifiers(table, rows):
    """Each account's identifiers as the graph knows them, whatever their spelling."""
    places = table.graph.row_positions(rows.index)
    return pd.DataFrame({kind: table.graph.party_ids(kind, places) for kind in IDENTIFIERS}, rows["account"])


@pytest.mark.parametrize(
    ("typology", "kind", "most"),
    [
        ("device farm", "device", 11),
        ("one card", "card", 1),
        ("respelt e-mail", "email", 1),
        ("respelt address", "address", 1),
    ],
)
def test_a_ring_shares_its_identifier(typology, kind, most):
    for _, rows, nodes, table in schemes("signups", typology):
        users = identifiers(table, rows)[kind].value_counts()
        assert len(users) <= most and users.min() >= 4 and users.sum() == len(nodes)


def test_a_small_ring_shares_several():
    for _, rows, nodes, table in schemes("signups", "small ring"):
        shared = identifiers(table, rows)
        assert len(nodes) <= 6 and ((shared.nunique() == 1) & shared.notna().all()).sum() >= 2


def test_a_daisy_chain_is_one_long_path():
    for _, rows, nodes, table in schemes("signups", "daisy chain"):
        held = identifiers(table, rows).drop(columns="ip").stack().dropna()
        links = held[held.duplicated(keep=False)]
        chain = nx.Graph(zip(links.index.get_level_values(0), links, strict=True))
        assert nx.is_isomorphic(chain, nx.path_graph(2 * len(nodes) - 1))


def test_the_file_respells_what_the_graph_joins():
    for _, rows, _, _ in schemes("signups", "respelt e-mail"):
        assert rows["email"].nunique() >= 3
        assert rows["email"].str.lower().str.replace(r"\+\d+", "", regex=True).nunique() == 1
    for _, rows, _, _ in schemes("signups", "respelt address"):
        assert rows["address"].nunique() >= 3
        assert rows["address"].str.lower().str.extract(r"(\d+ \w+ \w)")[0].nunique() == 1


def test_honest_people_share_identifiers_and_leave_blanks():
    table = EVENT_FAMILIES["signups"](4000, typologies=(), placeholders=True)
    rows = table.frame()
    assert rows["account"].is_unique and rows["card"].isna().any() and (rows["address"] == "N/A").any()
    for role, kind, least in (
        ("household", "card", 2),
        ("kiosk", "device", 15),
        ("dorm", "ip", 8),
        ("office", "ip", 5),
    ):
        assert rows[rows["account"].map(table.role) == role][kind].value_counts().max() >= least


@pytest.mark.parametrize(("typology", "least"), [("stolen card", 1.5), ("odd amount", 5)])
def test_a_thief_spends_more_than_the_owner(typology, least):
    for frame, rows, (card,), _ in schemes("cards", typology):
        assert set(rows["customer"]) == {card} and (len(rows) == 1) == (typology == "odd amount")
        assert (
            rows["amount"].median()
            > least * frame[frame["customer"] == card].drop(rows.index)["amount"].median()
        )


def test_cards_are_tested_with_tiny_sums_at_one_terminal():
    for frame, rows, (terminal,), _ in schemes("cards", "card testing"):
        tests = rows[rows["terminal"] == terminal]
        assert tests["customer"].nunique() >= 8 and length(tests) < pd.Timedelta(days=1)
        assert tests["amount"].median() < frame["amount"].median() / 10


def test_all_rows_of_a_compromised_terminal_are_planted_for_a_while_and_look_ordinary():
    percentiles = []
    for frame, rows, (terminal,), _ in schemes("cards", "compromised terminal"):
        during = frame["time"].between(rows["time"].min(), rows["time"].max())
        assert frame[during & (frame["terminal"] == terminal)].equals(rows)
        percentiles.append(frame["amount"].rank(pct=True)[rows.index])
    assert pd.concat(percentiles).mean() == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize(("typology", "sources"), [("flood", 1), ("distributed flood", 4), ("rare burst", 1)])
def test_a_burst_hits_a_host_within_the_hour(typology, sources):
    for frame, rows, nodes, _ in schemes("flows", typology):
        assert set(rows["source"]) == nodes and len(nodes) >= sources and rows["destination"].nunique() <= 2
        assert len(rows) >= 20 and length(rows) <= pd.Timedelta(hours=1)
        assert frame.duplicated(["source", "destination"]).mean() > 0.7


def test_a_scan_tries_many_hosts_a_few_times_each():
    for _, rows, nodes, _ in schemes("flows", "scan"):
        tries = rows["destination"].value_counts()
        assert set(rows["source"]) == nodes and len(tries) >= 25 and tries.max() <= 3


@pytest.mark.parametrize("typology", ["lockstep", "dense block"])
def test_a_crew_rates_the_same_targets(typology):
    for _, rows, nodes, _ in schemes("ratings", typology, days=200):
        assert set(rows["rater"]) == nodes and len(rows) > 0.5 * len(nodes) * rows["rated"].nunique()
        longest = max(length(ratings) for _, ratings in rows.groupby("rated"))
        assert (longest <= pd.Timedelta(days=4)) == (typology == "lockstep")


def test_a_fraudster_draws_a_burst_of_bad_ratings_after_good_ones():
    for frame, rows, (seller,), table in schemes("ratings", "exit scam", score=True):
        earlier = frame[frame["rated"] == seller].drop(rows.index)
        assert set(rows["rated"]) == {seller} and not table.labels[rows["rater"]].any()
        assert (
            rows["score"].mean() < 2 < earlier["score"].mean() and earlier["time"].max() <= rows["time"].min()
        )
