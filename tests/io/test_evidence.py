"""What is no party, and when the reader asks."""

import random

import pytest

from arc_core import InputError
from arc_core.io import UnclearParties


def lines(header, row):
    dice = random.Random(0)
    return "\n".join([header, *(row(i, *(dice.randrange(30) for _ in "abc")) for i in range(300))])


def test_three_unknown_columns_of_ids_are_asked_about(read):
    with pytest.raises(UnclearParties):
        read(lines("member,kqz,wvx", lambda i, a, b, c: f"M{a},K{b},W{c}"))


@pytest.mark.parametrize("word", ["EXTERNAL", "other"])
def test_a_catch_all_is_no_hub(read, word):
    graph = read(lines("payer,payee", lambda i, a, b, c: f"K{a},{f'K{b}' if i % 3 else word}"))
    assert word not in graph.ids
    assert graph.reading.blank_ends == 100


@pytest.mark.parametrize(("abroad", "role"), [(None, "personal"), (7, "category")])
def test_one_row_from_abroad_keeps_the_country_a_feature(read, abroad, role):
    def row(i, a, b, c):
        return f"U{a},H{b},{'Peru' if i == abroad else ['Spain', 'Italy'][a % 2]}"

    assert read(lines("user,host,country", row)).rows.roles["country"] == role


def test_json_after_a_comment_is_named(read):
    with pytest.raises(InputError, match="JSON after a comment"):
        read('// exported\n{"from": "a", "to": "b"}\n{"from": "b", "to": "c"}\n')
