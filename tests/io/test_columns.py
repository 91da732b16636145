import numpy as np
import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.graph import Role


@pytest.fixture
def column(read):
    """The graph of a file with one column beside the two ends."""

    def column(name, cells, **options):
        rows = [f"n{i}\tn{i + 1}\t{cell}" for i, cell in enumerate(cells)]
        return read("\n".join([f"from\tto\t{name}", *rows]), **options)

    return column


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1.234,5", "2"], [1.5, 1234.5, 2]),
        (["1,234.5", "1,000", "2"], [1234.5, 1000, 2]),
        (["1.000", "1.000.000"], [1e3, 1e6]),
        (["$1,200.00", "-$3.50", "($4.00)", "$-1"], [1200, -3.5, -4, -1]),
        (["1 200,50 €", "3,00- €", "−4 €"], [1200.5, -3, -4]),
        (["EUR 1'200.50", "5.5 CR", "6 DR", "+7"], [1200.5, 5.5, -6, 7]),
        (["1,23,456.5", "1e3", ".5"], [123456.5, 1000, 0.5]),
        (["１２", "1\u202f000"], [12, 1000]),
        (["12%", "0.5%"], [12, 0.5]),
        (["1.6 M", "$200k", "3bn", "7"], [1.6e6, 2e5, 3e9, 7]),
        (["1,5 Mio. €", "2 Tsd."], [1.5e6, 2000]),
        (["1", "", "NA", "n/a", "-", "2"], [1, np.nan, np.nan, np.nan, np.nan, 2]),
        (["True", "false", "", "YES"], [1, 0, np.nan, 1]),
        (["00:03:12", "1:00:00"], [192, 3600]),
        (["9007199254740993", "2"], [9007199254740993, 2]),
        (["1500000000000000000000", "2"], [1.5e21, 2]),
    ],
)
def test_numbers(column, cells, expected):
    graph = column("amount", cells)
    assert graph.rows.roles == {"amount": Role.NUMBER}
    np.testing.assert_array_equal(graph.rows.frame["amount"], expected)
    assert not graph.reading.warnings


def test_doubtful_numbers(column, read):
    assert "line 5, column 'x': 'tbc' is not a number" in column("x", [3, 5, 7, "tbc", 9]).reading.warnings[0]
    graph = read("from;to;x\na;b;1.500\nb;c;20\n")
    assert graph.rows.frame["x"].tolist() == [1500, 20]
    assert "decimal comma" in graph.reading.warnings[0]
    assert read("from;to;x\na;b;1.500\nb;c;20\n", decimal=".").rows.frame["x"].tolist() == [1.5, 20]
    assert read("from;to;x;y\na;b;1.500;0.5\nb;c;20;1\n").rows.frame["x"].tolist() == [1.5, 20]
    with pytest.raises(InputError, match=r"line 2.*decimal comma.*line 3.*decimal point"):
        column("x", ["1,5", "2.5"])
    for infinite in ("1e999", "Infinity", "-inf"):
        graph = column("x", ["1.5", infinite, "2"])
        np.testing.assert_array_equal(graph.rows.frame["x"], [1.5, np.nan, 2])
        assert f"line 3, column 'x': '{infinite}' is not a number" in graph.reading.warnings[0]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y/%m/%d %H:%M",
        "%Y-%m-%d %H:%M:%S GMT",
        "%a %b %d %Y %H:%M:%S GMT+0000 (Greenwich Mean Time)",
        "%d.%m.%Y %H:%M",
        "%d/%m/%y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%d-%b-%Y %H:%M",
        "%d %B %Y %H:%M",
        "%b %d, %Y %I:%M:%S %p",
        "%a, %d %b %Y %H:%M:%S +0000 (GMT)",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%Y%m%d%H%M%S",
    ],
)
def test_dates(column, spelling):
    dates = pd.to_datetime(["2024-02-01 15:04", "2024-05-13 09:30", "2023-12-31 00:00"])
    graph = column("time", [*dates.strftime(spelling), ""])
    assert graph.time_column == "time"
    assert graph.rows.frame["time"].tolist() == [*dates, pd.NaT]
    assert not graph.reading.warnings


@pytest.mark.parametrize(
    "cells",
    [
        [1706745600, 1706832000],
        [1706745600000, 1706832000000],
        [20240201, 20240202],
        [45323, 45324],
        ["2024-02-01T01:00:00+01:00", "2024-02-01T19:00:00-05:00"],
        ["01.02.2024", "02.02.2024"],
        ["01-FEB-24", "02-FEB-24"],
        ["2024-01-31 19:00:00 EST", "2024-02-02 09:00:00 JST"],
        ["2024-02-01 01:00:00 Europe/Berlin", "2024-02-02 05:30:00 Asia/Kolkata"],
        ["Wed Jan 31 16:00:00 PST 2024", "Fri Feb 02 01:00:00 CET 2024"],
        ["2024年2月1日", "2024年2月2日 00:00:00"],
        ["1. Februar 2024", "2 de febrero de 2024"],
        [1706745600, 1706832000000],
    ],
)
def test_other_dates(column, cells):
    assert column("date", cells).rows.frame["date"].tolist() == list(pd.date_range("2024-02-01", periods=2))


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("24-01-05 24-03-28", {}, "2024-01-05 2024-03-28"),
        ("23/12/30 24/01/02", {}, "2023-12-30 2024-01-02"),
        ("98-11-05 01-03-07", {}, "1998-11-05 2001-03-07"),
        ("25/12/65 01/02/01", {}, "1965-12-25 2001-02-01"),
        ("05-01-24 28-03-24", {}, "2024-01-05 2024-03-28"),
        ("14/01/24 15/01/24", {}, "2024-01-14 2024-01-15"),
        ("01-14-24 01-15-24", {}, "2024-01-14 2024-01-15"),
        ("24-01-14 24-01-15", {"year_first": True}, "2024-01-14 2024-01-15"),
        ("24-01-14 24-01-15", {"year_first": False}, "2014-01-24 2015-01-24"),
        ("01/02/2024 03/02/2024", {"day_first": True}, "2024-02-01 2024-02-03"),
        ("01/02/2024 03/02/2024", {"day_first": False}, "2024-01-02 2024-03-02"),
        ("01/02/2024 01/13/2024", {"day_first": True}, "2024-01-02 2024-01-13"),
        ("01/01/2023 01/01/2024", {}, "2023-01-01 2024-01-01"),
    ],
)
def test_the_order_of_day_month_and_year(column, cells, options, expected):
    graph = column("date", cells.split(), **options)
    assert graph.rows.frame["date"].tolist() == list(pd.to_datetime(expected.split()))
    assert not graph.reading.warnings


def test_doubtful_dates(column):
    with pytest.raises(InputError, match=r"line 3.*'03/02/2024' could have the day or the month.*day_first"):
        column("date", ["01/01/2024", "03/02/2024"])
    for cells in (["24-01-14", "24-01-15"], ["22/01/01", "23/02/01"]):
        with pytest.raises(InputError, match=r"line 2.*year first or last.*year_first"):
            column("date", cells)
    with pytest.raises(InputError, match="day first and others with the month first"):
        column("date", ["13/01/2024", "01/13/2024"])
    with pytest.raises(InputError, match="day or the month first"):
        column("date", ["01/02/2025", "03/04/2025"])
    one_day = ["03/07/2017 08:55", "03/07/2017 09:55"]
    assert np.ptp(column("date", one_day).rows.frame["date"]) == pd.Timedelta(hours=1)
    with pytest.raises(InputError, match="day or the month first"):
        column("date", one_day, date_from="2017-05")


def test_excel_day_counts_under_any_name_of_a_time(column):
    assert column("joined", [45323, 45324.5]).rows.frame["joined"][1] == pd.Timestamp("2024-02-02 12:00")
    assert column("time", [12_000, 45_000]).rows.roles == {"time": Role.NUMBER}


def test_categories_ignore_case(column):
    assert column("type", ["wire", "Wire", "cash", "wire"]).rows.frame["type"].nunique() == 2


BINARY, SMALL = [0, 1, 0, 0] * 5, [3, 5, 8, 5] * 5
FRACTIONS, WORDS = [i / 21 for i in range(20)], ["wire", "cash"] * 10


@pytest.mark.parametrize(
    ("role", "names", "cells"),
    [
        (Role.LABEL, "isFraud,is_sar,label,banned,Is Laundering,Class,y,FLAG,isfraud", BINARY),
        (Role.LABEL, "status,verdict", ["fraud", "legit"] * 10),
        (Role.MODEL_OUTPUT, "anomaly_score,xgb_prob,ensemble_score,y_pred,riskScore", FRACTIONS),
        (Role.NUMBER, "score,credit_score,y,amount,both", FRACTIONS),
        (Role.NUMBER, "online_flag,verified,has_card", BINARY),
        (
            Role.NUMBER,
            "num_cards,followers,items,fraud_reports,step,account_age,city_pop,friends,level,call_time",
            SMALL,
        ),
        (Role.NUMBER, "amount,volume", [1_700_000_000 + i for i in SMALL]),
        (Role.NUMBER, "amount,step", range(1, 21)),
        (Role.CATEGORY, "zip,mcc,branch_id,type_code,modelID,dst_port,merchant", SMALL),
        (Role.CATEGORY, "type,NA", WORDS),
        (Role.CATEGORY, "outcome,result", ["success", "failure"] * 10),
        (Role.CATEGORY, "area", ["007", "7"] * 10),
        (Role.IDENTIFIER, "Unnamed: 0,n,id,txn_no", range(20)),
        (Role.IDENTIFIER, "hash,Label,anything", [f"0x{i:04x}" for i in range(20)]),
        (Role.IDENTIFIER, "reference", [10**18 + 7 * i for i in range(20)]),
        (Role.TEXT, "memo,anything", [f"rent for flat {i} in March" for i in range(20)]),
        (Role.IGNORED, "train_mask,fold,Split", BINARY),
        (Role.CATEGORY, "sort_code,version", ["20-11-05", "30-12-07"] * 10),
        (Role.CONSTANT, "currency", ["EUR"] * 20),
        (Role.CONSTANT, "empty", [""] * 20),
    ],
)
def test_roles(column, role, names, cells):
    for name in names.split(","):
        graph = column(name, cells)
        assert graph.rows.roles == {name: role}
        is_feature = role in (Role.NUMBER, Role.CATEGORY, Role.TEXT)
        assert [entry.column for entry in graph.reading.left_out] == ([] if is_feature else [name])
        if role in (Role.IDENTIFIER, Role.CATEGORY):
            assert graph.rows.frame[name].tolist() == [str(cell) for cell in cells]


def test_roles_can_be_set(column):
    assert column("zip", SMALL, edge_roles={"zip": "number"}).rows.frame["zip"].sum() == 105
    assert list(column("x", SMALL, edge_roles={"x": "category"}).rows.frame["x"].cat.categories) == [
        "3",
        "5",
        "8",
    ]
    with pytest.raises(InputError, match="'wire' is not a date"):
        column("x", WORDS, edge_roles={"x": "date"})
    with pytest.raises(InputError, match="cannot be a 'colour'"):
        column("x", WORDS, edge_roles={"x": "colour"})


@pytest.mark.parametrize(
    ("name", "is_time"), [("step", True), ("tx_day", True), ("days", False), ("wait_time", False)]
)
def test_step_counters_order_the_rows(column, name, is_time):
    assert column(name, SMALL).time_column == (name if is_time else None)
