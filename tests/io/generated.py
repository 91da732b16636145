"""Files made from the templates in layouts.txt and exports.txt, which explain the notation."""

import random
import re
from datetime import datetime, timedelta
from pathlib import Path

PROSE = ["the", "a", "good", "quick", "late", "never", "again", "order", "price", "staff", "very", "nice"]


def blocks(name):
    """Each block of the file, by its name."""
    found = re.split(r"(?m)^== ", Path(__file__).with_name(name).read_text(encoding="utf-8"))[1:]
    return {block.split()[0]: block for block in found}


def person(node):
    first, last = ["Ada", "Bo", "Cy", "Dee", "Eli", "Fay"], ["Ash", "Elm", "Fir", "Oak", "Yew", "Bay"]
    return f"{first[node % 6]} {last[node // 6]}"


def fill(template, row, dice):
    a, b = dice.sample(range(1, 31), 2)
    moment = datetime(2023, 1, 1) + timedelta(seconds=dice.randrange(10**7))
    c, e = random.Random(row).sample(range(1, 31), 2)
    others = {"c": c, "e": e, "p": person(a), "q": person(b), "A": a % 3, "B": b % 3}

    def value(field):
        name, _, spec = field[1].partition(":")
        if "/" in name:
            return dice.choice(name.split("/"))
        drawn = {
            "a": a,
            "b": b,
            "i": row,
            "j": row + 1,
            "n": dice.randint(1, 5),
            "k": dice.randrange(100, 5000),
            "x": round(dice.random(), 5),
            "m": round(dice.uniform(1, 9000), 2),
            "f": int(row % 7 == 3),
            "t": int((moment - datetime(1970, 1, 1)).total_seconds()),
            "d": moment,
            "h": f"{dice.getrandbits(64):016x}",
            "s": " ".join(dice.sample(PROSE, 6)),
        } | others
        return format(drawn[name], spec)

    return re.sub(r"\{(.*?)\}", value, template)


def written(lines, count):
    """The file's text, and the source and target of each row."""
    dice, rows = random.Random(0), []
    for line in lines.replace("→", "\t").splitlines():
        rows += [fill(line, row, dice) for row in range(count)] if "«" in line else [line]
    ends = [[re.search(mark, row) for mark in ("«(.*)»", "⟨(.*)⟩")] for row in rows if "«" in row]
    return re.sub("[«»⟨⟩]", "", "\n".join(rows)) + "\n", [[end and end[1] for end in pair] for pair in ends]
