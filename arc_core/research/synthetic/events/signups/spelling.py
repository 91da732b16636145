"""How identifiers are written, and the other ways in which people write the same one."""

import numpy as np
import pandas as pd

COLOURS = "amber azure black blue coral green grey ivory jade lilac olive red rose silver teal white"
BIRDS = "crane dove finch gull hawk heron ibis kite lark owl raven robin stork swan swift wren"
TREES = "Alder Ash Beech Birch Cedar Elm Hazel Holly Larch Maple Oak Pine Poplar Rowan Willow Yew"
WAYS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr"}
TOWNS = "Northfield Eastbrook Southmere Westhaven Highmoor Lowbridge Oldcastle Newmill"
PLACEHOLDERS = {"email": "none", "phone": "0000000000", "address": "N/A"}


def spell(kind: str, numbers: np.ndarray) -> pd.Series | None:
    """A distinct e-mail address, phone number, street address or IP address for each distinct number."""
    if kind == "email":
        colour, bird, host, rest = words(numbers, COLOURS, BIRDS, "com org net")
        return colour + "." + bird + _text(rest + 1) + "@example." + host
    if kind == "address":
        tree, way, town, rest = words(numbers, TREES, " ".join(WAYS), TOWNS)
        return _text(rest + 1) + " " + tree + " " + way + ", " + town
    if kind == "phone":
        return "+1 " + _text(201 + numbers % 780) + " 555 " + _text(100 + numbers // 780).str.zfill(4)
    if kind == "ip":
        spread = numbers * 2_654_435_761 % 2**24  # an odd factor keeps them distinct
        return "10." + _text(spread >> 16) + "." + _text(spread >> 8 & 255) + "." + _text(spread & 255)
    return None


def respell(kind: str, ids: pd.Series, rng: np.random.Generator) -> pd.Series:
    """Each id in another spelling that means the same, and a placeholder for each that is missing."""
    if kind == "email":
        parts = ids.str.replace(r"@.*", "", regex=True), ids.str.replace(r".*@", "@", regex=True)
        tagged = parts[0] + "+" + _text(rng.integers(1, 100, len(ids))) + parts[1]
        ways = [tagged, tagged, tagged.str.capitalize(), ids.str.upper(), ids.str.capitalize()]
    elif kind == "address":
        short = ids.replace(WAYS, regex=True)
        ways = [
            short,
            short.str.upper(),
            short.str.replace(",", ".,"),
            ids.str.lower(),
            ids.str.replace(",", ""),
        ]
    else:
        ways = [ids.str.replace(" ", ""), ids.str.replace(" ", "-"), ids.str.replace("+", "00")]
    chosen = np.column_stack(ways)[np.arange(len(ids)), rng.integers(len(ways), size=len(ids))]
    return pd.Series(chosen, dtype=str).fillna(PLACEHOLDERS[kind])


def _text(numbers: np.ndarray) -> pd.Series:
    return pd.Series(numbers, dtype="int64[pyarrow]").astype(str)


def words(numbers: np.ndarray, *lists: str) -> list:
    """The numbers' lowest digits as a word of each list, and then what is left of them."""
    found = []
    for choices in map(str.split, lists):
        numbers, digits = np.divmod(numbers, len(choices))
        found.append(pd.Series(pd.array(choices, dtype=str).take(digits)))
    return [*found, numbers]
