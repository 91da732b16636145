"""A company's staff, who log on from their desks to the servers of their departments."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from arc_core.graph import Relation
from arc_core.research.synthetic.events.draft import HOUR, MINUTE, Draft


class Logons(Draft):
    PARTIES = ("user", "source", "destination")
    RELATIONS = (
        Relation("source", "destination"),
        Relation("user", "source"),
        Relation("user", "destination"),
    )
    KINDS: ClassVar = {"host": "H", "user": "U"}
    CATEGORIES: ClassVar = {"outcome": ("success", "failure")}
    SIZES = (500, 4000)
    NODES_A_ROUND = (2000, 8000)
    RESOLUTIONS: ClassVar = {"second": 0.6, "minute": 0.25, "day": 0.07, "order": 0.08}

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        self.activity = self.setting("activity", self.between(30, 130))  # logons a user, in the span
        self.roaming = self.setting("roaming", self.between(0.003, 0.04))  # logons off the beaten path
        self.pace = self.setting("pace", self.between(4 * MINUTE, 8 * HOUR))  # between an intruder's steps
        self.has_outcome = self.setting("outcome", self.chance(0.7))  # otherwise only successes are logged
        self.desks = self.new(0.46 * self.size, "workstation")  # numbered from 0: desk n is user n's
        self.users = self.new(len(self.desks), "staff", "user")
        self.uncast = rng.permutation(self.desks)
        self.core = self.new(2 + self.size**0.2, "core server")
        self.servers = self.new(self.size * self.between(0.03, 0.1), "server")
        self.gateways = self.new(1 + self.size / 1500, "terminal server")
        self.privileged = self.users[:0]  # the users whose credentials an intruder is after

    def log_on(
        self,
        time: ArrayLike,
        user: ArrayLike,
        source: ArrayLike,
        destination: ArrayLike,
        failed: ArrayLike = 0,
    ) -> None:
        self.add(time, user, source, destination, by_day=False, outcome=np.asarray(failed, np.int8))

    def office_hours(self, size: int) -> np.ndarray:
        days = np.arange(self.days)
        weights = np.where(days % 7 < 5, 1, self.night / 2)
        hours = np.where(
            self.chance(self.night / 4, size),
            self.rng.uniform(0, 24, size),
            7 + 12 * self.rng.beta(1.6, 2, size),
        )
        return self.rng.choice(days, size, p=weights / weights.sum()) + hours * HOUR

    def usual_servers(self, desks: np.ndarray) -> np.ndarray:
        """Core servers, the few of the desk's department, and now and then any."""
        count, own = len(desks), self.popular(np.arange(7), len(desks), 2.5)
        department = desks * max(1, len(self.servers) // 6) // len(self.desks)
        server = self.servers[(6 * department + own) % len(self.servers)]
        server = np.where(self.chance(0.5, count), self.popular(self.core, count, 1.5), server)
        return np.where(self.chance(self.roaming, count), self.rng.choice(self.servers, count), server)

    def live(self) -> None:
        rng, turnover = self.rng, self.setting("turnover", self.between(0.02, 0.15))
        starters, leavers = (
            self.cast(turnover * len(self.desks), "workstation"),
            self.some(self.users, turnover / 2),
        )
        self.stay(leavers, until=self.anytime(len(leavers)))
        self.stay(self.name(self.users[starters], "new starter"), since=self.anytime(len(starters)))
        nights = self.cast(len(self.desks) * self.between(0.01, 0.08), "workstation")
        self.name(self.users[nights], "night shift")

        desks = self.repeat(self.desks, self.activity, 0.6)
        time = (self.office_hours(len(desks)) + 0.5 * np.isin(desks, nights)) % self.days
        users, servers = self.users[desks], self.usual_servers(desks)
        replaced = self.some(self.desks, turnover)  # a new laptop makes every step of its owner a first
        laptop, since = self.desks.copy(), self.anytime(len(self.desks))
        laptop[replaced] = self.new(len(replaced), "new laptop")[: len(replaced)]
        sources = np.where(time > since[desks], laptop[desks], desks)
        borrowed = self.chance(self.roaming / 2, len(desks))
        sources[borrowed] = (desks[borrowed] + rng.integers(1, 12, borrowed.sum())) % len(self.desks)

        remote = self.chance(self.between(0.1, 0.5), len(self.desks))[desks] & self.chance(0.25, len(desks))
        gateways = self.gateways[desks[remote] % len(self.gateways)]
        before = time[remote] - self.between(MINUTE, HOUR, len(gateways))
        self.log_on(before, users[remote], sources[remote], gateways)
        sources[remote] = gateways
        self.log_on(time, users, sources, servers)

        slips = self.repeat(self.some(np.arange(len(desks)), self.between(0.005, 0.04)), 1.3, 0.3)
        self.log_on(
            time[slips] - rng.uniform(0, MINUTE, len(slips)),
            users[slips],
            sources[slips],
            servers[slips],
            True,
        )

    def finish(self, rows: dict[str, np.ndarray]) -> dict[str, Any]:
        if self.has_outcome:
            return rows
        succeeded = rows.pop("outcome") == 0
        return {name: cells[succeeded] for name, cells in rows.items()}
