"""The constants of the pattern search. None is in days or in a currency.

They were chosen on generated tables. Evidence is in nats: minus the log of the chance of a match, damped
where it is very large, times the stake, less the typology's threshold. Times are shares of the period.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class PatternConfig:
    stake_power: float = 3  # a row's stake is its amount's percentile to this power
    usual_stake: float = 0.2  # without amounts, the stake of a row between its usual parties
    rare_step: float = 5  # and the rarity at which a row has most of the rest
    damping: float = 6  # beyond about this many nats, honest life is as good an explanation as a scheme
    pooling: float = 1.15  # a scheme's parts add up as this norm, so that many weak ones make no strong whole

    bystander: float = 0.25  # a counterparty's share in a scheme that is none of its turnover
    devotee: float = 0.5  # and in one that is all of it
    crowd: float = 20  # with this many counterparties, the share of each falls by a third
    witness: float = 0.7  # without amounts, a counterparty's share
    witness_crowd: float = 5

    relay_percentile: float = 0.5  # smaller payments are not followed
    relay_shares: tuple[float, float] = (0.75, 1.1)  # of a payment, what counts as passing it on
    relay_tolerance: float = 0.03  # amounts that agree this closely agree fully
    relay_candidates: int = 3  # later payments tried, in each of two bands of amounts
    relay_chance: float = 3  # what chance gives a relay often enough
    standing_relay: float = 0.5  # what is left of a relay for each of its rows that is a standing order
    relay_threshold: float = 3.5

    longest_cycle: int = 12
    cycle_weight: float = 2.2  # of its relays, beside its closing
    cycle_threshold: float = 9

    fan_percentiles: tuple[float, ...] = (0.6, 0.85, 0.95, 0.985, 0.996)  # floors on the rows' size
    fan_gaps: tuple[float, ...] = (1 / 1000, 1 / 250, 1 / 60, 1 / 15)  # silences that end a burst
    fan_leeway: float = 2  # a node's rate may vary by this factor for no reason
    fan_growth: float = 1.5  # for each factor e by which a burst exceeds the node's other turnover
    fan_passed_on: float = 5  # for a burst that is passed on, or was funded, in full
    fan_patience: float = 0.04  # how long before or after a burst that is looked for, at the least
    fan_common: float = 0.1  # times the root of all nodes: with so many like it, a burst counts half
    fan_threshold: float = 2

    structuring_percentile: float = 0.85
    structuring_band: float = 0.84  # "just under" a round sum starts at this share of it
    routine_structuring: float = 0.5  # what a routine row counts for
    structuring_spread: float = 2  # the factor over which a node's like amounts would spread by themselves
    structuring_weight: float = 1.5
    structuring_threshold: float = 5

    dormant_silence: float = 0.3
    dormant_window: float = 0.15  # what follows the waking within this time belongs to it
    dormant_weight: float = 0.6
    dormant_threshold: float = 2

    step_rarity: float = 2.8  # a step that its parties take more readily is on no path
    step_gap: float = 0.02  # the longest wait between two steps of a path
    step_promptness: float = 0.7  # the weight of a short wait, beside the steps' rarity
    step_sibling: float = 0.2  # what a further rare step from the same node counts for
    step_weight: float = 1.4
    step_threshold: float = 4

    block_budget: int = 8  # pairs of nodes compared, for each row
    lockstep_slots: int = 20  # lockstep means the same partner within one of this many slots of time
    block_overlap: float = 0.15  # the least cosine of two members' partners
    block_weight: float = 0.75
    block_threshold: float = 4

    ring_proof_power: float = 2  # sharpens the difference between columns that are seldom and often shared
    ring_further: float = 0.2  # what each column counts for beside a member's strongest
    ring_size: float = 10  # more members than about this add little
    ring_unalike: float = 0.15  # what is left of a ring whose members do not act alike
    ring_alike: float = 0.4  # nats of likeness for each member that give most of the rest
    ring_likeness: float = 0.35  # the weight of that likeness in itself
    ring_weight: float = 0.4  # and of the proof
    ring_threshold: float = 4
