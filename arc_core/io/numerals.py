"""Numbers as people write them: 1.234,50 €, (12.00), 1'000, 00:03:12."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io.raw import matches

MISSING = (
    r"(?i)^(|na|n/a|n\.a\.|nan|nat|null|none|nil|missing|unknown|<na>|\\N|[-–—.?]|--"
    r"|#(n/a|nv|value!|div/0!|ref!))$"
)
INFINITE = r"(?i)^[-+]?(inf|infinity|∞)$"
CURRENCY = (
    r"(?:US|[ACRS]|AU|CA|NZ|HK)?[$€£¥₹₽₩₺₪₦₿¢%]|zł|Kč|kr\.?|Rs\.?|Fr\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|RUB|ZAR|KES|NGN|BTC|ETH"
)
REWRITES = [
    ("[−–]", "-"),
    (rf"^([-+(]?) ?(?:{CURRENCY}) ?", r"\1"),
    (rf" ?(?:{CURRENCY})([-)]?)$", r"\1"),
    (r"^\((.*)\)$|^(.*\d) ?(?:-|DR|Dr)$", r"-\1\2"),
    (r"^\+|(\d) ?(?:CR|Cr)$", r"\1"),
]
CLOCK = r"^\d{1,3}:[0-5]\d(:[0-5]\d(\.\d+)?)?$"


def _grammar(mark: str) -> str:
    group = "[, '’]" if mark == "." else "[. '’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    return rf"^-?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"


def bare(text: pa.Array) -> pa.Array:
    """Without currency signs, and with any minus in front."""
    if not matches(text, r"[^\d.,-]|\d-").any():
        return text
    text = pc.utf8_normalize(text, "NFKC")  # narrow spaces, wide digits
    for pattern, replacement in REWRITES:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def fits(numerals: pa.Array) -> dict[str, np.ndarray]:
    """For each decimal mark, the bare cells that are numbers under it."""
    return {mark: matches(numerals, _grammar(mark)) for mark in ".,"}


def is_number(text: pa.Array) -> np.ndarray:
    return np.logical_or(*fits(bare(text)).values())


def shown_marks(numerals: pa.Array) -> set[str]:
    """The decimal marks that some cell proves: 1,5 does, 1,500 does not."""
    point, comma = fits(numerals).values()
    return {mark for mark, proof in ((".", point & ~comma), (",", comma & ~point)) if proof.any()}


def to_numbers(numerals: pa.Array, mark: str) -> np.ndarray:
    """NaN where a bare cell is no number."""
    valid = pc.if_else(matches(numerals, _grammar(mark)), numerals, None)
    digits = pc.replace_substring_regex(valid, "[, '’]" if mark == "." else "[. '’]", "")
    return pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def to_seconds(text: pa.Array) -> np.ndarray:
    """Durations and times of day, as hours:minutes[:seconds]; NaN elsewhere."""
    valid = matches(text, CLOCK)
    parts = pc.split_pattern(
        pc.replace_substring_regex(text.filter(valid), "$", ":0", max_replacements=1), ":"
    )
    seconds = np.full(len(text), np.nan)
    seconds[valid] = sum(
        pc.list_element(parts, i).cast(pa.float64()).to_numpy() * 60 ** (2 - i) for i in range(3)
    )
    return seconds
