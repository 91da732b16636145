"""Phone calls among subscribers and call centres."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World


class Calls(World):
    PREFIX = "line"
    HUB_SHARE = 0.01

    def populate(self) -> None:
        people = self.people
        self.talk = self.rng.lognormal(4.5, 0.6, self.num_nodes)
        couriers = people.members[self.chance(0.04, len(people.members))]
        self.talk[couriers] /= 4
        callers = np.r_[self.several(couriers, 15), self.several(people.hubs, 20)]
        self._call(callers, people.contacts(people.contacts(callers)))
        self._call(*people.teams(0.08).pairs(0.7, self.rng))

    def behave(self, nodes: np.ndarray) -> None:
        to_centre = self.chance(0.08, len(nodes))
        called = np.where(to_centre, self.people.hubs_near(nodes), self.people.contacts(nodes))
        self._call(nodes, called)
        again, back = self.chance(0.3, len(nodes)), self.chance(0.45, len(nodes))
        self._call(np.r_[nodes[again], called[back]], np.r_[called[again], nodes[back]])

    def _call(
        self, callers: np.ndarray, called: np.ndarray, length: float = 1, time: np.ndarray | None = None
    ) -> None:
        count = len(callers)
        answered = self.chance(0.88, count)
        seconds = length * self.talk[callers] * self.rng.lognormal(0, 0.9, count) * answered
        time = self.daytime(callers) if time is None else time
        self.add(callers, called, duration_seconds=seconds.astype(int), time=time)

    def robocaller(self, gang: Teams) -> None:
        callers = self.several(gang.nodes, self.level(3, 20))
        time = self.burst(callers, self.level(8, 0.3))
        self._call(callers, self.people.strangers(len(callers)), self.level(0.5, 0.06), time)

    def sim_box(self, gang: Teams) -> None:
        """Relays real calls from abroad: of ordinary length, to strangers, at all hours."""
        callers = self.several(gang.nodes, self.level(2, 10))
        self._call(callers, self.people.strangers(len(callers)), time=self.burst(callers, 8))
        self.blend_in(gang)

    def ring(self, gang: Teams) -> None:
        """Members confer briefly, and take turns to keep the same victims on the line."""
        self._call(*gang.pairs(self.level(0.4, 0.9), self.rng), self.level(0.8, 0.3))
        for _ in range(round(self.level(1, 3))):
            victims = self.people.strangers(len(gang))[gang.first]
            self._call(gang.nodes, victims, self.level(1.5, 6), self.burst(gang.leader, 2))

    TYPOLOGIES: ClassVar = {
        "robocaller": Typology(robocaller, newcomers=True),
        "SIM box": Typology(sim_box, newcomers=True),
        "fraud ring": Typology(ring, (4, 9)),
    }
