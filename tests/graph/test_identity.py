import numpy as np
import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Relation
from tests.graphs import graph_of

LOGONS = Graph(
    pd.Index(["user:1", "user:ada", "host:1", "host:2", "host:3"]),
    {"from": np.int32([2, 2, 3]), "to": np.int32([3, NOBODY, 4]), "user": np.int32([0, 1, NOBODY])},
    (Relation("from", "to"), Relation("user", "to")),
    kinds=pd.Categorical(["user", "user", "host", "host", "host"], ["host", "user"]),
    prefixed=True,
)


def test_every_relation_links_and_a_blank_links_nobody():
    assert sorted(zip(*LOGONS.arcs.nonzero(), strict=True)) == [(0, 3), (2, 3), (3, 4)]
    assert LOGONS.rows_naming(np.array([1, 4])).tolist() == [1, 2]
    assert LOGONS.party_ids("to", np.arange(3)).fillna("").tolist() == ["host:2", "", "host:3"]


def test_a_bare_id_is_accepted_where_it_is_unambiguous():
    assert LOGONS.find(["host:1", "ada", "3", "1", "host:ada", "4"]).tolist() == [2, 1, 4, -1, -1, -1]
    with pytest.raises(InputError, match="'user:1' or 'host:1'"):
        LOGONS.positions(["1"])


def test_identities_outlast_a_change_of_the_shown_ids():
    before = graph_of([(0, 1), (0, 2)], kinds=pd.Categorical(["user", "host", "host"]))
    assert before.positions(["host:1", "user:0"]).tolist() == [1, 0]
    assert before.identities(np.array([1, 2])) == [("host", "1"), ("host", "2")]
    assert LOGONS.locate(before.identities(np.arange(3))).tolist() == [NOBODY, 2, 3]


def test_row_ids_follow_the_content():
    pairs, amounts = [(0, 1), (1, 2), (0, 1), (0, 1), (1, 0)], [5, 5, 7, 5, 5]
    ids = graph_of(pairs, edges={"amount": amounts}).row_ids.tolist()
    assert len(set(ids)) == 5
    assert ids[3] == f"{ids[0]}-2"
    later = graph_of(
        [(2, 3), *pairs[::-1]], edges={"amount": [1.5, *amounts[::-1]], "channel": ["cash", *[None] * 5]}
    )
    assert later.row_positions(ids).tolist() == [2, 4, 3, 5, 1]
    with pytest.raises(InputError, match="no row 'T1'"):
        later.row_positions(["T1"])
