"""What the name of a column says about it."""

import re
import unicodedata
from functools import lru_cache


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The ends of an edge. Plain directions say nothing of what stands there; roles are parts that nodes play.
FROM = vocabulary("source src from orig origin originating von quelle origen origem origine fuente bron")
TO = vocabulary("target tgt trg dst dest destination to nach ziel destino cible naar doel")
SENDERS = vocabulary("""sender sending sent payer payor originator remitter debtor debit ordering caller
    calling follower rater trustor voter buyer lender citing mentor winner exporter ego inviter referrer
    retweeter attacker initiator donor regulator predator absender auftraggeber zahler anrufer emetteur
    expediteur remitente emisor ordenante remetente pagador mittente afzender""")
RECEIVERS = vocabulary("""receiver receiving recipient recipients recv rcpt payee beneficiary bene benef
    creditor credit counterparty counter callee called dialed dialled followee followed following ratee rated
    trustee votee seller borrower cited mentee loser importer alter invitee referred retweeted mentioned
    victim friend neighbor neighbour partner peer contact prey empfanger empfaenger zahlungsempfanger
    begunstigter angerufener destinataire beneficiaire destinatario receptor beneficiario ontvanger
    tegenrekening gegenkonto""")
FIRST = vocabulary("1 a u i x one first left start head subject parent home out")
SECOND = vocabulary("2 b v j y two second right end tail object child away in other")
RELATIVES = vocabulary("""manager boss supervisor reports related similar linked link next previous prev reply
    reference opponent coauthor collaborator dependency depends spouse advisor interactor""")

# What stands at the ends
PEOPLE = vocabulary("""user uid usr customer cust client member person people author reviewer actor employee
    student player account acct acc card cc cardholder subscriber patient visitor viewer reader shopper worker
    owner investor director editor kunde konto nutzer cliente usuario utilisateur compte cuenta conta""")
THINGS = vocabulary("""item iid movie film product prod asin sku book isbn song track artist album anime game
    app video hashtag tag page url domain site paper article post thread topic subreddit merchant shop store
    business vendor supplier restaurant hotel venue place terminal atm device ip group event course job
    project repo company firm organization provider doctor drug disease gene protein ingredient recipe keyword
    word task comic stock produkt artikel handler haendler producto produto produit""")
NODES = vocabulary("""node vertex entity address addr wallet iban phone msisdn email mail host airport station
    party""")
IDS = vocabulary("id ids identifier key uuid guid suid no nr num number nummer numero name")
RECORDS = vocabulary("""transaction trans txn tx trx transfer payment edge row record line order invoice
    review message msg call session log hash ref block serial seq""")
ROW_NUMBERS = vocabulary("unnamed index idx row rownum rowid level")

# Columns that describe an edge or a node
QUANTITIES = vocabulary("""amount amt value weight balance bal price cost fee total sum count cnt qty quantity
    rating stars score duration length distance size bytes packets pkts age rate ratio percent pct volume gas
    lat latitude lon lng long longitude capacity flow strength sign frequency freq income salary limit secs
    seconds minutes mins betrag saldo gewicht montant importe monto valor peso bedrag""")
TIMES = vocabulary("""time timestamp date datetime ts epoch unix unixtime created updated when step day week
    month year period tick round timestep t datum zeit zeitpunkt buchungstag fecha""")
CODES = vocabulary("""code zip zipcode postcode postal plz mcc sic naics bin port type category cat class
    status group cluster community region country state city currency channel bank branch protocol proto
    relation interaction predicate gender location tower cell lac sport dport kind typ""")
PROSE = vocabulary("""description desc memo note notes comment comments text body content bio summary
    narrative details remarks purpose title subject verwendungszweck""")
LABELS = vocabulary("""label labels fraud fraudulent fraudster anomaly anomalous outlier banned suspicious sar
    laundering illicit spam spammer malicious bot fake scam phishing flagged blacklisted suspended chargeback
    mule sybil attack truth groundtruth gnd alert betrug fraude blacklist abuser abusive cheater scammer
    anomalies illegal""")
# These name ground truth only where they stand alone over two or three values; the innocent ones inverted.
VERDICTS = vocabulary("class target y flag outcome gt blocked bad abuse verdict")
INNOCENT = vocabulary("legit legitimate benign genuine licit normal")
PREDICTIONS = vocabulary("prob proba probability pred preds predicted prediction logit yhat reconstruction")
MODELS = vocabulary("""model ensemble xgb xgboost lgb lgbm catboost rf gbm svm gnn ml iforest isolation lof
    risk arc iso autoencoder ocsvm knn gcn""")

DIRECTIONS = FROM | TO | FIRST | SECOND
ROLES = SENDERS | RECEIVERS
ENTITIES = PEOPLE | THINGS | NODES
KNOWN = DIRECTIONS | ROLES | RELATIVES | ENTITIES | IDS | RECORDS | ROW_NUMBERS | QUANTITIES | TIMES | CODES
KNOWN |= PROSE | LABELS | PREDICTIONS | MODELS | {"is", "old", "new"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`nameOrig`, `NAME_ORIG` and `nameorig` all give ("name", "orig")."""
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter)
    )
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain).lower()
    return tuple(part for word in re.findall(r"\d+|[^\W\d_]+", spaced) for part in _unglued(word) or [word])


def _unglued(word: str) -> list[str] | None:
    if word in KNOWN:
        return [word]
    if word.endswith("s") and len(word) > 3 and word[:-1] in KNOWN - TIMES:  # "days" counts, "day" dates
        return [word[:-1]]
    for cut in range(min(len(word) - 2, 12), 1, -1):
        if len(word) < 30 and word[:cut] in KNOWN and (rest := _unglued(word[cut:])):
            return [word[:cut], *rest]
    return None


def says(name: str, *vocabularies: frozenset[str] | set[str]) -> bool:
    return any(not known.isdisjoint(words(name)) for known in vocabularies)


def is_row_number(name: str) -> bool:
    """The names that pandas, R and spreadsheets give to a leftover index."""
    rest = [word for word in words(name) if word not in IDS and not word.isdigit()]
    return name == "#" or (bool(rest) and ROW_NUMBERS.issuperset(rest) and words(name) != ("level",))


def is_plural(name: str) -> bool:
    """A column of numbers named `followers` counts them."""
    return any(name.lower().endswith(f"{word}s") for word in words(name)[-1:])


def is_id(name: str) -> bool:
    """`card_no` is an id; `num_cards` and `number of cards` are counts."""
    parts = [word for word in words(name) if not word.isdigit()]
    return bool(parts) and (
        parts[-1] in IDS or says(name, {"id", "uuid", "guid", "hash", "iban", "ssn", "imei"})
    )
