"""Group-by on sorted arrays, which is how everything about rows is worked out without a loop over nodes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Runs:
    """Items in an order in which equal keys lie together. Within a run they keep the order that they had."""

    items: np.ndarray
    opens: np.ndarray  # true for the first item of each run

    @classmethod
    def by(cls, *keys: np.ndarray, among: np.ndarray | None = None) -> Runs:
        """Group the positions `among`, by default all, by keys that are whole numbers from -1 up."""
        items = np.arange(len(keys[0]), dtype=np.int32) if among is None else among
        bits = max(len(items), 1).bit_length()
        opens = np.arange(len(items)) == 0
        for key in reversed(keys):
            # Sorting the keys with their places packed in is stable, and many times faster than argsort.
            packed = (key[items].astype(np.int64) << bits) | np.arange(len(items))
            packed.sort()
            items = items[packed & ((1 << bits) - 1)]
        for ordered in (packed >> bits, *(key[items] for key in keys[1:])):
            opens[1:] |= ordered[1:] != ordered[:-1]
        return cls(items, opens)

    @classmethod
    def joined(cls, parts: list[Runs]) -> Runs:
        return cls(
            np.concatenate([part.items for part in parts]), np.concatenate([part.opens for part in parts])
        )

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.flatnonzero(self.opens)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts, append=len(self.items))

    @cached_property
    def numbers(self) -> np.ndarray:
        """The run of each of `items`."""
        return np.cumsum(self.opens, dtype=np.int32) - 1

    @property
    def firsts(self) -> np.ndarray:
        return self.items[self.starts]

    @property
    def lasts(self) -> np.ndarray:
        return self.items[self.starts + self.sizes - 1]

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each run's sum of `values`, which are indexed by item."""
        return np.add.reduceat(values[self.items], self.starts, dtype=float)

    def highest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values[self.items], self.starts)

    def best(self, values: np.ndarray) -> np.ndarray:
        """Each run's first item with its highest value."""
        top = np.flatnonzero(values[self.items] == self.highest(values)[self.numbers])
        return self.items[top[np.diff(self.numbers[top], prepend=-1) > 0]]

    def spread(self, values: np.ndarray, size: int | None = None) -> np.ndarray:
        """A value for each run, as one for each of `size` items; 0 for those in no run."""
        spread = np.zeros(len(self.items) if size is None else size, values.dtype)
        spread[self.items] = np.repeat(values, self.sizes)
        return spread

    def around(self, values: np.ndarray, reach: int) -> np.ndarray:
        """For each item, the sum of `values` over up to `reach` others on either side in its run."""
        own, sums = values[self.items], np.zeros(len(self.items), values.dtype)
        for step in range(1, reach + 1):
            together = self.numbers[step:] == self.numbers[:-step]
            sums[step:] += own[:-step] * together
            sums[:-step] += own[step:] * together
        spread = np.zeros_like(values)
        spread[self.items] = sums
        return spread

    def cut(self, breaks: np.ndarray) -> Runs:
        """The runs split further, between the neighbouring items where `breaks` is true."""
        opens = self.opens.copy()
        opens[1:] |= breaks
        return Runs(self.items, opens)

    def only(self, chosen: np.ndarray) -> Runs:
        """The runs for which `chosen` is true."""
        kept = np.repeat(chosen, self.sizes)
        return Runs(self.items[kept], self.opens[kept])

    def having(self, wanted: np.ndarray) -> Runs:
        """The runs with only the items for which `wanted` is true. Runs left empty are dropped."""
        kept = wanted[self.items]
        return Runs(self.items[kept], np.diff(self.numbers[kept], prepend=-1) > 0)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges start, ..., start + length - 1, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def tie_bounds(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of these sorted values, the first and the last place that holds an equal one."""
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]).astype(np.int32)
    sizes = np.diff(starts, append=np.int32(len(ordered)))
    return np.repeat(starts, sizes), np.repeat(starts + sizes - 1, sizes)
