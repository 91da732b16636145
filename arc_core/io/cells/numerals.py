"""Numbers as people write them: 1.234,50 €, (12.00), 1'000, 1.6 M, 00:03:12, yes."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.graph.matching import rewritten
from arc_core.graph.schema import Notation
from arc_core.io.cells.text import matches

INFINITE = r"(?i)^[-+]?(inf|infinity|∞)$"
YES = r"(?i)^(true|t|yes|y|ja?|s|evet|wahr|oui|vrai|s[iíì]|sim|verdadero|verdadeiro|tak|да|是)$"
NO = r"(?i)^(false|f|no|n|nein|nee|falsch|non|faux|n[ãa]o|falso|nie|hayır|нет|否)$"
_WHAT = r"(?i)^((money|cash|paid|transfer)[-_ ]?)?"
INCOMING = _WHAT + (
    r"(c|cr|crdt|cr[eé]dito?|i|in(coming|bound|flow|come)?|recei(ved?|pt)|deposit|mtc?|terminating|h|haben"
    r"|gutschrift|eingang|eingehend|abono|ingreso|entra(da|nte?)|entr[ée]e|reçu|bij|[贷收入进]|收入"
    r"|转入|被叫|\+|1|true|yes)$"
)
OUTGOING = _WHAT + (
    r"(d|dr|db|dbit|d[eé]bito?|o|out(going|bound|flow)?|sen[dt]|paid|payment|withdrawal|moc?|originating|s"
    r"|soll|lastschrift|ausgang|ausgehend|cargo|egreso|sa(lida|liente|[ií]da)|sort(ie|ant)|af|[借付出]|支出"
    r"|转出|主叫|-|0|false|no)$"
)
CURRENCY_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ARS|CLP|COP|RUB|UAH|TRY"
    "|ZAR|KES|NGN|EGP|AED|SAR|QAR|ILS|HKD|SGD|KRW|THB|IDR|MYR|PHP|VND|PKR|BTC|ETH|USDT|USDC"
)
CURRENCY = rf"(?:US|[ACRS]|AU|CA|NZ|HK)?[$€£¥₹₽₩₺₪₦₿¢]|zł|Kč|kr\.?|Rs\.?|Fr\.|元|{CURRENCY_CODES}"
CLOCK = r"^\d{1,3}:[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[AaPp][Mm])?$"
_POWERS = {"k|K|Tsd|mil": 3, "万": 4, "m|M|MM|[Mm]n|Mio|[Mm]illion": 6, "亿": 8, "B|[Bb]n|Mrd|[Bb]illion": 9}
_REWRITES = [
    ("[−–]", "-"),
    (rf"^([-+(]?) ?(?:{CURRENCY}) ?", r"\1"),
    (rf" ?(?:{CURRENCY}|%)([-)]?)$", r"\1"),
    (r"^\((.*)\)$|^(.*\d) ?(?:-|DR|Dr)$", r"-\1\2"),
    (r"^\+|(\d) ?(?:CR|Cr)$", r"\1"),
]
_SHORTENED = [(rf"^(-?[\d.,]{{1,7}}) ?(?:{word})\.?$", rf"\1e{power}") for word, power in _POWERS.items()]
_GROUPING = {Notation.POINT: "[, '’]", Notation.COMMA: "[. '’]"}


def bare(text: pa.Array) -> pa.Array:
    """Without currency signs, and with any minus in front."""
    if not matches(text, r"[^\d.,-]|\d-").any():
        return text
    text = rewritten(pc.utf8_normalize(text, "NFKC"), _REWRITES)  # NFKC: narrow spaces, wide digits
    return rewritten(text, _SHORTENED) if matches(text, r"^-?[\d.,]+ ?\pL+\.?$").any() else text


def fit(numerals: pa.Array, notation: Notation) -> np.ndarray:
    """Which bare cells are numbers with this decimal mark."""
    group, mark = _GROUPING[notation], "," if notation == Notation.COMMA else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    return matches(numerals, rf"^-?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$")


def is_number(text: pa.Array) -> np.ndarray:
    numerals = bare(text)
    return fit(numerals, Notation.POINT) | fit(numerals, Notation.COMMA)


def proven_marks(text: pa.Array) -> dict[Notation, str]:
    """Each decimal mark that some cell proves, and that cell: 1,5 does, 1,500 does not."""
    numerals = bare(text := text.filter(matches(text, r"\d[.,]|[.,]\d")))
    point, comma = (fit(numerals, notation) for notation in _GROUPING)
    proofs = zip(_GROUPING, (point & ~comma, comma & ~point), strict=True)
    return {notation: text[int(proof.argmax())].as_py() for notation, proof in proofs if proof.any()}


def to_numbers(text: pa.Array, notation: Notation) -> np.ndarray:
    """NaN where a cell is no number."""
    if notation == Notation.YES_NO:
        return np.select([matches(text, f"{YES}|^1$"), matches(text, f"{NO}|^0$")], [1, 0], np.nan)
    if notation in (Notation.CLOCK, Notation.CLOCK_DIGITS):
        digits = notation == Notation.CLOCK_DIGITS
        return _seconds(
            rewritten(pc.utf8_lpad(text, 6, "0"), [(r"^(..)(..)", r"\1:\2:")]) if digits else text
        )
    numerals, notation = bare(text), notation if notation in _GROUPING else Notation.POINT
    valid = pc.if_else(fit(numerals, notation), numerals, None)
    digits = rewritten(valid, [(_GROUPING[notation], ""), (",", ".")])
    return digits.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _seconds(text: pa.Array) -> np.ndarray:
    valid = pc.if_else(matches(text, CLOCK), text, None)
    parts = pc.extract_regex(
        rewritten(valid, [(r"^(\d+:\d+)($|[^:\d])", r"\1:0")]), r"(?P<h>\d+):(?P<m>\d+):(?P<s>[\d.]+)"
    )
    hours, minutes, seconds = (
        part.cast(pa.float64()).to_numpy(zero_copy_only=False) for part in parts.flatten()
    )
    hours = np.where(matches(text, "[Mm]$"), hours % 12 + 12 * matches(text, "[Pp]"), hours)
    return 3600 * hours + 60 * minutes + seconds


def currency_signs(text: pa.Array) -> pa.Array:
    """The sign or code in each amount; null where it has none."""
    return pc.extract_regex(text, f"(?P<sign>{CURRENCY})").flatten()[0]
