"""Which rows at a node carry on what a row has brought there, or, looking back, brought what it takes away.

Money is followed by amount: to one row of about the same size, or else to the few that add up to it. A row
that has been accounted for is not used twice. Rows without amounts are followed along rare steps.
"""

from __future__ import annotations

import numpy as np

from arc_core.investigate.ledger import Ledger

PASSED_ON = 0.8, 1.05  # the later amount as a share of the earlier
EXCHANGED = 0.6, 1.5  # the same in another currency, where only the sizes among its own rows are known
HALF, COVERED, OVERFILLED = 0.5, 0.85, 1.1  # what pieces must reach, should reach, and may then go on to
PIECE = 0.02, 40  # the smallest and the largest, beside the amount that is followed
EVERYDAY, LARGE_PIECE = 0.75, 0.3  # below this percentile of amounts, only so large a piece counts
MINOR = 0.2  # beside the largest piece
PROMPT = 0.1  # of the gap: so soon after, even a standing order may be passing the money on
RARE = 0.6  # of a step's own rarity, for the next to belong with it


class Onward:
    """The rows by which a trace can go on from one node. `gap` is in moments."""

    def __init__(self, ledger: Ledger, node: int, forward: bool, events: np.ndarray) -> None:
        self._timeline, self._ledger, self._forward = ledger.timeline, ledger, forward
        self.events = events if forward else events[::-1]  # the nearest in time first
        self._clock = ledger.moments(self.events) * (1 if forward else -1)
        self._unclaimed = self._timeline.worth[self.events].astype(float)
        self._standing = standing_orders(ledger, self.events, node)

    def waits(self, lead: int, gap: float) -> tuple[slice, np.ndarray]:
        """The places of the rows that come within the gap of the event `lead`, and how long after it."""
        moment = self._ledger.moments(np.array([lead]))[0] * (1 if self._forward else -1)
        window = slice(self._clock.searchsorted(moment), self._clock.searchsorted(moment + gap, "right"))
        return window, self._clock[window] - moment

    def all_after(self, lead: int, gap: float) -> np.ndarray:
        return self.events[self.waits(lead, gap)[0]]

    def rare_after(self, lead: int, gap: float) -> np.ndarray:
        events, rarity = self.all_after(lead, gap), self._timeline.rarity
        return events[rarity[events] > RARE * rarity[lead]]

    def money_after(self, lead: int, gap: float) -> np.ndarray:
        timeline, (window, waits) = self._timeline, self.waits(lead, gap)
        events, unclaimed, standing = self.events[window], self._unclaimed[window], self._standing[window]
        owed, worth = timeline.worth[lead], timeline.worth[events]
        if not owed:
            return events[:0]
        same, free = timeline.currencies[events] == timeline.currencies[lead], unclaimed > PIECE[0] * worth
        share = worth / owed if self._forward else owed / worth.clip(min=1e-12)
        least, most = np.where(same[:, None], PASSED_ON, EXCHANGED).T
        late = waits > PROMPT * gap
        usual = standing & late & ~timeline.standing[lead]
        alike = np.flatnonzero((unclaimed > HALF * worth) & ~usual & (share >= least) & (share <= most))

        fit = free & ~standing & (worth >= PIECE[0] * owed) & (worth <= PIECE[1] * owed)
        fit &= ~(timeline.routine[events] & late) | timeline.routine[lead]
        fit &= (timeline.percentiles[events] >= EVERYDAY) | (worth >= LARGE_PIECE * owed)
        pieces = np.flatnonzero(fit & (worth >= MINOR * min(worth[fit].max(initial=0), owed)))
        enough, filled = unclaimed[pieces].cumsum().searchsorted([COVERED * owed, OVERFILLED * owed])
        pieces = pieces[: max(enough + 1, filled)]
        total = unclaimed[pieces].sum()
        if len(alike) and (enough >= len(pieces) or waits[alike[0]] <= waits[pieces[enough]]):
            tied = alike[waits[alike] == waits[alike[0]]]
            pieces = tied[[np.abs(share[tied] - 1).argmin()]]
        elif total < HALF * owed:
            return events[:0]
        unclaimed[pieces] = (unclaimed[pieces].cumsum() - owed).clip(0, unclaimed[pieces])
        return events[pieces]


def standing_orders(ledger: Ledger, events: np.ndarray, node: int) -> np.ndarray:
    """Whether each of a node's events is with a partner who nearly always gets or gives that amount."""
    if not ledger.priced or not ledger.timed:
        return np.zeros(len(events), bool)
    standing = ledger.timeline.standing[events]
    partners = np.unique(ledger.beyond(events, node), return_inverse=True)[1]
    return standing & (np.bincount(partners, standing) > 0.7 * np.bincount(partners))[partners]
