"""A column's name as English words."""

import re
import unicodedata
from functools import lru_cache

from arc_core.io.words.languages import ALONE, TRANSLATIONS
from arc_core.io.words.vocabulary import IDS, KNOWN, ROW_NUMBERS, TIMES

# Words that mean something else together
_PHRASES = {
    r"\b(credit|debit) card": "card",
    r"\buser agent": "browser",
    r"\be mail": "email",
    r"\bip (address|addr)": "ip",
    r"\b(page|article|product|movie|book) title": r"\1 name",
    r"\bpost (code|cd)": "postcode",
    r"\bcell phone": "phone",
    r"^(sa|da)$": lambda found: {"sa": "source address", "da": "target address"}[found[0]],
}


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("ß", "ss").replace("°", "o"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_ENGLISH = {_unaccented(word): english for english, others in TRANSLATIONS.items() for word in others.split()}
_CHINESE = "|".join(sorted((word for word in _ENGLISH if word >= "\u3000"), key=len, reverse=True))


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """`nameOrig`, `NAME_ORIG`, `nameorig` and `Nombre de origen` all give "name" and a word for "from"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", _unaccented(name[:200])).lower()
    found = re.findall(r"\d+|[^\W\d_]+", re.sub(f"({_CHINESE})", r" \1 ", ALONE.get(spaced, spaced)))
    parts = [part for word in found for part in _unglued(word) or _compound(word)]
    text = " ".join(filter(None, (_ENGLISH.get(part, part) for part in parts))) or " ".join(parts)
    for phrase, meaning in _PHRASES.items():
        text = re.sub(phrase, meaning, text)  # type: ignore[call-overload]
    return tuple(text.split())


def _is_word(word: str) -> bool:
    return word in KNOWN or bool(_ENGLISH.get(word))


def _unglued(word: str) -> list[str] | None:
    if _is_word(word):
        return [word]
    if word.endswith("s") and len(word) > 3 and _is_word(word[:-1]) and word[:-1] not in TIMES:
        return [word[:-1]]
    for cut in range(min(len(word) - 2, 20), 1, -1):
        if len(word) < 40 and _is_word(word[:cut]):
            rest = word[cut:]
            if parts := _unglued(rest) or (word[:cut] in _ENGLISH and _unglued(rest.removeprefix("s"))):
                return None if cut == 2 and parts[-1] in _ENGLISH else [word[:cut], *parts]
    return None


def _compound(word: str) -> list[str]:
    """Verdachtsmeldung and Zahlungsbetrag are half known."""
    cuts = (
        cut
        for cut in range(4, len(word) - 3)
        if any(len(part) > 4 and part in _ENGLISH for part in (word[:cut], word[cut:]))
    )
    return [word[:cut], word[cut:]] if (cut := next(cuts, 0)) else [word]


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
    """`card_no` and `Nº operación` are ids; `num_cards` and `number of cards` are counts."""
    parts = [word for word in words(name) if not word.isdigit()]
    leading = len(parts) > 1 and parts[0] in IDS and parts[-1] in KNOWN and not name.lower().endswith("s")
    return bool(parts) and (
        parts[-1] in IDS or leading or says(name, {"id", "uuid", "guid", "hash", "iban", "ssn", "imei"})
    )
