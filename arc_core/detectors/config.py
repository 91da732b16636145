"""Every hand-set constant of ARC+. They were chosen on the training graphs and on generated ones."""

from __future__ import annotations

from dataclasses import dataclass, field

from arc_core.patterns.config import PatternConfig


@dataclass(frozen=True)
class LearnerConfig:
    """How anomalous marks correct a score. Separations and spreads are in standard deviations."""

    without: tuple[str, ...] = ()  # to leave out: "discriminant", "proximity" or "trees"
    selected_features: int = 96  # those that best tell the marks apart; the others are not looked at
    one_sided_from: float = 1.0  # a feature is also read as only its part beyond this, on each side
    least_spread: float = 0.05  # a one-sided feature that hardly varies is not stretched further
    unmarked_weight: float = 10  # the unmarked items together weigh as much as this many normal marks
    shrinkage: float = 4  # a gap between the classes counts half if its square is this many times its noise
    discriminant_ridge: float = 5.0  # added to the covariance of the features

    # The predictors are stacked by how far each sets apart marks that it has not seen.
    prior_separation: float = 1.5  # what is expected of the label-free score, before any mark is seen
    discriminant_separation: float = 1.3  # the same for the linear discriminant
    proximity_separation: float = 0.5  # and for nearness to the anomalous marks
    expectation_weight: float = 3  # these expectations weigh as much as this many anomalous marks
    most_separation: float = 3  # no single mark counts for more
    stacking_ridge: float = 0.3  # added to the covariance of the predictors

    trees: int = 64
    tree_depth: int = 5  # 7 at most
    split_candidates: int = 12  # random splits, of which each level takes the best
    leaf_smoothing: float = 0.03  # of a class's weight, added to every leaf
    tree_share: float = 0.5  # of the score, given many anomalous marks
    tree_half_marks: float = 5  # with this many, half of that


@dataclass(frozen=True)
class EventConfig:
    """How rows, patterns and marks add up. All are in nats, and were chosen on generated tables."""

    pattern_weight: float = 1  # of a scheme's strength, in the scores of its rows
    reach: int = 3  # rows to either side, in its source's and its target's history, that a row gains from
    surroundings_weight: float = 0.07  # of each one's oddness beyond the median
    row_cut: float = 16  # above the median row
    episode_chance: float = 1  # so much of a node's part in a scheme arises anywhere, and is passed over
    episode_weight: float = 1.6  # of the rest, in ARC+'s score
    odd_row_chance: float = 2  # the same for its oddest row, less what its number of rows explains
    odd_row_weight: float = 0.2  # times the views' score, since one odd row alone is mostly noise
    odd_row_backing: float = 2.5  # a higher score of the views adds no more to that
    node_cut: float = 10  # ARC+'s automatic cut where there are episodes
    confirmed: float = 10  # what an anomalous mark adds to its scheme, and a marked row to its source
    confirming: float = 0.8  # marks of which this share was flagged anyway raise no flags by mere likeness
    most_learnt: int = 1_000_000  # rows that anomalous marks on rows score anew
    patterns: PatternConfig = field(default_factory=PatternConfig)


@dataclass(frozen=True)
class Config:
    """`ARCPlus(config=Config(...))` changes any of them; the pretrained fusion assumes these defaults."""

    # Signals. A signal's trust multiplies its pretrained weight.
    without: tuple[str, ...] = ()  # names of signals to leave out
    whitening_ridge: float = 0.1  # added to each variance, so that noise is not stretched
    whitening_bound: float = 6  # standard deviations; no value counts for more in the covariance
    half_trust_width: float = 8  # a view with this many columns counts half
    affinity_half_width: float = 32  # the same for affinity: a likeness in few columns is easily chance
    affinity_half_degree: float = 5  # a node with this many neighbours gives half of its affinity's evidence
    affinity_half_homophily: float = 0.5  # and so does a graph whose typical cosine is this many deviations
    sketch_width: int = 256  # columns into which words and other wide terms are hashed
    cohesion_pairs: float = 10  # added to a node's pairs of neighbours, which damps small neighbourhoods

    # Tail scores. Ranks look alike on every graph, so a value far beyond all others is given more.
    excess_from: float = 2.5  # standard deviations
    excess_cap: float = 20  # further deviations that still count
    excess_weight: float = 1.5  # for each of them

    # Evidence that is added to the score, in which an ordinary node has 1 and a flagged one 3 or more.
    extreme_from: float = 40  # standard deviations from the other nodes, beyond which a value is extreme
    extreme_slope: float = 0.25  # for each further one
    extreme_cap: float = 15  # also for a clique
    extreme_count: int = 5  # this many nodes can be extreme together without hiding each other
    clique_size: int = 6  # the least that counts
    clique_members: int = 18  # if more nodes than this are in cliques, each counts less
    clique_clustering: float = 0.25  # where nodes' mean clustering is higher, cliques are no news

    # Fusion.
    suggestion_weight: float = 6  # the suggested typical nodes weigh as much as this many normal marks
    harmless_episode: float = 0.5  # so much score from its rows does not keep a node from being suggested
    peer_discount: float = 0.6  # the power of its peers' mean tail score by which a node's is divided
    peer_tolerance: float = 1.1  # a mean up to this is chance
    peer_suspect_from: float = 3  # beyond this tail score in cohesion or affinity, a node is less of a peer
    peer_shrinkage: float = 5  # each peer group is padded with this many ordinary nodes
    degree_discount: float = 0.5  # the share taken back of what nodes with as many neighbours score anyway

    term_components: int = 24  # leading components of the wide terms that anomalous marks learn from
    learner: LearnerConfig = LearnerConfig()
    events: EventConfig = EventConfig()
