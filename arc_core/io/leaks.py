"""Columns that would give the answer away: ground truth, earlier models' outputs, an experiment's splits."""

from __future__ import annotations

import re

import pandas as pd

from arc_core.graph import Role
from arc_core.io import names
from arc_core.io.names import says, words
from arc_core.io.raw import matches
from arc_core.io.values import Cells

ANOMALOUS = (
    r"(?i)^(fraud\w*|anomal\w*|abnormal|outlier|banned|suspicious|illicit|spam\w*|malicious|bot|fake|scam|"
    r"phishing|attack|launder\w*|mule|sybil)$"
)
ATTACKS = r"(?i)^(d?dos|botnet|malware|ransomware)$"  # these come beside other kinds of attack
NORMAL = (
    r"(?i)^(normal|legit\w*|licit|benign|genuine|ok|good|clean|ham|human|real|honest|(not|non|no)[-_ ]?\w+)$"
)
SPLIT = r"(train|val|valid|test) mask|is (train|test)|(data |cv )?(split|fold)"  # can betray the labels
TALLIES = names.vocabulary("count num n reports rate ratio total")


def leaking_role(name: str, role: Role, values: pd.Series, cells: Cells) -> Role | None:
    """The role that keeps such a column from the features; `role` is what its contents alone suggest."""
    if _is_model_output(name, role, values, cells.table.names):
        return Role.MODEL_OUTPUT
    if _is_label(name, role, values, cells):
        return Role.LABEL
    return Role.IGNORED if re.fullmatch(SPLIT, " ".join(words(name))) and values.nunique() <= 10 else None


def count_levels(values: pd.Series) -> int:
    """The number of distinct values, exact up to 3."""
    top = values.iloc[:1000].nunique()
    return top if top > 3 else values.nunique()


def _is_model_output(name: str, role: Role, values: pd.Series, siblings: list[str]) -> bool:
    exported = {"score", "rank", "flagged"} <= set(siblings) and name in ("score", "rank", "percentile")
    if exported or says(name, names.PREDICTIONS):
        return True
    if not says(name, names.MODELS, names.LABELS - {"label"}):
        return False
    chance = role == Role.NUMBER and 0 <= values.min() <= values.max() <= 1 and count_levels(values) > 2
    return says(name, {"score", "rank", "percentile", "output"}) or (chance and not says(name, TALLIES))


def _is_label(name: str, role: Role, values: pd.Series, cells: Cells) -> bool:
    if says(name, names.LABELS):
        # Gephi's "Label" is a caption, and "spam_reports" a count.
        caption = says(name, {"label"}) and role in (Role.IDENTIFIER, Role.TEXT) and count_levels(values) > 2
        return not caption and not (role == Role.NUMBER and says(name, TALLIES))
    verdict = set(words(name)) - {"is", "ml", "true", "actual", "user", "account", "node"}
    if len(verdict) == 1 and verdict <= names.VERDICTS | names.INNOCENT:
        return count_levels(values) <= 2 or cells.share(r"^-?[0-3]$") == 1
    if role != Role.CATEGORY or count_levels(values) > 20:
        return False
    bad, good = (matches(cells.distinct[1], pattern).any() for pattern in (f"{ANOMALOUS}|{ATTACKS}", NORMAL))
    return bool(bad and (good or count_levels(values) <= 3))
