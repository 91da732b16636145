"""Connections among the workstations and servers of a company, as a bare edge list."""

from typing import ClassVar

import numpy as np

from arc_core.research.synthetic.teams import Teams
from arc_core.research.synthetic.world import Typology, World


class Network(World):
    PREFIX = "host"

    def populate(self) -> None:
        people = self.people
        self.add(*people.teams(0.04).pairs(0.6, self.rng))
        self.add(people.hubs, np.roll(people.hubs, 1))

    def behave(self, nodes: np.ndarray) -> None:
        to_server = self.chance(0.3, len(nodes))
        peers = np.where(to_server, self.people.hubs_near(nodes), self.people.contacts(nodes))
        self.add(nodes, peers)
        answered = self.chance(0.2, len(nodes))
        self.add(peers[answered], nodes[answered])

    def scanner(self, gang: Teams) -> None:
        scanners = self.several(gang.nodes, self.level(6, 25))
        self.add(scanners, self.people.strangers(len(scanners)))

    def block(self, gang: Teams) -> None:
        """Infected hosts of unrelated departments talk to one another."""
        self.add(*gang.pairs(self.level(0.4, 0.95), self.rng))

    def bridge(self, gang: Teams) -> None:
        """A host is also at home in a second, unrelated department."""
        member = self.several(np.arange(len(gang)), self.level(1, 2) * (self.people.style.activity + 2))
        self.add(gang.nodes[member], self.people.contacts(self.people.strangers(len(gang))[member]))

    def star(self, gang: Teams) -> None:
        """Rogue devices report again and again to their controller."""
        member = self.several(np.arange(len(gang)), self.level(1, 4))
        self.add(gang.nodes[member], gang.leader[member])
        self.blend_in(gang)

    TYPOLOGIES: ClassVar = {
        "scanner": Typology(scanner),
        "dense block": Typology(block, (8, 14)),
        "bridge": Typology(bridge),
        "star": Typology(star, (7, 16), newcomers=True),
    }
