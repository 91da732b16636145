import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from arc_core.errors import InputError
from arc_core.io import preview_table
from arc_core.io.sources import files

PLAIN = "from,to,amount\nann,bob,5\nbob,cy,7\ncy,dee,9\n"
NAMES = ["ann>bob", "bob>cy", "cy>dee"]
NUMBERS = ["1>2", "2>3", "3>4"]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", ", "),
        PLAIN.replace(",", "::"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN,
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Payments in March\n\n" + PLAIN,
        "Payments,,\n,,\n" + PLAIN + ",,\n",
        "Account:;12345\nPeriod;March, 2024\n\n" + PLAIN.replace(",", ";"),
        "List of the payments in March\n" + PLAIN.replace(",", " "),
        "Parties,Parties,Money\n" + PLAIN,
        "# made by hand, twice\n" + PLAIN + "# the end\n",
        "#" + PLAIN,
        "#,from,to,amount\n1,ann,bob,5\n2,bob,cy,7\n3,cy,dee,9\n",
        "#\tfrom\tto\tamount\n1\tann\tbob\t5\n2\tbob\tcy\t7\n3\tcy\tdee\t9\n",
        "# " + PLAIN.replace(",", " "),
        PLAIN + "Total,,21\n",
        PLAIN.replace("5\n", "5\n   \n"),
        PLAIN + "Total,Total,21\n",
        PLAIN + "\n(3 rows)\n",
        PLAIN + "Exported by Ann,2024-01-31\n",
        "from,to,amount\nann,bob,5\n# aside\nbob,cy,7\nfrom,to,amount\ncy,dee,9\n",
        "from,to,amount\nann,bob,5,\nbob,cy,7\ncy,dee,9,,\n",
        "  from   to  amount\n   ann  bob       5\n   bob   cy       7\n    cy  dee       9\n",
        " from | to  | amount\n------+-----+-------\n ann  | bob | 5\n bob  | cy  | 7\n cy   | dee | 9\n(3 "
        "rows)\n",
        "| from | to | amount |\n|---|---|---|\n| ann | bob | 5 |\n| bob | cy | 7 |\n| cy | dee | 9 |\n",
        ",from,to,amount\n0,ann,bob,5\n1,bob,cy,7\n2,cy,dee,9\n",
        '"from" "to" "amount"\n"1" "ann" "bob" 5\n"2" "bob" "cy" 7\n"3" "cy" "dee" 9\n',
        "'from','to','amount'\n'ann','bob','5'\n'bob','cy','7'\n'cy','dee','9'\n",
        '"from", "to", "amount"\n"ann", "bob", 5\n"bob", "cy", 7\n"cy", "dee", 9\n',
        'from,to,amount,memo\nann,bob,5,"rent,\nx,y,1,z"\nbob,cy,7,"a ""gift"""\ncy,dee,9,6" nail\n',
        'from,to,"amount"\nann,bob,5\nbob,cy,7\ncy,dee,9\n',
        "from\tto\tamount\nann\t\tbob\t5\nbob\tcy\t\t7\ncy\t\t\tdee\t9\n",
    ],
)
def test_spellings_of_one_table(read, pairs, text):
    graph = read(text)
    assert pairs(graph) == NAMES
    assert graph.rows.frame["amount"].tolist() == [5, 7, 9]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ann,bob\nbob,cy\ncy,dee\n", NAMES),
        ("ann;bob;1,5\nbob;cy;2,5\ncy;dee;3,5\n", NAMES),
        ("ann bob\nbob cy 2\ncy dee 3\n", NAMES),
        ("ann,bob,2\nbob,cy\ncy,dee\n", NAMES),
        ("0,1\nann,bob\nbob,cy\ncy,dee\n", NAMES),
        (",0,1\n0,ann,bob\n1,bob,cy\n2,cy,dee\n", NAMES),
        ("node1,node2\nann,bob\nbob,cy\ncy,dee\n", NAMES),
        ("Title,March\nfrom,to\nann,bob\nbob,cy\ncy,dee\n", NAMES),
        ("1 2\n2 3\n3 4\n", NUMBERS),
        ("u,v\n1,2\n2,3\n3,4\n", NUMBERS),
        ("4\n1 2\n2 3\n3 4\n", NUMBERS),
        ("4 4 3\n1 2\n2 3\n3 4\n", NUMBERS),
        ("4 3\n1 2 7\n2 3 8\n3 4 9\n", NUMBERS),
        ("1 2 0,5\n2 3 1,5\n3 4 2,5\n", NUMBERS),
        ("1 2\t1 900\n2 3\t1 901\n3 4\t1 902\n", NUMBERS),
        ("% asym positive\n% 3 4 4\n1 2 1 \n2 3 1 \n3 4 2 \n", NUMBERS),
        ("#Directed graph\n# Nodes: 4 Edges: 3\n#a\n#b\n1\t2\n2\t3\n3\t4\n", NUMBERS),
        ("1 2 2024-01-31 10:00:00\n2 3 2024-02-01 11:00:00\n3 4 2024-02-02 12:00:00\n", NUMBERS),
        ("7 6\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n", [*NUMBERS, "4>5", "5>6", "6>7"]),
        ("user1,user2\nuser3,user4\nuser5,user6\n", ["user1>user2", "user3>user4", "user5>user6"]),
        ("#ai,#ml\n#ml,#data\n", ["#ai>#ml", "#ml>#data"]),
        ("a,b\n", ["a>b"]),
        ("Lee,Ann\tRay,Bob\nRay,Bob\tFox,Cy\n", ["Lee,Ann>Ray,Bob", "Ray,Bob>Fox,Cy"]),
        ('from,to\n="007",="7"\n', ["007>7"]),
        ("user,item,features\n0,0,0.1,0.2,0.3\n1,0,0.4,0.5,0.6\n", ["user:0>item:0", "user:1>item:0"]),
        ("id,parent_id,name\n1,,Ann\n2,1,Bob\n3,1,Cy\n4,2,Dee\n", ["2>1", "3>1", "4>2"]),
        ("from,to\nmarket-1001,market-1002\n", ["market-1001>market-1002"]),
        ("6e0,2,4\n1.5e1,5,2\n", ["6e0>2", "1.5e1>5"]),
        ("a,b\nc,d\n", ["a>b", "c>d"]),
        ("0,1\n0,2\n1,2\n", ["0>1", "0>2", "1>2"]),
        ("0,1,2\n1,2,5\n2,0,1\n", ["0>1", "1>2", "2>0"]),
        ("Ann Lee,Bob Ray\nBob Ray,Cy Fox\n", ["Ann Lee>Bob Ray", "Bob Ray>Cy Fox"]),
        ("Lee, Ann\tRay, Bob\nRay, Bob\tFox, Cy\n", ["Lee, Ann>Ray, Bob", "Ray, Bob>Fox, Cy"]),
        ("from   to   n\nAnn Lee   Bob   1\nBob   Cy de Fox   2\n", ["Ann Lee>Bob", "Bob>Cy de Fox"]),
        ('"Ann Lee"  "Bob  Ray" 1\n"Bob  Ray" Cy  2\n', ["Ann Lee>Bob  Ray", "Bob  Ray>Cy"]),
        ("from,to,tags\na,b,x;y;z\nb,c,y;z;w\n", ["a>b", "b>c"]),
        ("from,to,amount\nShell,BP,1\nTotal,Shell,2\n", ["Shell>BP", "Total>Shell"]),
        ("from,to\n007,7\nNA,9007199254740993123\n", ["007>7", "NA>9007199254740993123"]),
        ("from,to\n1,2.0\n2,\n2,3.0\n", ["1>2", "2>3"]),
        (
            'from,to\na@x.org,"b@x.org, c@x.org"\nb@x.org,a@x.org;\n',
            ["a@x.org>b@x.org", "a@x.org>c@x.org", "b@x.org>a@x.org"],
        ),
    ],
)
def test_rows_are_neither_lost_nor_invented(read, pairs, text, expected):
    assert pairs(read(text)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(read, pairs, encoding):
    graph = read("von;nach;Betrag\r\nMüller;Nuñez;1.200,50 €\r\nNuñez;Zoë;3 €\r\n".encode(encoding))
    assert pairs(graph) == ["Müller>Nuñez", "Nuñez>Zoë"]
    assert graph.rows.frame["Betrag"].tolist() == [1200.5, 3]


@pytest.mark.parametrize(
    ("encoding", "one", "other"),
    [
        ("cp1251", "Иван Петров", "Ольга"),
        ("cp1253", "Γιώργος", "Μαρία"),
        ("shift_jis", "山田太郎", "佐藤"),
        ("gbk", "张伟", "王芳"),
        ("euc_kr", "김철수", "이영희"),
    ],
)
def test_other_alphabets_are_asked_about(read, pairs, encoding, one, other):
    content = f"from,to,amount\n{one},acct0,0.5\nacct0,{other},3\n".encode(encoding)
    with pytest.raises(InputError, match="set the encoding"):
        read(content)
    assert pairs(read(content, encoding=encoding)) == [f"{one}>acct0", f"acct0>{other}"]


def test_other_accents_are_shown(read):
    assert "'Wa³êsa'" in read("from,to\nWałęsa,Bob\n".encode("cp1250")).reading.warnings[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_far_down_the_file(read, encoding):
    text = "from,to\n" + "ann,bob\n" * (files.BLOCK // 8 - 2) + "anna,Zoë\n"  # at the very end of a block
    assert "Zoë" in read(text.encode(encoding)).ids


@pytest.mark.parametrize("text", [PLAIN, "payer,payee\n" + "acct-17,acct-203\n" * 50])
def test_plain_letters_need_no_decoding(read, pairs, text):
    assert read(text).reading.options.encoding == "utf-8"
    assert pairs(read(text.encode("utf-16-le"))) == pairs(read(text))


def zipped(data):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner/edges.csv", data)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_archives(read, pairs, pack, monkeypatch):
    assert pairs(read(pack(PLAIN.encode()))) == NAMES
    with pytest.raises(InputError, match="cut short"):
        read(pack(PLAIN.encode())[:-12])
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes when unpacked"):
        read(pack(PLAIN.encode() * 100))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "edges.csv is empty"),
        ("\n# nothing\n", "edges.csv is empty"),
        ("from,to\n", "has no edges"),
        ("ann\nbob\ncy\n", "only one column"),
        ("name\nAnn Lee\nBob Ray\n", "only one column"),
        (bytes(range(256)) * 4, "not text"),
        ('{"nodes": [], "links": []}', "no rows"),
        ('[{"from": "a", "to": "b"},', "cannot be read as JSON"),
        ("digraph g { a -> b }", "Graphviz"),
        ("from,to,amount\nann,bob,5\nbob,cy,7,50\ncy,dee,9\n", "line 3 has more than 3 cells"),
        ('from,to,memo\nann,bob,x\nbob,cy,"rent\ncy,dee,y\n', "line 3 opens a quotation mark"),
        ('from,to,memo\nann,bob,"x\nbob,cy,rent\ncy,dee,"y\n', "line 2 opens a quotation mark"),
        ("1 2 3 4 5\n2 3\n2 4\n4 5 6 7\n5 6\n", "more than 2 cells"),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_lines_are_counted_as_an_editor_does(read):
    graph = read('Title\nfrom,to,n,memo\n\na,b,1,"x\ny"\nb,c,2\nc,d,inf,z\n')
    assert "line 7, column 'n'" in graph.reading.warnings[0]


def test_a_rare_broken_row_is_skipped_and_reported(read):
    reading = read("from,to,n\n" + "ann,bob,1\n" * 200 + "Lee, Ann,bob,2\n").reading
    assert (reading.rows_read, reading.skipped) == (200, {"too many cells": 1})
    assert "line 202" in reading.warnings[0]


def test_a_first_row_that_may_be_names_is_reported(read, pairs):
    text = "wolf,sheep\nfox,hen\nowl,vole\n"
    assert "line 1 was read as data" in read(text).reading.warnings[0]
    assert pairs(read(text, header=True)) == ["fox>hen", "owl>vole"]


def test_overrides(read, pairs):
    assert pairs(read("from,to\na,b\n", header=False)) == ["from>to", "a>b"]
    assert pairs(read("x^y\na^b\nb^c\n", separator="^", skip_rows=1)) == ["a>b", "b>c"]
    assert pairs(read("from,to\nŁódź,Gdańsk\n".encode("cp1250"), encoding="cp1250")) == ["Łódź>Gdańsk"]


def test_konect_states_direction_and_kinds(read):
    assert not read("% sym unweighted\n1 2\n2 3\n").directed
    assert list(read("% bip unweighted\n1 1\n2 1\n").ids) == ["column 1:1", "column 1:2", "column 2:1"]


def test_preview_where_reading_fails(upload):
    assert preview_table(upload("p;q\n1,5;2,5\n"), source="p").rows.to_dict("list") == {
        "p": ["1,5"],
        "q": ["2,5"],
    }
    assert preview_table(upload("from,to\na,b\nb,c,d,e\nc,d")).rows["line"][2] == "b,c,d,e"


def test_files_joined_end_to_end(read, pairs):
    assert pairs(read("\ufefffrom,to\na,b\n\ufefffrom,to\nb,c\n")) == ["a>b", "b>c"]


def test_the_first_id_may_look_like_a_comment(read, pairs):
    assert pairs(read("from,to\n#7,b\nb,c\n")) == ["#7>b", "b>c"]
    assert pairs(read("from,to\n# a, note\nb,c\n")) == ["b>c"]


def test_edges_in_columns_are_refused(read):
    with pytest.raises(InputError, match="Transpose"):
        read("\n".join(",".join(map(str, range(start, start + 12))) for start in (3, 4)))
