"""Row scores, patterns and episodes through the public interface."""

import re

import numpy as np
import pandas as pd
import pytest

from arc_core import ARC, LPGAD, ARCPlus, InputError
from tests.graphs import random_graph
from tests.tables import CHAIN, CYCLE, STRUCTURING, TAKEOVER, graph_from, ids_of, ordinary_payments, payments

PLANTED = [*CYCLE, *CHAIN, *STRUCTURING, *TAKEOVER]
CULPRITS = {"p1", "p2", "p3", "p4", "p11", "p12", "p13", "p50", "p60"}
FRAME = payments(*PLANTED)


@pytest.fixture(scope="module")
def detector():
    return ARCPlus().fit(graph_from(FRAME))


@pytest.fixture(scope="module")
def result(detector):
    return detector.score()


def test_every_row_has_a_score_and_the_planted_ones_come_first(result):
    assert result.row_scores.index.tolist() == FRAME["id"].tolist()
    assert np.isfinite(result.row_scores).all()
    assert set(result.row_scores.nlargest(len(PLANTED)).index) == set(ids_of(PLANTED))
    assert set(result.flagged_rows().index) == set(ids_of(PLANTED))


def test_one_episode_in_an_ordinary_life_flags_a_node(result):
    assert CULPRITS <= set(result.flagged().index) <= {node for row in PLANTED for node in row[:2]}
    explanation = result.explain("p12")
    assert next(iter(explanation.shares)) == "episodes"
    then = FRAME[FRAME["time"].between("2025-01-11", "2025-03-14", inclusive="left")]
    received, sent = ((then[end] == "p12").sum() - 3 for end in ("payee", "payer"))
    assert explanation.reasons[0].text == (
        "Chain: received 3 payments of 4,559 to 8,051 (18,527 in all) from p11 between 11 January and "
        f"13 March 2025 (besides {received} others), and sent 3 payments of 4,422 to 7,809 (17,970 in all) "
        f"to p13 between 11 January and 13 March 2025 (besides {sent} others), which is 97% of that."
    )
    assert sorted(explanation.reasons[0].nodes) == ["p11", "p13"]


def test_an_honest_table_gets_few_flags():
    result = ARCPlus().fit(graph_from(payments())).score()
    assert len(result.flagged()) <= 2
    assert len(result.flagged_rows()) <= 2


def test_flagged_rows_have_the_files_cells_and_reasons(result):
    flagged = result.flagged_rows(top=5)
    own = FRAME.set_index("id").loc[flagged.index]
    assert list(flagged)[:4] == ["row", "score", "rank", "reasons"]
    assert flagged["rank"].tolist() == [1, 2, 3, 4, 5]
    assert (
        flagged[["payer", "payee", "amount"]].to_numpy().tolist()
        == own[["payer", "payee", "amount"]].to_numpy().tolist()
    )
    assert str(result.explain_row(flagged.index[0])).startswith(flagged["reasons"].iloc[0])
    assert sum(result.explain_row("T5").shares.values()) == pytest.approx(1)


def test_every_detector_gives_the_same_rows_and_patterns(detector, result):
    for other in (ARC(), LPGAD(epochs=5)):
        found = other.adopt(detector.profile).score()
        assert found.row_scores.equals(result.row_scores)
        assert [each.text for each in found.patterns] == [each.text for each in result.patterns]
    assert {each.kind for each in result.patterns[:4]} == {"cycle", "chain", "structuring", "burst"}


def test_arcs_node_scores_ignore_rows(detector):
    arc = ARC().adopt(detector.profile)
    assert arc.score(anomalous_rows=["T5"], normal_rows=["X0"]).scores.equals(arc.score().scores)


def test_clearing_a_patterns_rows_clears_it_and_its_nodes(detector, result):
    cycle = next(each for each in result.patterns if each.kind == "cycle")
    after = detector.score(normal_rows=cycle.rows)
    assert "cycle" not in {each.kind for each in after.patterns}
    assert not set(cycle.nodes) & set(after.flagged().index)
    assert not set(cycle.rows) & set(after.flagged_rows(top=1000).index)


def test_confirming_a_pattern_flags_nothing_outside_the_schemes(detector, result):
    for pattern in result.patterns[:3]:
        after = detector.score(anomalous=pattern.core, anomalous_rows=pattern.rows)
        assert set(after.flagged_rows().index) == set(ids_of(PLANTED))
        assert CULPRITS <= set(after.flagged().index) <= {node for row in PLANTED for node in row[:2]}


def test_clearing_a_hub_lowers_its_rows_and_counterparties_but_shows_the_doubt(detector):
    after = detector.score(normal=["p60"])
    assert not set(after.flagged_rows().index) & set(FRAME.query("payer == 'p60'")["id"])
    assert "p61" not in after.flagged().index
    assert after.doubtful == ["p60"]


def test_rows_learn_from_a_marked_node(detector, result):
    own = FRAME.query("payer == 'p300'")["id"]
    assert (detector.score(anomalous=["p300"]).row_scores[own] > result.row_scores[own]).all()


def test_rows_and_nodes_learn_from_marked_rows():
    """The rows at a compromised shop look like any others."""
    frame = payments(background=ordinary_payments(1))
    stolen = frame.query("payee == 'shop7' and '2025-02-10' < time < '2025-02-22'")["id"].tolist()
    detector = ARCPlus().fit(graph_from(frame))
    before = detector.score()
    after = detector.score(anomalous_rows=stolen[:4], normal_rows=frame["id"].iloc[:10])
    assert before.row_scores.rank(pct=True)[stolen[4:]].median() < 0.7
    assert after.row_scores.rank(pct=True)[stolen[4:]].min() > 0.97
    assert set(stolen[:4]) <= set(after.flagged_rows(top=4).index)
    assert after.ranks["shop7"] <= 10 < before.ranks["shop7"]


def test_marks_on_one_scheme_do_not_bury_the_others(detector):
    after = detector.score(anomalous=["p11", "p12"], anomalous_rows=ids_of(PLANTED)[4:7])
    assert set(after.flagged().index) >= CULPRITS
    assert set(after.flagged_rows(top=2 * len(PLANTED)).index) >= set(ids_of(CYCLE))


def test_wrong_row_marks_are_refused(detector):
    with pytest.raises(InputError, match="no row 'nope'"):
        detector.score(normal_rows=["nope"])
    with pytest.raises(InputError, match="Row 'T1' is marked both"):
        detector.score(normal_rows=["T1"], anomalous_rows=["T1"])


def test_a_bare_edge_list_has_row_scores_too():
    graph = random_graph()
    result = ARCPlus().fit(graph).score(anomalous_rows=graph.row_ids[:2], normal_rows=graph.row_ids[2:5])
    assert len(result.row_scores) == graph.num_rows
    assert list(result.flagged_rows(top=3))[4:] == ["source", "target"]


def whole(text):
    return int(text.replace(",", ""))


def period(text):
    """The first and the last moment of a period, as the reasons write it."""
    if found := re.fullmatch(r"on (.+?)(?: (?:at|from) (\S+?)(?: to (\S+))?)?", text):
        day, first, last = found.groups()
        return pd.Timestamp(f"{day} {first or '00:00'}"), pd.Timestamp(f"{day} {last or first or '23:59'}:59")
    first, last = re.fullmatch(r"between (.+) and (.+)", text).groups()
    words = first.split()
    return pd.Timestamp(" ".join(words + last.split()[len(words) :])), pd.Timestamp(f"{last} 23:59:59")


def test_every_number_in_a_rows_reasons_can_be_counted():
    rng = np.random.default_rng(0)
    late = [(f"late{row // 3}", "shop3", 70 + row / 5, 40) for row in range(30)]
    frame = payments(*PLANTED, *late)
    frame = frame.assign(
        channel=rng.choice(["card", "cash"], len(frame), p=[0.99, 0.01]),
        fee=rng.lognormal(size=len(frame)).round(2),
    )
    frame.loc[frame["time"].dt.hour.eq(3) & (rng.random(len(frame)) < 0.9), "time"] += pd.Timedelta(hours=6)
    result, checked = ARC().fit(graph_from(frame)).score(), set()

    def naming(node):
        return frame[frame["payer"].eq(node) | frame["payee"].eq(node)]

    for row in frame.set_index("id", drop=False).loc[result.row_scores.nlargest(400).index].itertuples():
        for text in (each.text for each in result.explain_row(row.id).reasons if each.view == "history"):
            if found := re.fullmatch(r"(?:Only (\S+)|None) of the (\S+) amounts exceeds? .*", text):
                claim, truth = (
                    [whole(found[1] or "0"), whole(found[2])],
                    [frame["amount"].gt(row.amount).sum(), len(frame)],
                )
            elif found := re.fullmatch(
                r"The amount is .*; the (\S+) others with (\w+) (\w+) have a median of (\S+)\.", text
            ):
                others = frame[frame[found[2]].eq(found[3]) & frame["id"].ne(row.id)]["amount"]
                claim, truth = (
                    [whole(found[1]), float(found[4].replace(",", ""))],
                    [len(others), pytest.approx(others.median())],
                )
            elif found := re.fullmatch(
                r"Of the (\S+) rows with payer (\w+), payee is (\w+) in only (\d+), (.*)\.", text
            ):
                own = frame[frame["payer"].eq(found[2])]
                together = own[own["payee"].eq(found[3])]["time"]
                claim, truth = (
                    [whole(found[1]), int(found[4]), True],
                    [len(own), len(together), together.between(*period(found[5])).all()],
                )
            elif found := re.fullmatch(r"Of the (\S+) rows with (\w+) (\w+), (\S+) are (.*)\.", text):
                own = frame[frame[found[2]].eq(found[3])]["time"]
                claim, truth = (
                    [whole(found[1]), whole(found[4])],
                    [len(own), own.between(*period(found[5])).sum()],
                )
            elif found := re.fullmatch(r"All (\S+) rows of (\w+) are (.*)\.", text):
                claim, truth = (
                    [whole(found[1])] * 2,
                    [len(naming(found[2])), naming(found[2])["time"].between(*period(found[3])).sum()],
                )
            elif found := re.fullmatch(r"(\w+) has only (\d+) rows?\.", text):
                claim, truth = int(found[2]), len(naming(found[1]))
            elif found := re.fullmatch(r"(\w+) first appears (.*)\.", text):
                claim, truth = period(found[2])[0], naming(found[1])["time"].min().floor("min")
            elif found := re.fullmatch(r"channel is (\w+), as in (\S+) of .*", text):
                claim, truth = whole(found[2]), frame["channel"].eq(found[1]).sum()
            elif found := re.fullmatch(r"fee is \S+; it is that or (less|more) in (\S+) of .*", text):
                claim, truth = (
                    whole(found[2]),
                    (frame["fee"].le if found[1] == "less" else frame["fee"].ge)(row.fee).sum(),
                )
            elif found := re.fullmatch(r"Only (\S+) of \S+ rows fall between (\d+):00 .*", text):
                claim, truth = whole(found[1]), frame["time"].dt.hour.eq(int(found[2])).sum()
            else:
                assert not re.search(r"\d", text)
                continue
            assert claim == truth, text
            checked.add(found.re.pattern)
    assert len(checked) == 10
