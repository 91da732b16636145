import io
import json

import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Files, Settings, Workspace
from arc_core.cases.findings import Findings
from arc_core.cases.samples import SAMPLES
from arc_ui import workspaces
from arc_ui.actions import perform
from arc_ui.investigate.inquiry import PAGE
from arc_ui.investigate.links import Focus, link_to
from tests.tables import CHAIN, ids_of, ordinary_payments, payments


def upload(frame):
    file = io.BytesIO(frame.to_csv(index=False).encode())
    file.name = "edges.csv"
    return file


def opened(frame, **options):
    return workspaces.hold(Workspace.create(Settings("Case"), Files((upload(frame),)), options))


def panels(app):
    """What Python has sent to each of the page's components."""
    sent = (json.loads(each.proto.json or "{}") for each in app.get("bidi_component"))
    return {data["key"]: data for data in sent if "key" in data}


def drawn(app):
    return set(panels(app)["flow"]["ids"].values())


def column(app, table, key):
    return next(each["cells"] for each in panels(app)[f"grid-{table}"]["columns"] if each["key"] == key)


def action_on(app, action, **fields):
    flow = panels(app)["flow"]
    return {"action": action, "page": PAGE, **flow["basis"], **flow["addressed"], **fields}


def send(app, action):
    refusal = perform(action, app.session_state["desk"], app.session_state["case"])
    assert not app.run().exception
    return refusal


def do(app, action, **fields):
    assert send(app, action_on(app, action, **fields)) is None


def press(app, label):
    next(button for button in app.button if label in button.label).click().run()
    assert not app.exception


@pytest.fixture
def bank():
    return opened(payments(*CHAIN))


@pytest.fixture
def mule(bank, visit):
    return visit("investigate", case=bank.case.id, on=Focus.node(bank.findings(), "p12").address)


@pytest.mark.parametrize("sample", ["bank", "signups", "logons", "reviews"])
def test_every_kind_of_thing_opens_by_a_link_that_holds_no_data_and_can_become_a_finding(visit, sample):
    workspace = workspaces.hold(Workspace.of_sample(SAMPLES[sample]))
    snapshot, graph = workspace.findings(), workspace.graph
    foci = [
        Focus.node(snapshot, graph.ids[position]) for position in (snapshot.order[0], graph.num_nodes - 1)
    ]
    foci += [Focus.row(snapshot, int(snapshot.result.rows.order[0]))]
    foci += [Focus.pattern(snapshot, pattern.number) for pattern in snapshot.result.patterns[:1]]
    foci += [Focus.group(snapshot, graph.ids[group]) for group in snapshot.groups[:1]]
    for focus in foci:
        assert not any(node in link_to(workspace.case, focus) for node in focus.ids)
        app = visit("investigate", case=workspace.case.id, on=focus.address)
        assert app.session_state["desk"].pages[PAGE].current.focus == focus
        for table in app.segmented_control[-1].options:
            assert not app.segmented_control[-1].set_value(table).run().exception
        shown = drawn(app)
        press(app, "Make a finding")
        finding = list(Findings(workspace).all().values())[-1]
        assert Focus.finding(finding.id).address in str(app.query_params["on"])
        assert drawn(app) & shown & set(finding.within(graph).nodes)
        assert panels(app)["narrate"]["text"] and not app.error


def test_a_plain_graph_gets_no_timeline_and_no_limits_on_time_or_money(visit):
    workspace = opened(pd.DataFrame({"source": [*"aabcd"], "target": [*"bccde"]}))
    app = visit("investigate", case=workspace.case.id, on=Focus.node(workspace.findings(), "c").address)
    assert not app.get("plotly_chart") and [each.label for each in app.number_input] == ["Hops, at most"]
    assert drawn(app) == {*"abcd"}
    assert drawn(app.number_input[0].set_value(2).run()) == {*"abcde"}


@pytest.mark.parametrize("shape", ["counted time", "no time", "undirected", "blanks and currencies"])
def test_tables_of_other_shapes_get_the_parts_that_apply(visit, shape):
    frame = payments(*CHAIN, background=ordinary_payments(people=40, days=80)[::3])
    frame = {
        "counted time": frame.assign(time=frame["time"].dt.day_of_year).rename(columns={"time": "step"}),
        "no time": frame.drop(columns="time"),
        "undirected": frame,
        "blanks and currencies": frame.assign(
            payee=frame["payee"].replace("exit", None), currency=np.where(frame.index % 2, "EUR", "USD")
        ),
    }[shape]
    workspace = opened(frame, source="payer", target="payee", directed=shape != "undirected")
    app = visit("investigate", case=workspace.case.id, on=Focus.node(workspace.findings(), "p13").address)
    assert len(app.get("plotly_chart")) == len(app.number_input) - 2 == (shape != "no time")
    assert len(app.selectbox) == (shape == "blanks and currencies")
    assert ("Not named" in column(app, "counterparties", "node")) == (shape == "blanks and currencies")
    assert "p12" in drawn(app)
    assert drawn(app.number_input[-1].set_value(10**6).run()) == {"p13"}
    assert not app.segmented_control[-1].set_value("Its rows").run().exception


def test_hiding_pinning_and_expanding_change_the_picture_and_what_is_collected(bank, mule):
    assert drawn(mule) == {"p20", "p21", "p22", "p11", "p12", "p13", "exit"}
    do(mule, "pin", nodes=["p20"])
    mule.segmented_control[0].set_value("forward").run()
    assert drawn(mule) == {"p20", "p11", "p12", "p13", "exit"}
    do(mule, "hide", nodes=["exit"])
    press(mule, "Make a finding of 4 rows")
    (finding,) = Findings(bank).all().values()
    assert finding.rows == ("X0", "X2", "X6", "X10")
    do(mule, "expand", nodes=["p13"], forward=True)
    press(mule, "Add 5 rows to the finding")
    assert {"X3", "X7", "X11"} < set(Findings(bank)[finding.id].rows)


def test_a_growing_balance_does_not_flatten_the_bars(bank, visit):
    frame = payments(*CHAIN)
    takings = frame[frame["payee"] == "shop3"].resample("D", on="time")["amount"].sum()
    app = visit("investigate", case=bank.case.id, on=Focus.node(bank.findings(), "shop3").address)
    layout = json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]
    assert takings.max() < layout["yaxis"]["range"][1] < 1.2 * takings.max()
    assert takings.sum() < layout["yaxis2"]["range"][1]


def test_paths_are_found_whichever_end_is_named(mule):
    mule.segmented_control[0].set_value("paths").run()
    mule.text_input[-1].input(" P21 ").run()
    assert "p21 → p11 → p12" in "".join(caption.value for caption in mule.caption)
    assert {"p21", "p11", "p12"} <= drawn(mule)


def test_a_table_is_sorted_and_searched_over_all_its_lines(bank, visit):
    frame = payments(*CHAIN)
    own = frame[(frame["payer"] == "shop3") | (frame["payee"] == "shop3")]
    app = visit("investigate", case=bank.case.id, on=Focus.node(bank.findings(), "shop3").address)
    app.segmented_control[-1].set_value("Its rows").run()
    do(app, "list", table="own", listing={"by": "amount", "descending": True, "search": "p1"})
    expected = own[own["payer"].str.contains("p1")].nlargest(50, "amount")
    assert column(app, "own", "file id") == expected["id"].tolist()
    assert column(app, "own", "amount") == [f"{amount:,.2f}" for amount in expected["amount"]]


def test_an_action_goes_to_what_was_on_screen_or_is_refused(bank, mule):
    hide, victim = (
        action_on(mule, "hide", nodes=["p11"]),
        action_on(mule, "give", nodes=["p20"], given="victim"),
    )
    do(mule, "open", nodes=["p13"])
    mule.query_params["on"] = Focus.node(bank.findings(), "p12").address  # as a quick second click has it
    assert "moved on" in send(mule, hide) and "p11" in drawn(mule)
    assert send(mule, victim) is None and bank.case.verdicts.victims == ["p20"]

    stale, address = action_on(mule, "collect", rows=[0]), Focus.row(bank.findings(), 0).address
    bank.add_data(Files((upload(payments(("p1", "new", 95, 5), background=[]).assign(id="Y0")),)))
    assert "data had just changed" in send(mule, stale) and not Findings(bank).all()
    assert mule.header[0].value.strip("` ") == "p13"
    mule.query_params["on"] = address
    assert "data has changed since that row" in mule.run().info[0].value


def test_findings_are_merged_deleted_and_brought_back_and_words_are_never_dropped_silently(bank, mule):
    other = Findings(bank).create("Other", rows=["T1"])
    press(mule, "Make a finding of 12 rows")
    press(mule, "Merge ` Other")
    (merged,) = Findings(bank).all().values()
    assert merged.rows == (*ids_of(CHAIN), *other.rows)
    late = action_on(mule, "narrate", text="Hours of work.", was="")
    press(mule, "Delete")
    assert not Findings(bank).all() and "Hours of work." in send(mule, late)
    press(mule, "Undo")
    assert Findings(bank)[merged.id].rows == merged.rows
