"""The kinds of fault in real exports: parties, identity, time and money, leaks, rows dropped or doubled."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Role
from arc_core.io import UnclearParties, labels_from, read_graph

ROWS = 120


@pytest.fixture
def pay():
    """Payments among 20 accounts, as text."""
    dice = np.random.default_rng(1)
    payer = dice.integers(0, 20, ROWS)
    times = pd.Timestamp("2026-03-01") + pd.to_timedelta(np.sort(dice.integers(0, 10**6, ROWS)), "s")
    columns = {
        "payer": [f"AC{4000 + 37 * node}" for node in payer],
        "payee": [f"AC{4000 + 37 * node}" for node in (payer + dice.integers(1, 20, ROWS)) % 20],
        "amount": dice.lognormal(4, 1, ROWS).round(2),
        "time": times,
    }
    return pd.DataFrame(columns)


def csv(frame, name="edges.csv", **options):
    stream = io.BytesIO(frame.to_csv(index=False, **options).encode())
    stream.name = name
    return stream


def assert_reads_as(graph, pay):
    everything = np.arange(graph.num_rows)
    assert [graph.party_ids(end, everything).tolist() for end in graph.relations[0]] == [
        [*pay.payer],
        [*pay.payee],
    ]
    assert graph.rows.frame[graph.amount_column].tolist() == pay.amount.tolist()
    assert graph.rows.frame[graph.time_column].tolist() == pay.time.tolist()


def sometimes(share, yes, no):
    return np.where(np.random.default_rng(2).random(ROWS) < share, yes, no)


def test_unclear_parties_are_asked_about(pay):
    table = pay.set_axis(["alpha", "beta", "amount", "time"], axis=1).assign(gamma=[*pay.payer[::-1]])
    with pytest.raises(
        UnclearParties, match=r"alpha paid beta amount at time \(--source 'alpha' --target 'beta'"
    ) as asked:
        read_graph(csv(table))
    assert list(asked.value.preview.rows) == list(table)
    assert len(asked.value.alternatives) == 3
    for way in asked.value.alternatives:
        assert read_graph(csv(table), **way.overrides).reading.sentence == way.sentence


@pytest.mark.parametrize("values", ["DE FR NL IT", "EUR USD GBP CHF", "Peru Chad Oman Fiji"])
def test_attributes_named_like_ends_are_no_parties(pay, values):
    dice = np.random.default_rng(0)
    table = pay.rename(columns={"payer": "F50", "payee": "F59"})
    table = table.assign(source=dice.choice(values.split(), ROWS), target=dice.choice(values.split(), ROWS))
    assert_reads_as(read_graph(csv(table)), pay)


@pytest.mark.parametrize("names", ["age tenure calls_in calls_out", "edad altura sent received"])
def test_measurements_are_no_graph(names):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 40, (ROWS, 4)), columns=names.split())
    with pytest.raises(InputError, match="no two columns"):
        read_graph(csv(table))


def test_an_unknown_direction_is_said(pay):
    graph = read_graph(csv(pay.rename(columns={"payer": "alpha", "payee": "beta"})))
    assert "from 'alpha' to 'beta'" in graph.reading.warnings[0]


def test_an_account_is_unique_within_its_bank(read, pairs):
    text = "from_bank,from_account,to_bank,to_account\n1,700,2,700\n2,700,1,800\n1,800,1,700\n2,800,1,700\n"
    graph = read(text, "bank,account,size\n2,700,5\n1,700,6\n", node_id="account")
    assert pairs(graph) == ["1/700>2/700", "2/700>1/800", "1/800>1/700", "2/800>1/700"]
    assert graph.nodes.frame["size"][graph.positions(["1/700", "2/700"])].tolist() == [6, 5]
    assert read(text, exact_ids=True).num_nodes == 2


@pytest.mark.parametrize(
    "way", ["C D", "in out", "Haben Soll", "H S", "Abono Cargo", "收入 支出", "1 0", "sign", "columns"]
)
def test_a_statement_follows_the_money(pay, way):
    came = sometimes(0.4, True, False)
    table = pd.DataFrame({"time": pay.time, "account": pay.payee.where(came, pay.payer)})
    table["counterparty"] = pay.payer.where(came, pay.payee)
    if way == "columns":
        table = table.assign(debit=pay.amount.where(~came), credit=pay.amount.where(came))
    elif way == "sign":
        table["amount"] = pay.amount.where(came, -pay.amount)
    else:
        table = table.assign(
            amount=pay.amount, **{"is_credit" if way == "1 0" else "x": np.where(came, *way.split())}
        )
    graph = read_graph(csv(table))
    assert_reads_as(graph, pay)
    assert len(graph.rows.roles) == 2
    plain = read_graph(csv(table), direction="")
    assert plain.party_ids("account", np.arange(ROWS)).tolist() == table.account.tolist()


def test_a_transfer_in_the_statements_of_both_parties_counts_once(pay):
    pay["reference"] = [f"R{i:05}" for i in range(ROWS)]
    out = pay.rename(columns={"payer": "account", "payee": "counterparty"}).assign(amount=-pay.amount)
    into = pay.rename(columns={"payee": "account", "payer": "counterparty"})
    graph = read_graph(csv(pd.concat([out, into])))
    assert_reads_as(graph, pay)
    assert graph.row_ids.tolist() == pay.reference.tolist()


def test_refunds_do_not_turn_a_payment_round(pay):
    pay["amount"] *= sometimes(0.3, -1, 1)
    assert_reads_as(read_graph(csv(pay)), pay)


@pytest.mark.parametrize(
    "cell",
    ["b@x.org; c@x.org", "['b@x.org', 'c@x.org']", "Bo Lee <B@x.org>, Ray, Cy <c@x.org>", "b@x.org c@x.org"],
)
def test_lists_of_addresses(pairs, cell):
    graph = read_graph(
        csv(pd.DataFrame({"from": ["a@x.org", "b@x.org"], "to": [cell, "a@x.org"], "size": [1, 2]}))
    )
    assert pairs(graph) == ["a@x.org>b@x.org", "a@x.org>c@x.org", "b@x.org>a@x.org"]
    assert (graph.rows.cells([1])["to"][1], graph.rows.frame["size"].tolist()) == (cell, [1, 1, 2])
    assert graph.row_ids.is_unique


@pytest.mark.parametrize("mark", [";", "|", ", "])
def test_lists_of_other_ids(pay, mark):
    graph = read_graph(csv(pay.assign(payee=pay.payee + sometimes(0.3, f"{mark}AC4000", ""))))
    assert (graph.num_nodes, graph.num_rows) == (20, ROWS + sometimes(0.3, 1, 0).sum())


def test_a_name_that_belongs_to_an_id_is_shown(pay):
    names = {account: f"Ann {'ABCDEFGHIJKLMNOPQRST'[i]}ley" for i, account in enumerate(sorted({*pay.payer}))}
    graph = read_graph(csv(pay.assign(payer_name=pay.payer.map(names), payee_name=pay.payee.map(names))))
    assert_reads_as(graph, pay)
    assert dict(zip(graph.ids, graph.nodes.frame[graph.name_column], strict=True)) == names


@pytest.mark.parametrize(
    "respell",
    [
        lambda ids: ids + ".0",
        lambda ids: ids.str.lstrip("0"),
        lambda ids: "\u200b" + ids + "\ufeff",
        lambda ids: "'" + ids,
        lambda ids: ids + "\u00a0",
    ],
)
def test_a_later_file_respells_the_ids(pay, respell):
    pay[["payer", "payee"]] = pay[["payer", "payee"]].replace("AC", "00", regex=True)
    first, later = pay[:60], pay[60:].assign(payer=respell(pay.payer), payee=respell(pay.payee))
    assert_reads_as(read_graph([csv(first), csv(later)]), pay)
    assert_reads_as(read_graph([csv(first), csv(later)], schema=read_graph(csv(first)).schema), pay)


def test_padding_an_added_file_renames_no_node(pay):
    pay[["payer", "payee"]] = pay[["payer", "payee"]].replace("AC", "", regex=True)
    first, later = pay[:60], pay[60:].assign(payer="00" + pay.payer, payee="00" + pay.payee)
    graph = read_graph([csv(first), csv(later)], schema=read_graph(csv(first)).schema)
    assert_reads_as(graph, pay)
    assert "leading zeros" in graph.reading.warnings[0]


def test_hex_addresses_keep_the_first_files_spelling(upload):
    first, later = "from,to\n0xAbCdEf0001,0xabcdef0002\n", "from,to\n0xABCDEF0002,0xabcdef0001\n"
    graph = read_graph([upload(first), upload(later)], directed=True)
    assert sorted(graph.ids) == ["0xAbCdEf0001", "0xabcdef0002"]
    assert graph.ids[graph.positions(["0xABCDEF0001"])].tolist() == ["0xAbCdEf0001"]


@pytest.mark.parametrize(
    "blank", ["", "N/A", "unknown", "NULL", "0000", "-", "(not set)", "desconocido", "NA", "-1", "0"]
)
@pytest.mark.parametrize("prefix", ["AC", "77"])
def test_placeholders_are_nobody(pay, blank, prefix):
    pay[["payer", "payee"]] = pay[["payer", "payee"]].replace("AC", prefix, regex=True)
    gone = sometimes(0.4, True, False)
    graph = read_graph(csv(pay.assign(payee=pay.payee.mask(gone, blank))))
    assert (graph.num_nodes, len(graph.row_ids), graph.reading.blank_ends) == (20, ROWS, gone.sum())
    assert (graph.targets == NOBODY).tolist() == gone.tolist()


def test_zeros_and_nines_among_their_neighbours_are_ids(read):
    for start, width in ((0, 4), (0, 1), (9990, 4)):
        text = "from,to\n" + "".join(f"{i:0{width}},{i + 1:0{width}}\n" for i in range(start, start + 30))
        assert read(text).num_nodes == 31


@pytest.mark.parametrize("rounded", ["4.111{:02}E+15", "4111{:02}0000000000", "41119876543{:02}210"])
def test_rounded_ids_are_reported(read, rounded):
    text = "card,merchant\n" + "".join(f"{rounded.format(i % 12)},shop{i % 7}\n" for i in range(30))
    assert "rounded by a spreadsheet" in read(text).reading.warnings[0]


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: {"day": t.dt.strftime("%d.%m.%Y"), "uhr": t.dt.strftime("%H:%M:%S")},
        lambda t: {"clock": t.dt.strftime("%I:%M:%S %p"), "date": t.dt.strftime("%Y-%m-%d")},
        lambda t: {"date": t.dt.strftime("%Y%m%d"), "time": t.dt.strftime("%H%M%S").astype(int)},
        lambda t: {
            "Year": t.dt.year,
            "Month": t.dt.month,
            "Day": t.dt.day,
            "Time": t.dt.strftime("%H:%M:%S"),
        },
        lambda t: {"xyz": t.dt.as_unit("s").astype(int)},
        lambda t: {"observed": t.dt.as_unit("ms").astype(int)},
        lambda t: {"when": t.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").dt.strftime("%F %T %Z")},
    ],
)
def test_times(pay, spell):
    graph = read_graph(csv(pay.drop(columns="time").assign(**spell(pay.time))))
    assert_reads_as(graph, pay)
    assert len(graph.rows.roles) == 2


@pytest.mark.parametrize("name", ["sim_step", "elapsed", "runde", "block_number", "TransactionDT"])
def test_a_rising_counter_is_the_time(pay, name):
    graph = read_graph(csv(pay.drop(columns="time").assign(**{name: np.arange(ROWS) // 3 * 7})))
    assert (graph.time_column, graph.amount_column) == (name, "amount")


@pytest.mark.parametrize("unix", [False, True])
def test_the_zero_of_the_clock_is_no_time(pay, unix):
    pay.loc[5, "time"] = pd.Timestamp(0)
    graph = read_graph(csv(pay.assign(time=pay.time.dt.as_unit("s").astype(int)) if unix else pay))
    assert graph.rows.frame["time"].tolist() == [*pay.time[:5], pd.NaT, *pay.time[6:]]


def test_each_amount_has_its_currency(pay):
    units = sometimes(0.3, "JPY", "EUR")
    for table in (pay.assign(valuutta=units), pay.assign(amount=pay.amount.astype(str) + " " + units)):
        graph = read_graph(csv(table))
        assert_reads_as(graph, pay)
        assert graph.rows.frame[graph.currency_column].tolist() == units.tolist()


@pytest.mark.parametrize(
    ("name", "share", "yes", "no"),
    [
        ("petos", 0.05, "1", "0"),
        ("是否欺诈", 0.4, "是", "否"),
        ("Betrugsverdacht", 0.4, "ja", "nein"),
        ("reported_on", 0.1, "2026-05-01", ""),
        ("case_ref", 0.1, "K17", ""),
        ("outcome", 0.3, "Fraude confirmado", "cerrado"),
        ("x", 0.3, "money laundering", "ok"),
        ("status", 0.1, "chargeback", "settled"),
        ("review_result", 0.3, "true positive", "false positive"),
        ("fraud_amount", 0.1, "17.5", "0"),
    ],
)
def test_what_gives_the_answer_away_is_no_feature(pay, name, share, yes, no):
    assert read_graph(csv(pay.assign(**{name: sometimes(share, yes, no)}))).rows.roles[name] == Role.LABEL


def test_a_column_filled_only_for_the_frauds_is_no_feature(pay):
    graph = read_graph(
        csv(pay.assign(is_fraud=sometimes(0.1, 1, 0), zzz=sometimes(0.07, pay.amount, np.nan)))
    )
    assert graph.rows.columns(Role.LABEL) == ["is_fraud", "zzz"]
    assert graph.row_ids.is_unique and labels_from(graph, "is_fraud", "source").any()


@pytest.mark.parametrize("name", ["chargeback_amount", "Amount (SAR)", "fee_sar", "num_alerts"])
def test_amounts_are_no_labels(pay, name):
    assert read_graph(csv(pay.assign(**{name: pay.amount * 2}))).rows.roles[name] == Role.NUMBER


@pytest.mark.parametrize(
    ("name", "start", "step"), [("handy", 15_512_345_678, 7), ("qq", 2_025_550_101, 3), ("zz", 10_117, 4211)]
)
def test_codes_are_no_quantities(pay, name, start, step):
    graph = read_graph(csv(pay.assign(**{name: start + step * (np.arange(ROWS) % 6)})))
    assert graph.rows.roles[name] == Role.CATEGORY


@pytest.mark.parametrize(
    "names",
    [
        "full_name country nationality gender age date_of_birth religion",
        "Nachname Land Staatsangehörigkeit Geschlecht Alter Geburtsdatum Konfession",
        "nombre país nacionalidad sexo edad fecha_de_nacimiento religión",
        "姓名 国家 国籍 性别 年龄 出生日期 宗教",
    ],
)
def test_who_a_person_is_is_kept_but_no_feature(read, names):
    rows = "a,Ann Lee,NL,Dutch,F,30,1996-01-02,x,7\nb,Bo Ray,DE,German,M,41,1985-03-04,y,9\n"
    nodes = f"id,{names.replace(' ', ',')},account_age\n{rows}"
    graph, (name, *_, age, _, _) = read("from,to\na,b\n", nodes), names.split()
    assert graph.nodes.roles == dict.fromkeys(names.split(), Role.PERSONAL) | {"account_age": Role.NUMBER}
    assert (graph.name_column, graph.nodes.frame[age].tolist()) == (name, [30, 41])
    assert read("from,to\na,b\n", nodes, node_roles={age: "number"}).nodes.roles[age] == Role.NUMBER


def test_overlapping_exports_count_each_id_once(pay):
    pay["txn"] = [f"T{7 * i:05}" for i in range(ROWS)]
    for files in ([csv(pay[:80]), csv(pay[50:], sep=";")], csv(pd.concat([pay[:80], pay[50:]]))):
        graph = read_graph(files)
        assert_reads_as(graph, pay)
        assert (graph.row_ids.tolist(), graph.reading.skipped) == (
            [*pay.txn],
            {"the same id and event again": 30},
        )
    without = read_graph([csv(part.drop(columns="txn")) for part in (pay[:80], pay[50:])])
    assert without.num_rows == ROWS + 30
    assert "30 rows have the same parties, time and amount" in without.reading.warnings[0]


def test_ids_that_start_again_lose_no_row(pay):
    files = [pay[:60].assign(id=range(60)), pay[60:].assign(id=range(60))]
    graph = read_graph([*map(csv, files)], schema=read_graph(csv(files[0])).schema)
    assert_reads_as(graph, pay)
    assert graph.row_ids[[0, 60]].tolist() == ["0", "0-2"]


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("first", [False, True])
def test_a_stray_file_is_refused_by_name(pay, header, first):
    stray = pd.DataFrame(
        {"file": [f"out/part-{i}.csv" for i in range(9)], "md5": "f" * 32, "bytes": 5, "by": "me"}
    )
    files = [csv(pay[:60]), csv(pay[60:])]
    files.insert(0 if first else 2, csv(stray, "manifest.csv", header=header))
    with pytest.raises(InputError, match=r"^manifest\.csv"):
        read_graph(files)


def test_sheets_that_continue_and_a_sheet_of_accounts(pay):
    accounts = pd.DataFrame({"number": sorted({*pay.payer}), "size": range(5, 45, 2)})
    with pd.ExcelWriter(book := io.BytesIO(), engine="openpyxl") as writer:
        accounts.to_excel(writer, sheet_name="Kunden", index=False)
        pay[:70].to_excel(writer, sheet_name="Payments", index=False)
        pay[70:100].to_excel(writer, sheet_name="Sheet2", index=False)
        pay[100:].to_excel(writer, sheet_name="Sheet3", index=False, header=False)
        pay.nlargest(5, "amount").to_excel(writer, sheet_name="Largest", index=False)
    first = read_graph(book)
    for graph in (first, read_graph(book, schema=first.schema)):
        assert_reads_as(graph, pay)
        assert graph.nodes.frame["size"].tolist() == accounts["size"].tolist()
        assert ["'Largest' were not read" in warning for warning in graph.reading.warnings] == [True]


@pytest.mark.parametrize("form", ["array", "indented", "lines", "wrapped", "packed"])
def test_json(read, pay, form):
    records = [
        {
            "payer": {"id": row.payer},
            "payee": {"id": row.payee},
            "amount": row.amount,
            "meta": {"at/on": str(row.time)},
        }
        for row in pay.itertuples()
    ]
    lines = "\r\n".join(map(json.dumps, records)) + "\n\n"
    wrapped = json.dumps({"links": [{"rel": "next"}], "result": {"items": records}}, indent=1)
    text = {"array": json.dumps(records), "indented": json.dumps(records, indent=2), "wrapped": wrapped}
    graph = read(gzip.compress(lines.encode()) if form == "packed" else text.get(form, lines))
    assert_reads_as(graph, pay)
    assert graph.reading.sentence == "payer.id paid payee.id amount at meta.at/on"


def test_json_keeps_digits_lists_and_nodes(read, pairs):
    assert pairs(read('{"from": 12345678901234567890123, "to": ["007", "7"]}')) == [
        "12345678901234567890123>007",
        "12345678901234567890123>7",
    ]
    assert pairs(read("[[1, 2], [2, 3]]")) == ["1>2", "2>3"]
    nodes = [{"size": 3, "id": "a"}, {"id": "b"}, {"id": "c"}]
    graph = read(json.dumps({"directed": False, "nodes": nodes, "links": [{"source": "a", "target": "b"}]}))
    assert (pairs(graph), graph.num_nodes, graph.directed, graph.nodes.frame["size"][0]) == (
        ["a>b"],
        3,
        False,
        3,
    )
