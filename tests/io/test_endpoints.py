import numpy as np
import pytest

from arc_core.errors import InputError

MAKERS = {
    "node": lambda rng, n: rng.integers(1, 60, n),
    "many": lambda rng, n: rng.integers(1, 5000, n),
    "acct": lambda rng, n: [f"AC{i:04}" for i in rng.integers(1, 60, n)],
    "shop": lambda rng, n: [f"shop_{i}" for i in rng.integers(1, 40, n)],
    "name": lambda rng, n: [f"{chr(65 + i % 26)}nn {chr(65 + i // 26)}ee" for i in rng.integers(0, 60, n)],
    "mail": lambda rng, n: [f"p{i}@x.org" for i in rng.integers(1, 60, n)],
    "ip": lambda rng, n: [f"192.168.100.{i}" for i in rng.integers(100, 160, n)],
    "phone": lambda rng, n: 1_555_000_000 + rng.integers(1, 60, n),
    "hash": lambda rng, n: [f"0x{i:016x}" for i in rng.integers(2**62, size=n)],
    "row": lambda rng, n: np.arange(n),
    "few": lambda rng, n: rng.integers(1, 6, n),
    "word": lambda rng, n: rng.choice(["wire", "cash", "card"], n),
    "money": lambda rng, n: rng.integers(1, 10**5, n) / 100,
    "epoch": lambda rng, n: 1_700_000_000 + rng.integers(0, 300, n),
    "date": lambda rng, n: np.datetime64("2024-01-01") + rng.integers(0, 90, n),
}


def table(spec, rows=200, header=True):
    """`spec` is "name=maker,..."; a leading < marks the source and > the target."""
    rng = np.random.default_rng(0)
    names, makers = zip(*(part.split("=") for part in spec.split(",")), strict=True)
    columns = [MAKERS[maker](rng, rows) for maker in makers]
    lines = [[name.lstrip("<>") for name in names]] * header + list(zip(*columns, strict=True))
    ends = [next((i for i, name in enumerate(names) if name.startswith(mark)), None) for mark in "<>"]
    return "\n".join(",".join(map(str, line)) for line in lines), ends


def chosen(graph):
    names, options = list(graph.reading.edge_previews[0].rows), graph.reading.options
    return [names.index(options.source), names.index(options.target)]


ONE_KIND = [
    "hash=hash,nonce=node,block=many,<from_address=acct,>to_address=acct,value=many,block_timestamp=epoch",
    "Timestamp=date,From Bank=node,<Account=acct,To Bank=node,>Account=acct,Amount Received=money,Amount "
    "Paid=money",
    "id=row,>target=node,<source=node,weight=few",
    "=row,<src=node,>dst=node",
    "start=node,end=node,<caller=phone,>callee=phone,duration=node",
    "call_id=row,<A_NUMBER=phone,>B_NUMBER=phone,cell_id=node,start_time=epoch,end_time=epoch",
    "<start=node,>end=node,length=node",
    "Message-ID=hash,Date=date,<From=mail,>To=mail,Cc=mail,Subject=name",
    "<srcip=ip,sport=many,>dstip=ip,dsport=many,proto=word,sbytes=many,dbytes=many",
    "Flow ID=hash,<Source IP=ip,Source Port=many,>Destination IP=ip,Destination Port=many",
    "sender_name=name,<sender_account=acct,receiver_name=name,>receiver_account=acct,amount=money",
    "Sender_bank_location=word,Receiver_bank_location=word,<Sender_account=many,>Receiver_account=many",
    "source=word,<payer=acct,>payee=acct,amount=money",
    "<sender=acct,>receiver=acct,amount=money,target=few",
    "Buchungstag=date,<Auftraggeber=name,>Empfänger=name,Betrag=money",
    "<user_id=node,>friend_id=node",
    "<employee_id=node,>manager_id=node",
    "<buyer=node,>seller=node,price=money",
    "<follower_id=node,>followed_id=node",
    "<txId1=many,>txId2=many",
    "<protein1=acct,>protein2=acct,combined_score=node",
    "<head=acct,relation=word,>tail=acct",
    "<subject=acct,predicate=word,>object=acct",
    "<paper_id=node,>cited_paper_id=node",
    "<white=name,>black=name,result=word",
    "ride_id=hash,started_at=date,<start_station_id=node,>end_station_id=node,start_lat=money,end_lat=money",
    "year=few,<origin_country=acct,>destination_country=acct,tonnes=many",
    "<SOURCE_SUBREDDIT=shop,>TARGET_SUBREDDIT=shop,POST_ID=hash,TIMESTAMP=date",
    "=row,<u=node,>i=many,ts=money,label=few",
    "<node0=node,>node1=node",
    "<user=node,>shop_user=node",
    "Date=date,<Account=acct,>Counterparty=acct,Debit=many,Credit=many",
    "<V1=node,>V2=node,V3=few",
    "<account=acct,>account=acct,amount=money",
]
TWO_KINDS = [
    "<userId=node,>movieId=node,rating=few,timestamp=epoch",
    ">item_id=node,<user_id=node,rating=few",
    "Id=row,>ProductId=shop,<UserId=acct,ProfileName=name,Score=few,Time=epoch",
    "review_id=hash,<user_id=acct,>business_id=shop,stars=few,useful=few,date=date",
    "<reviewerID=acct,>asin=shop,reviewerName=name,overall=few",
    "=row,<cc_num=phone,>merchant=shop,category=word,amt=money,first=name,last=name,zip=many,trans_num=hash",
    "TRANSACTION_ID=row,TX_DATETIME=date,<CUSTOMER_ID=node,>TERMINAL_ID=node,TX_AMOUNT=money",
    "InvoiceNo=many,>StockCode=shop,Quantity=few,UnitPrice=money,<CustomerID=node,Country=word",
    "<author=node,>paper=node",
    "<bee_id=node,>flower_id=node",
    "<Provider=shop,>BeneID=acct,paid=money",
]


@pytest.mark.parametrize("rows", [8, 200])
@pytest.mark.parametrize("spec", ONE_KIND + TWO_KINDS)
def test_ends_and_kinds_by_name(read, spec, rows):
    text, ends = table(spec, rows)
    graph = read(text)
    assert chosen(graph) == ends
    assert (graph.kinds is not None) == (spec in TWO_KINDS)


@pytest.mark.parametrize(
    "spec",
    [
        "<=node,>=node,=few,=epoch",
        "<=node,>=many,=few,=few",
        "<=acct,>=many,=few",
        "<=acct,>=shop,=word",
        "<=acct,=word,>=acct",
        "<=node,=few,>=node",
        "=row,<=node,>=node",
        "=epoch,<=node,>=node",
        "=date,<=acct,>=acct,=money",
        "=hash,<=acct,>=acct",
        "<=phone,>=phone,=node",
        "<=node,>=many,=epoch,=epoch",
    ],
)
def test_ends_without_a_header(read, spec):
    text, ends = table(spec, header=False)
    graph = read(text)
    assert chosen(graph) == ends
    assert graph.kinds is None


def test_unclear_ends_are_not_guessed_in_silence(read, pairs):
    with pytest.raises(InputError, match="unclear which columns"):
        read(table("foo=acct,bar=shop,baz=mail")[0])
    with pytest.raises(InputError, match="unclear which columns"):
        read(table("sender=acct,channel=word,amount=money")[0])
    with pytest.raises(InputError, match="no two columns"):
        read(table("Date=date,Payee=name,Description=name,Amount=money")[0])
    assert [*read(table("user=acct,product=shop,device_id=node")[0]).parties] == [
        "user",
        "product",
        "device_id",
    ]
    assert pairs(read("foo,bar,baz\n1,2,3\n", source="baz", target=0, two_kinds=False)) == ["3>1"]
    with pytest.raises(InputError, match=r"no column 'qux'\. Choose from: 'foo', 'bar'"):
        read("foo,bar\n1,2\n", source="qux")


def test_ids_get_a_prefix_only_where_the_kinds_share_one(read):
    shared, apart = read("userId,movieId\n1,1\n2,1\n"), read("userId,movieId\n1,8\n2,8\n")
    assert dict(zip(shared.ids, shared.kinds, strict=True)) == {
        "userId:1": "userId",
        "userId:2": "userId",
        "movieId:1": "movieId",
    }
    assert list(apart.ids) == ["1", "2", "8"]
    assert list(apart.kinds.categories) == ["userId", "movieId"]
    assert read("userId,movieId\n1,1\n2,1\n", two_kinds=False).num_nodes == 2
