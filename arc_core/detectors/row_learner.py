"""What anomalous marks on rows teach: which rows resemble them, and which lie near them in party and time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from arc_core.detectors.config import LearnerConfig
from arc_core.detectors.events import Events
from arc_core.detectors.learner import Learner, on_scale_of
from arc_core.features.runs import Runs
from arc_core.graph import NOBODY, Role
from arc_core.nn.discriminant import standardised
from arc_core.nn.trees import tree_votes

SLOTS = 5  # nearness in time is being in the same one of so many slots of the period
CHANCE_MARKS = 0.05  # added to the marks that a party has and to those it would have by chance
NEARNESS = 1.3  # deviations by which it is expected to set anomalies apart; more than among nodes
COMMON_VALUES = 8  # of each category column, which become features
MOST_FEATURES = 96
UNMARKED, TREE_DEPTH = 1500, 6


def learn_rows(
    events: Events,
    prior: np.ndarray,
    normal: np.ndarray,
    anomalous: np.ndarray,
    config: LearnerConfig,
    seed: int,
) -> np.ndarray:
    """The scores of all events, given their label-free `prior` and the marked events."""
    chosen = _worth_learning(events, prior, np.r_[normal, anomalous])
    normal, anomalous = np.searchsorted(chosen, normal), np.searchsorted(chosen, anomalous)
    near = [_nearness(groups, normal, anomalous) for groups in _groupings(events, chosen)]
    features = torch.from_numpy(
        np.stack([*near, *_features(events, chosen)][:MOST_FEATURES], dtype=np.float32)
    )
    label_free, cleared, confirmed = map(torch.from_numpy, (prior[chosen], normal, anomalous))
    learner = Learner(features, replace(config, proximity_separation=NEARNESS, tree_share=0), seed)
    proximity = torch.from_numpy(np.sum(near, 0).clip(min=0))
    linear = learner.score(label_free, cleared, confirmed, proximity=proximity).scores

    # A few marks cannot show trees where the top percent ends, so unmarked rows stand in as normal.
    unmarked = torch.from_numpy(
        np.setdiff1d(np.linspace(0, len(chosen) - 1, UNMARKED).astype(int), anomalous)
    )
    shape = config.trees, TREE_DEPTH, config.split_candidates, config.leaf_smoothing
    inputs = torch.cat([features, label_free.log()[None]])
    votes = tree_votes(inputs, torch.cat([cleared, unmarked]), confirmed, *shape, seed)
    stacked, trees, before = (standardised(each) for each in (linear.log(), votes.logit(), label_free.log()))
    combined = stacked + 2 * trees + (proximity + before) / 2
    scores = prior.copy()
    scores[chosen] = on_scale_of(label_free, standardised(combined)).numpy()
    return scores


def _worth_learning(events: Events, prior: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """All events or, of very many, the marked, the highest and an even sample."""
    most = events.config.most_learnt
    if len(prior) <= most:
        return np.arange(len(prior))
    chosen = prior > np.quantile(prior[:: len(prior) // most], 1 - most / 2 / len(prior))
    chosen[:: 2 * len(prior) // most] = chosen[marked] = True
    return np.flatnonzero(chosen)


def _groupings(events: Events, chosen: np.ndarray) -> Iterator[np.ndarray]:
    """For each way in which events can be near one another, each event's group, or NOBODY."""
    timeline, schemes = events.timeline, events.schemes
    slots = timeline.earliest[chosen] * np.int64(SLOTS) // timeline.size
    for nodes in timeline.parties.values():
        yield nodes[chosen]
        if timeline.timed:
            yield np.where(nodes[chosen] == NOBODY, NOBODY, nodes[chosen] * np.int64(SLOTS) + slots)
    yield timeline.first_meetings[chosen]
    scheme = np.full(timeline.size, NOBODY)
    scheme[schemes.events] = schemes.numbers
    yield scheme[chosen]


def _nearness(groups: np.ndarray, normal: np.ndarray, anomalous: np.ndarray) -> np.ndarray:
    """The log ratio of the other anomalous marks in each event's group to what chance gives it."""
    runs = Runs.by(groups)
    marks = np.zeros((2, len(groups)), np.float32)
    marks[0, normal] = marks[1, anomalous] = 1
    cleared, confirmed = (runs.spread(runs.total(each)) - each for each in marks)
    expected = (runs.spread(runs.sizes) - 1) * len(anomalous) / len(groups) + CHANCE_MARKS * (1 + cleared)
    return np.log((confirmed + CHANCE_MARKS) / expected, dtype=np.float32) * (groups != NOBODY)


def _features(events: Events, chosen: np.ndarray) -> Iterator[np.ndarray]:
    timeline, table = events.timeline, events.graph.rows
    yield from (signal.levels[chosen] for signal in events.signals)
    yield np.log1p(events.schemes.spread(events.schemes.strengths)[chosen])
    yield timeline.earliest[chosen]
    yield np.log(timeline.pairs.spread(timeline.pairs.sizes)[chosen])
    if timeline.priced:
        yield timeline.percentiles[chosen]
    rows = timeline.rows[chosen]
    for name in table.columns(Role.CATEGORY):
        cells = table.frame[name].iloc[rows]
        yield from ((cells == value).to_numpy() for value in cells.value_counts().index[:COMMON_VALUES])
    for name in sorted(
        {*table.columns(Role.NUMBER)} - {events.graph.time_column, events.graph.amount_column}
    ):
        yield table.frame[name].iloc[rows].rank(pct=True).fillna(0.5).to_numpy()
