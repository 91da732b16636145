"""Which spellings of an id are one node, and which stand for no node. Stored cases rely on these rules."""

from __future__ import annotations

from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Matching(StrEnum):
    EXACT = "exact"  # as written
    PLAIN = "plain"  # cleaned, and placeholders are nobody; so also in all below
    CASELESS = "caseless"
    EMAIL = "e-mail"
    PHONE = "phone"
    ADDRESS = "address"


_NO_ID = (
    r"#?n/[ad]|n\.[ad]\.?|(?-i:nan|NaN)|null|nil|none|undefined|unknown|unk|missing|unavailable|unspecified"
    r"|not[ _]?(available|applicable|provided|known|set|given|found)|no[-_ ](data|account|name|number|id)|tbd"
    r"|anonymous|withheld|redacted|deleted|desconocid[oa]|desconhecid[oa]|no disponible|sin datos|inconnue?"
    r"|não informado|unbekannt|k\. ?a\.|keine angabe|non renseigné|sconosciuto|onbekend|неизвестно|未知|无"
    r"|不详|不明|\\N|[-–—?.*_/]+|x{3,}|0x0{8,}|0{8}[-0]{28}|0\.0\.0\.0"
)
_PLACEHOLDER = rf"^[(<\[]?({_NO_ID})[)>\]]?$|^[(<\[](blank|empty)[)>\]]$"
_MADE_UP = {
    Matching.EMAIL: r"|^(no|none|na|null|no[-_.]?(e?mail|reply)|unknown|test|x+)@",
    Matching.PHONE: r"|^(\+\d{1,3})?[-0 ()]+$|^[-+9 ]+$|^[-+1 ]+$|^0?1234567(89?0?)?$",
}
_CLEANING = [
    (r"\p{Cf}", ""),  # characters of no width
    (r"\p{Zs}+", " "),
    (r"^ | $", ""),
    (r"^'?(\d+)(\.0+)?$", r"\1"),  # as spreadsheets and pandas leave them
    (r"^.*<(\S+@\S+)>$", r"\1"),
    (r"^(\d+\.\d+\.\d+\.\d+):\d+$", r"\1"),  # a port
]
_STREET_WORDS = {
    "st": "street saint",
    "rd": "road",
    "ave": "avenue av avenida avda",
    "blvd": "boulevard bd",
    "dr": "drive",
    "ln": "lane",
    "ct": "court",
    "pl": "place plaza platz",
    "sq": "square",
    "ter": "terrace",
    "cres": "crescent",
    "hwy": "highway",
    "c": "calle",
    "r": "rua rue",
    "n": "north",
    "s": "south",
    "e": "east",
    "w": "west",
}
_FLAT = r"(\b(flat|apartment|apt|unit|suite|ste|room|floor|appt|apto|piso|whg|wohnung)\b\.? ?#?|#) ?\w+"
_FOLDING = {
    Matching.EMAIL: [(r"\+[^@]*@", "@"), (r"@googlemail\.com$", "@gmail.com")],
    Matching.PHONE: [(r"\(0\)|\D", ""), (r"^0+", "")],
    Matching.ADDRESS: [
        (r"\p{Mn}", ""),
        (
            rf"(.){_FLAT}|^(flat|apartment|apt|unit)\b\.? ?\w+",
            r"\1",
        ),  # an invented flat is the usual disguise
        (r"stra(ss|ß)e\b", "str"),
        *((rf"\b({words.replace(' ', '|')})\b", short) for short, words in _STREET_WORDS.items()),
        (r"^\W*(\d+)[^\pL\d]+(\d)", r"\1_\2"),  # 1 23rd is not 12 3rd
        (r"[^\pL\d_]", ""),
    ],
}


def rewritten(text: pa.Array, rewrites: list[tuple[str, str]]) -> pa.Array:
    for pattern, replacement in rewrites:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def cleaned(ids: pa.Array, matching: Matching) -> pa.Array:
    """The ids as they are shown."""
    if (
        matching == Matching.EXACT
        or not pc.any(pc.match_substring_regex(ids, r"[^ -~]|\.0+$|^'|>$|\d:\d+$")).as_py()
    ):
        return ids
    return rewritten(pc.utf8_normalize(ids, "NFC"), _CLEANING)


def are_placeholders(ids: pa.Array, matching: Matching) -> np.ndarray:
    if matching == Matching.EXACT:
        return np.zeros(len(ids), bool)
    found = pc.match_substring_regex(ids, _PLACEHOLDER + _MADE_UP.get(matching, ""), ignore_case=True)
    return found.to_numpy(zero_copy_only=False)


def match_keys(ids: pa.Array, matching: Matching) -> pa.Array:
    """Equal for the cleaned ids that name one node."""
    if matching in (Matching.EXACT, Matching.PLAIN):
        return ids
    keys = pc.utf8_lower(pc.utf8_normalize(ids, "NFKD") if matching == Matching.ADDRESS else ids)
    keys = rewritten(keys, _FOLDING.get(matching, []))
    if matching == Matching.EMAIL:  # Gmail ignores dots
        keys = pc.if_else(pc.ends_with(keys, "@gmail.com"), pc.replace_substring(keys, ".", ""), keys)
    if matching == Matching.PHONE:
        keys = pc.if_else(pc.less(pc.binary_length(keys), 7), ids, _with_country_codes(keys, ids))
    return pc.if_else(pc.equal(keys, ""), ids, keys)


def _with_country_codes(digits: pa.Array, ids: pa.Array) -> pa.Array:
    """A national number is the international one, among these, that ends in it."""
    international = pc.match_substring_regex(ids, r"^\(?(\+|00)")
    whole = digits.filter(international).sort()
    countries = pc.utf8_slice_codeunits(whole, 0, 2).dictionary_encode().indices.to_numpy()
    whole = whole.take(np.argsort(-np.bincount(countries)[countries], kind="stable"))  # the usual one first
    longer = [whole.take(pc.index_in(digits, pc.utf8_slice_codeunits(whole, cut))) for cut in (1, 2, 3)]
    return pc.if_else(international, digits, pc.coalesce(*longer, digits))
