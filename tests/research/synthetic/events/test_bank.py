import pandas as pd
import pytest

from arc_core.research.synthetic.events import EVENT_FAMILIES
from tests.research.synthetic.events.planted import schemes

bank = EVENT_FAMILIES["bank"]


def planted(typology):
    return schemes("bank", typology, currencies=1, one_off=False, trade_outside=False, outside="hub")


def passes_on(rows, node):
    """Each sum that the node gets leaves it later, less a fee."""
    came, went = (rows[rows[end] == node] for end in ("payee", "payer"))
    kept = went["amount"].sort_values().to_numpy() / came["amount"].sort_values().to_numpy()
    return (went["time"].to_numpy() >= came["time"].to_numpy()).all() and ((kept > 0.88) & (kept < 1)).all()


@pytest.mark.parametrize("typology", ["cycle", "repeated cycle"])
def test_a_cycle_comes_back_in_time_order(typology):
    for _, rows, nodes, _ in planted(typology):
        assert rows["payee"].tolist() == [*rows["payer"].iloc[1:], rows["payer"].iloc[0]]
        assert set(rows["payer"]) == nodes and len(nodes) >= 3
        assert (len(rows) > len(nodes)) == (typology == "repeated cycle")
        assert all(passes_on(rows, node) for node in nodes - {rows["payer"].iloc[0]})


@pytest.mark.parametrize(
    ("typology", "role"), [("mule chain", "mule"), ("pass-through", "conduit"), ("turned hub", "turned hub")]
)
def test_the_victims_money_is_passed_on(typology, role):
    for _, rows, nodes, table in planted(typology):
        assert set(table.role[list(set(rows["payer"]) - nodes)]) == {"victim"}
        relays = table.role.index[table.role == role]
        assert len(relays) and all(passes_on(rows, node) for node in relays)


@pytest.mark.parametrize(
    ("typology", "hub", "rim"), [("fan-in", "payee", "payer"), ("fan-out", "payer", "payee")]
)
def test_a_fan_has_one_hub_and_many_partners(typology, hub, rim):
    for _, rows, nodes, _ in planted(typology):
        partners = rows.groupby(hub)[rim].nunique()
        assert partners.idxmax() in nodes and partners.max() >= max(5, len(rows) - 1)


def test_what_is_scattered_is_gathered():
    for _, rows, nodes, _ in planted("scatter-gather"):
        (source,), (sink,) = nodes - set(rows["payee"]), nodes - set(rows["payer"])
        mules = nodes - {source, sink}
        assert (
            set(rows.query("payer == @source")["payee"])
            == set(rows.query("payee == @sink")["payer"])
            == mules
        )
        assert len(mules) >= 3 and all(passes_on(rows, mule) for mule in mules)


def test_what_is_gathered_is_scattered():
    for _, rows, _, _ in planted("gather-scatter"):
        (hub,) = set(rows["payer"]) & set(rows["payee"])
        came, went = rows[rows["payee"] == hub], rows[rows["payer"] == hub]
        assert came["time"].max() <= went["time"].min()
        assert min(came["payer"].nunique(), went["payee"].nunique()) >= 3
        assert 0.6 < went["amount"].sum() / came["amount"].sum() < 1


def test_each_layer_pays_all_of_the_next():
    for _, rows, nodes, _ in planted("layers"):
        layer, depth = nodes - set(rows["payee"]), 1
        while len(paid := rows[rows["payer"].isin(layer)]):
            assert len(paid.drop_duplicates(["payer", "payee"])) == len(layer) * paid["payee"].nunique() >= 4
            assert not (rows["payee"].isin(layer) & (rows["time"] > paid["time"].min())).any()
            layer, depth = set(paid["payee"]), depth + 1
        assert depth >= 3


def test_structuring_keeps_just_under_the_threshold_in_the_banks_currency():
    for _, rows, _, table in schemes("bank", "structuring", currencies=3):
        assert (rows["amount"] / table.settings["threshold"]).between(0.77, 1, "neither").all()
        assert len(rows) >= 6 and rows["payee"].nunique() == 1 and set(rows["currency"]) == {"EUR"}


def test_a_dormant_account_is_silent_until_it_wakes():
    for frame, rows, (node,), table in planted("dormant"):
        own = frame[(frame["payer"] == node) | (frame["payee"] == node)].drop(rows.index)
        silent_from = pd.concat([own["time"], frame["time"][:1]]).max()
        assert (rows["time"].min() - silent_from) / pd.Timedelta(days=table.settings["days"]) > 0.33


def test_a_takeover_is_a_burst_to_new_partners():
    for frame, rows, _, _ in planted("takeover"):
        (account,) = set(rows["payer"])
        usual = frame[frame["payer"] == account].drop(rows.index)
        assert len(usual) and not set(usual["payee"]) & set(rows["payee"])
        assert len(rows) >= 4 and rows["time"].max() - rows["time"].min() < pd.Timedelta(days=2)


def test_a_hub_turns_late_after_an_honest_life():
    for frame, rows, _, table in planted("turned hub"):
        (hub,) = table.role.index[table.role == "turned hub"]
        assert rows["time"].min() > frame["time"].min() + 0.65 * (frame["time"].max() - frame["time"].min())
        assert ((frame["payee"] == hub) | (frame["payer"] == hub)).drop(rows.index).sum() >= 3


def test_honest_lookalikes_have_the_shapes_of_schemes():
    table = bank(3000, typologies=(), days=120, currencies=1, one_off=False, trade_outside=False)
    rows = table.frame()
    came, went = (rows.groupby(rows[end].map(table.role)) for end in ("payee", "payer"))
    for role in "notary", "escrow", "remitter", "marketplace":
        assert went["amount"].sum()[role] / came["amount"].sum()[role] == pytest.approx(0.95, abs=0.2)
    senders = rows.groupby("payee")["payer"].nunique().groupby(table.role).median()
    assert min(senders[["wedding", "collection", "car dealer"]]) > 3 * senders["person"]
    assert rows.groupby("payer")["payee"].nunique().groupby(table.role).max()["employer"] > 100


def test_in_some_banks_pairs_hardly_repeat():
    once, usual = (
        bank(2000, one_off=flag, outside="none").frame().duplicated(["payer", "payee"])
        for flag in (True, False)
    )
    assert once.mean() < 0.08 and usual.mean() > 0.3


def test_the_outside_world_can_be_one_giant_hub():
    table = bank(1000, outside="hub", trade_outside=True, one_off=False)
    assert (table.frame()["payee"].map(table.role) == "outside").mean() > 0.4
