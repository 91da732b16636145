from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from arc_core import InputError
from arc_core.cli import main
from arc_core.research.evaluation import scenarios
from arc_core.research.synthetic.events import EVENT_FAMILIES


def result_of(graph, order, flagged=(), rows=(), patterns=()):
    """A result that ranks the nodes in `order` and scores the `rows` first."""
    order = pd.Index(order).append(graph.ids.difference(order))
    return SimpleNamespace(
        graph=graph,
        ranks=pd.Series(np.arange(len(order)) + 1, order),
        flagged=lambda: pd.DataFrame(index=list(flagged)),
        row_scores=pd.Series(graph.row_ids.isin(rows), graph.row_ids, float),
        patterns=[SimpleNamespace(nodes=nodes, rows=rows) for nodes, rows in patterns],
    )


@pytest.fixture(scope="module")
def bank():
    return EVENT_FAMILIES["bank"](
        300, 0, ["cycle", "takeover", "dormant"], resolution="minute", outside="none"
    )


def test_a_result_is_judged_by_its_ranks_flags_rows_and_patterns(bank):
    cycle, takeover, dormant = bank.schemes
    honest, plain = bank.labels.index[~bank.labels].tolist(), bank.row_labels.index[~bank.row_labels].tolist()
    patterns = [
        ([], cycle.rows),
        ([], cycle.rows[:2]),
        ([], dormant.rows + plain[:50]),
        *[([], plain[:3])] * 7,
    ]
    patterns += [([], takeover.rows + plain[:1]), *[([], plain[:3])] * 19, ([], dormant.rows)]
    order = cycle.nodes + honest[:10] + dormant.nodes + honest[10:60] + takeover.nodes
    result = result_of(bank.graph, order, cycle.nodes + honest[:2], cycle.rows, patterns)
    recall = len(cycle.rows) / bank.row_labels.sum()
    assert scenarios.judge(result, *bank.truth()) == {
        "planted nodes": bank.labels.sum(),
        "planted nodes in the top 10": len(cycle.nodes),
        "planted nodes in the top 50": len(cycle.nodes) + 1,
        "planted nodes in the top 100": bank.labels.sum(),
        "nodes flagged": len(cycle.nodes) + 2,
        "planted nodes flagged": len(cycle.nodes),
        "AP of the planted rows": pytest.approx(100 * (recall + (1 - recall) * bank.row_labels.mean())),
        "schemes": 3,
        "schemes with a node in the top 50": 2,
        "schemes among the first 10 patterns": 1,
        "schemes among the first 30 patterns": 2,
    }


def test_without_row_truth_a_pattern_is_matched_by_its_nodes_that_act():
    table = EVENT_FAMILIES["signups"](300, 0, ["small ring", "one card"])
    devices = table.role.index[table.role == "device"][:30].tolist()
    result = result_of(table.graph, [], patterns=[(table.schemes[0].nodes + devices, [])])
    figures = scenarios.judge(result, table.truth()[0])
    assert (figures["schemes"], figures["schemes among the first 10 patterns"]) == (2, 1)
    assert "AP of the planted rows" not in figures


def test_each_period_is_measured_against_its_own_schemes(bank, tmp_path, monkeypatch, capsys):
    (nodes, rows), frame, (cycle, *_) = bank.truth(), bank.frame(), bank.schemes
    late = frame["transaction_id"].isin(cycle.rows) | (frame.index % 3 == 0) & ~bank.row_labels.to_numpy()
    (folder := tmp_path / "town").mkdir()
    accounts = pd.DataFrame({"account": bank.graph.ids, "age": np.arange(bank.graph.num_nodes) % 40})
    files = {
        "truth": nodes,
        "truth_rows": rows,
        "may": frame[~late],
        "june": frame[late],
        "accounts": accounts,
    }
    for stem, table in files.items():
        table.to_csv(folder / f"{stem}.csv", index=False)

    def fit(graph):
        assert "age" in graph.nodes.frame
        return SimpleNamespace(score=lambda: result_of(graph, cycle.nodes, rows=rows["transaction_id"]))

    monkeypatch.setattr(scenarios, "make_detector", lambda method, **settings: SimpleNamespace(fit=fit))
    assert main(["evaluate", str(tmp_path)]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[:2] == ["ARC+: scenarios", "town/june town/may"]
    assert f"planted nodes {len(cycle.nodes)} {bank.labels.sum() - len(cycle.nodes)}" in lines
    assert {"schemes 1 2", "AP of the planted rows 100 100"} <= set(lines)


@pytest.mark.parametrize(("files", "message"), [((), "no data"), (("a,b\n1,2", "c", "d"), "several files")])
def test_a_folder_whose_data_is_unclear_is_refused(tmp_path, files, message):
    (tmp_path / "truth.csv").write_text("node,label\n1,1")
    for number, text in enumerate(files):
        (tmp_path / f"{number}.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        scenarios.evaluate_scenarios(tmp_path, ["arc+"])
