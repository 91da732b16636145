"""Columns that would give the answer away: ground truth, earlier models' outputs, an experiment's splits."""

from __future__ import annotations

import re

import numpy as np

from arc_core.graph.table import Role
from arc_core.io.cells.numerals import NO, YES
from arc_core.io.cells.text import matches
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_plural, says, words

ANOMALOUS = r"(?i)^(fraud\w*|anomal\w*|abnormal|spam\w*|launder\w*)$"
ATTACKS = r"(?i)^(d?dos|botnet|malware|ransomware)$"  # these come beside other kinds of attack
NORMAL = (
    r"(?i)^(normal|legit\w*|legítim[oa]|licit|benign|genuine|ok|good|clean|ham|human|real|honest|正常"
    r"|(not|non|no|kein)[-_ ]?\w+)$"
)
_SPLIT = r"(train|val|valid|test) mask|is (train|test)|(data |cv )?(split|fold)"  # can betray the labels
_TALLIES = v.vocabulary("count num n reports rate ratio total")
_GUILTY = v.LABELS - v.vocabulary(
    "label labels truth groundtruth gnd sar alert chargeback typology suspended"
)
_RESULTS = v.vocabulary("status state outcome result decision verdict")
_RARE = 0.25
FLAG = rf"{YES}|{NO}|^[01](\.0)?$"
Leak = tuple[Role, str, float]  # the role that keeps it from the features, the reason and the confidence


def says_anomalous(value: str) -> bool:
    """As "fraud", "Confirmed fraud" and "sospechosa" do, and "not fraud" does not."""
    guilty = len(words(value)) <= 4 and says(value, _GUILTY) and not re.match(NORMAL, value)
    return guilty or bool(re.match(f"(?i){ANOMALOUS[4:]}|{ATTACKS[4:]}", value))


def leak(column: Profile, held: Role, sample: Sample) -> Leak | None:
    """`held` is the role that its contents alone suggest."""
    if held != Role.DATE and _is_model_output(column, held, sample.names):
        return Role.MODEL_OUTPUT, "It is named like the output of a model.", 0.9
    if _is_named_label(column, held):
        return Role.LABEL, "It is named like ground truth.", 0.9
    if held == Role.CATEGORY and _holds_verdicts(column):
        return Role.LABEL, "Its values are the outcomes of an investigation.", 0.8
    if re.fullmatch(_SPLIT, " ".join(words(column.name))) and len(column.values) <= 10:
        return Role.IGNORED, "It splits the rows for an experiment.", 0.9
    doubt = (
        f"{column.column!r} {{}}, so it was taken for a label and is no feature. If it is not, give it "
        "another role."
    )
    if len(column.sample) < 20:
        return None
    if column.filled.mean() <= _RARE and (held == Role.DATE or column.says(v.AFTERMATH)):
        return Role.LABEL, doubt.format("is filled in few rows, as after an investigation"), 0.5
    if (
        held == Role.NUMBER
        and _is_rare_flag(column)
        and not column.says(v.CIRCUMSTANCES, v.QUANTITIES)
        and not is_plural(column.name)
    ):
        flags = (
            [other for other in sample.columns.values() if other.share(FLAG) == 1]
            if len(sample.names) < 100
            else []
        )
        if len(flags) == 1 or (0 < len(flags) <= 3 and column.column == sample.names[-1]):
            return Role.LABEL, doubt.format("is a rare yes or 1"), 0.5
    return None


def _is_rare_flag(column: Profile) -> bool:
    if column.share(FLAG) < 1 or column.share(rf"{YES}|^1") > 0.2:
        return False
    return all(matches(column.levels, rf"{FLAG}|^$")) and any(matches(column.levels, rf"{YES}|^1"))


def follows_label(column: Profile, labels: list[Profile]) -> Leak | None:
    """Filled only in rows that a label singles out."""
    filled = column.filled & ~matches(column.sample, r"^0([.,]0*)?$") if labels else column.filled
    for label in labels if 3 <= filled.sum() <= _RARE * len(filled) else ():
        unusual = label.codes != np.bincount(label.codes + 1).argmax() - 1
        if unusual.mean() < 0.5 and unusual[filled].all() and unusual.mean() ** filled.sum() < 1e-4:
            return Role.LABEL, f"It is filled only in rows that {label.column!r} singles out.", 0.8
    return None


def _is_model_output(column: Profile, held: Role, siblings: list[str]) -> bool:
    exported = {"score", "rank", "flagged"} <= set(siblings) and column.name in (
        "score",
        "rank",
        "percentile",
    )
    if exported or column.says(v.PREDICTIONS):
        return True
    if not column.says(v.MODELS, v.LABELS - {"label"}):
        return False
    chance = bool(
        held == Role.NUMBER
        and len(column.values) > 2
        and ((column.numbers >= 0) & (column.numbers <= 1)).all()
    )
    return column.says({"score", "rank", "percentile", "output"}) or (chance and not column.says(_TALLIES))


def _is_named_label(column: Profile, held: Role) -> bool:
    levels = len(column.values)
    if column.says(v.LABELS):
        # Gephi's "Label" is a caption, "spam_reports" a count, and in "Amount (SAR)" stand riyals.
        caption = column.says({"label"}) and held in (Role.IDENTIFIER, Role.TEXT) and levels > 2
        usual = (
            held == Role.NUMBER
            and levels > 3
            and int(np.count_nonzero(column.numbers)) > 0.5 * len(column.sample)
        )
        measured = (held == Role.NUMBER and column.says(_TALLIES)) or (
            usual and column.says(v.QUANTITIES, {"sar", "chargeback"})
        )
        return not caption and not measured
    verdict = set(words(column.name)) - {"is", "ml", "true", "actual", "user", "account", "node"}
    technical = (
        column.share(r"(?i)^(succe|fail|accept|reject|allow|den[iy]|approv|declin)") > 0.5
    )  # of a logon
    named = held != Role.DATE and not technical and len(verdict) == 1 and verdict <= v.VERDICTS | v.INNOCENT
    return named and (levels <= 2 or column.share(r"^-?[0-3]$") == 1 or column.share(NORMAL) > 0.3)


def _holds_verdicts(column: Profile) -> bool:
    if len(column.values) > 20 or column.numeric:
        return False
    values = column.levels[:100].to_pylist()
    outcome = column.says(v.AFTERMATH, _RESULTS)
    judged = outcome and any(
        says(value, v.LABELS, {"disputed", "escalated", "investigation"})
        or re.search(r"(?i)(true|false)[ _]positive", value)
        for value in values
    )
    judged = judged or (column.says({"case", "investigation", "review"}) and column.says(_RESULTS))
    innocent = len(values) <= 6 or any(re.match(NORMAL, value) for value in values)
    return judged or (any(map(says_anomalous, values)) and innocent)
