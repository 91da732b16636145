"""The English words that names of columns are made of. Other languages are translated into these."""


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The ends of an edge. Plain directions say nothing of what stands there; roles are parts that nodes play.
FROM = vocabulary("source src from orig origin originating frm")
TO = vocabulary("target tgt trg dst dest destination to terminating resp responder")
SENDERS = vocabulary("""sender send sending sent snd sndr payer paying payor originator remitter debtor dbtr
    debit ordering caller calling follower rater trustor voter buyer purchaser lender citing mentor winner
    exporter ego inviter referrer retweeter attacker initiator donor regulator predator drawer transferor
    shipper""")
RECEIVERS = vocabulary("""receiver receive receiving recipient recipients recv rcv rcvr rcpt payee beneficiary
    bene ben benef creditor cdtr credit callee called dialed dialled followee followed following ratee rated
    trustee votee seller borrower cited mentee loser importer alter invitee referred retweeted mentioned
    victim friend neighbor neighbour prey transferee consignee counterparty counter cpty contra partner peer
    contact""")
OTHER_SIDE = vocabulary("""counterparty counter cpty contra partner peer contact other
    remote""")  # pays or is paid
FIRST = vocabulary("1 a u i x one first left start head subject parent home out")
SECOND = vocabulary("2 b v j y two second right end tail object child away in other")
RELATIVES = vocabulary("""manager boss supervisor reports related similar linked link next previous prev reply
    reference opponent coauthor collaborator dependency depends spouse advisor interactor""")

# What stands at the ends
PEOPLE = vocabulary("""user uid usr customer cust client member person people author reviewer actor employee
    student player account acct acc card cc pan cardholder subscriber patient visitor viewer reader shopper
    worker owner investor director editor holder applicant claimant approver requester department dept agent
    cashier driver mbr insured policyholder""")
THINGS = vocabulary("""item iid movie film product prod asin sku book isbn song track artist album anime game
    app video hashtag tag page url domain site paper article post thread topic subreddit merchant merch shop
    store outlet business vendor supplier contractor restaurant hotel venue place terminal atm device ip group
    event course job project repo company firm organization provider doctor drug disease gene protein
    ingredient recipe keyword word task comic stock listing resource""")
NODES = vocabulary("""node vertex entity address addr wallet iban phone mobile tel telephone msisdn email mail
    host computer pc workstation machine server airport station party imei imsi fingerprint cookie ssn
    passport""")
# Those worth following as a further party of a row: the ones that act, and the ones that are shared
ACTORS = (PEOPLE - {"card", "cc", "pan", "department", "dept"}) | vocabulary("""merchant shop store outlet
    vendor supplier seller buyer terminal atm provider host computer pc workstation server""")
SHARED = vocabulary("""device fingerprint imei imsi cookie ip card cc pan iban wallet email mail phone mobile
    tel telephone msisdn address addr street ssn passport""")
CONTACTS = SHARED - PEOPLE - {"iban", "wallet"}  # say how a party is reached, seldom who it is
GO_BETWEENS = vocabulary("approver agent department dept")  # handle the rows of others
PHONES = vocabulary("phone mobile tel telephone msisdn fax")
BANKS = vocabulary("bank routing aba sort bic swift inst institution branch bsb ifsc")
IDS = vocabulary("id ids identifier key uuid guid suid no nr num nbr number name")
RECORDS = vocabulary("""transaction trans txn tx trx transfer payment edge row record line order invoice
    review message msg call session log hash ref block serial seq document doc voucher receipt po ticket batch
    entry trace request flow contract claim file filename path""")
ROW_NUMBERS = vocabulary("unnamed index idx row rownum rowid level")

# Columns that describe an edge or a node
MONEY = vocabulary("amount amt value sum total price cost spend payout notional")
QUANTITIES = MONEY | vocabulary("""weight balance bal fee count cnt qty quantity rating stars score duration
    dur elapsed length distance size bytes packets pkts age rate ratio percent pct volume gas lat latitude lon
    lng long longitude capacity strength sign frequency freq income salary limit secs seconds minutes mins
    hours days weeks months years changes attempts tax population pop""")
TIMES = vocabulary("""time timestamp date datetime ts epoch unix unixtime created updated when step day week
    month year period tick round timestep t""")
CURRENCIES = vocabulary("currency ccy cur curr asset coin token")
PLACES = vocabulary("country cntry ctry iso nation region state city location nationality")
POSTCODES = vocabulary("postcode zip zipcode postal")
CODES = BANKS | PLACES | POSTCODES
CODES |= vocabulary("""code cd mcc sic naics bin port type category cat class status group cluster community
    currency ccy channel protocol proto relation interaction predicate gender tower cell lac sport dport kind
    segment method mode version zone""")
PROSE = vocabulary("""description desc memo note notes comment comments text body content bio summary
    narrative details remarks purpose title subject""")
PERSONAL = vocabulary("""country cntry ctry nationality citizenship sex gender age alter birth birthdate
    birthday dob yob born religion ethnicity race name surname forename""")

# Columns that would give the answer away
LABELS = vocabulary("""label labels fraud fraudulent fraudster anomaly anomalous outlier banned suspicious
    suspect suspected sar laundering illicit spam spammer malicious bot fake scam phishing flagged blacklisted
    suspended chargeback mule sybil attack truth groundtruth gnd alert blacklist abuser abusive cheater
    scammer anomalies illegal compromised intrusion typology""")
AFTERMATH = vocabulary("""case investigation investigator investigated dispute disputed reported report
    analyst escalated escalation disposition resolution recovered recovery loss confirmed reviewed frozen
    blocked""")
# These name ground truth only where they stand alone over two or three values; the innocent ones inverted.
VERDICTS = vocabulary("class target y flag outcome gt blocked bad abuse verdict disputed confirmed positive")
INNOCENT = vocabulary("legit legitimate benign genuine licit normal")
PREDICTIONS = vocabulary("prob proba probability pred preds predicted prediction logit yhat reconstruction")
MODELS = vocabulary("""model ensemble xgb xgboost lgb lgbm catboost rf gbm svm gnn ml iforest isolation lof
    risk arc iso autoencoder ocsvm knn gcn""")
# A rare yes under one of these was known when the row was written
CIRCUMSTANCES = vocabulary("""online foreign international abroad border domestic weekend night holiday new
    has verified failed failure success error vpn proxy tor recurring chip pin present contactless cancelled
    declined refund pep vip admin premium business roaming mobile cash active neutral""")

DIRECTIONS = FROM | TO | FIRST | SECOND
ROLES = SENDERS | RECEIVERS
ENTITIES = PEOPLE | THINGS | NODES
KNOWN = DIRECTIONS | ROLES | RELATIVES | ENTITIES | IDS | RECORDS | ROW_NUMBERS | QUANTITIES | TIMES | CODES
KNOWN |= (
    PROSE | LABELS | PREDICTIONS | MODELS | {"is", "old", "new", "birth", "street", "first", "last", "full"}
)
