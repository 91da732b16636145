"""Network connections: a source, a destination and a time, with heavy repetition."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from arc_core.graph import Relation
from arc_core.research.synthetic.events.draft import HOUR, MINUTE, Draft
from arc_core.research.synthetic.events.family import Family


class Flows(Draft):
    PARTIES = ("source", "destination")
    RELATIONS = (Relation("source", "destination"),)
    KINDS: ClassVar = {"host": "H"}
    SIZES = (500, 4000)
    NODES_A_ROUND = (600, 4000)
    SPANS = (7, 90)
    RESOLUTIONS: ClassVar = {"second": 0.5, "minute": 0.38, "day": 0.04, "order": 0.08}

    def __init__(self, rng: np.random.Generator, fixed: Mapping[str, Any]) -> None:
        super().__init__(rng, fixed)
        self.activity = self.setting("activity", self.between(15, 50))  # sessions a client, in the span
        self.session = self.setting("session", self.between(1.5, 8))  # connections a session
        self.clients = self.new(self.size * self.between(0.08, 0.4), "client")
        self.servers = self.new(self.size * self.between(0.01, 0.05), "server")
        self.sites = self.new(0.4 * self.size, "site")
        self.visitors = self.new(self.size * self.between(0.05, 0.3), "visitor")
        self.inside = np.append(self.servers, self.clients)
        self.uncast = rng.permutation(self.clients)

    def sessions(self, time: np.ndarray, sources: np.ndarray, destinations: np.ndarray) -> None:
        """Each is one connection and, within a minute or so, any number more."""
        first = np.arange(len(time))
        session = np.append(first, self.repeat(first, self.session - 1, 1))
        later = self.rng.exponential(MINUTE / 2, len(session))
        self.add(time[session] + later, sources[session], destinations[session])

    def burst(self, sources: np.ndarray, destinations: np.ndarray, count: int, length: float) -> None:
        """This many connections within `length` days, each of the hosts taking its turn."""
        (time,) = self.place(np.sort(self.rng.uniform(0, length, count)))
        self.add(time, np.resize(sources, count), np.resize(destinations, count), by_day=False)

    def attacker(self, count: int, role: str) -> np.ndarray:
        """Infected clients, or outsiders who may have visited before."""
        if self.chance(self.cover / 2):
            return self.accuse(self.cast(count, role), role)
        outsiders = self.accuse(self.new(count, role), role)
        visits = self.repeat(outsiders, 2 * self.cover)
        with self.honestly():
            self.sessions(self.anytime(len(visits)), visits, self.popular(self.servers, len(visits)))
        return outsiders

    def live(self) -> None:
        for sources, among, mean, loyalty in (
            (self.clients, self.servers, self.activity, 0.95),
            (self.clients, self.sites, self.activity, self.rng.uniform(0.3, 0.8)),
            (self.servers, self.servers, 3 * self.activity, 0.98),
            (self.visitors, self.servers[:3], 2, 0.9),
        ):
            callers = self.repeat(sources, mean, 1)
            self.sessions(self.anytime(len(callers)), callers, self.partners(callers, among, loyalty, 3))
        self.come_and_go(self.clients, self.between(0.02, 0.2))


def periodic_jobs(net: Flows) -> None:
    """Hosts that call one server on a fixed beat, day and night."""
    hosts = net.cast(len(net.clients) * net.between(0.02, 0.1), "periodic job")
    period = np.ceil(net.days / net.between(50, 800, len(hosts)) / (5 * MINUTE)) * 5 * MINUTE
    job, time = net.every(period, net.rng.uniform(0, period))
    net.add(time, hosts[job], net.popular(net.servers, len(hosts))[job], by_day=False)


def monitor(net: Flows) -> None:
    """Polls much of the network within minutes, again and again."""
    hosts = net.some(net.inside, net.between(0.2, 0.9))
    _, turns = net.every(np.ceil(net.days / net.count(5, 25)), net.rng.random(1))
    time = turns[:, None] + np.linspace(0, net.between(MINUTE, HOUR), len(hosts))
    net.add(time, net.new(1, "monitor"), hosts, by_day=False)


def bulk_transfers(net: Flows) -> None:
    """A mirror or a crawler opens a hundred connections to the same server, on many days."""
    hosts = net.new(1 + net.size / 1000, "crawler")
    host, start = net.every(np.ceil(net.days / net.between(4, 15, len(hosts))), net.rng.random(len(hosts)))
    run = net.repeat(np.arange(len(host)), net.between(30, 200), 0.4)
    time = start[run] + net.rng.uniform(0, 20 * MINUTE, len(run))
    net.add(time, hosts[host[run]], net.popular(net.servers, len(hosts))[host[run]], by_day=False)


def flash_crowds(net: Flows) -> None:
    """Within hours many clients fetch the same update."""
    for site in net.new(net.count(1, 3), "update site"):
        clients = net.some(net.clients, net.between(0.2, 0.8))
        time = net.anytime() + net.rng.exponential(2 * HOUR, len(clients))
        net.sessions(time, clients, np.full(len(clients), site))


def flood(net: Flows, sources: int = 1) -> None:
    count = max(net.count(150, 2000), 10 * sources)
    net.burst(
        net.attacker(sources, "flooder"), net.popular(net.inside, 1, 6), count, net.between(MINUTE, HOUR)
    )


def distributed_flood(net: Flows) -> None:
    flood(net, net.count(4, 20))


def scan(net: Flows) -> None:
    """Many hosts are tried once or twice each, in a minute or over a day."""
    source = net.attacker(1, "scanner")
    hosts = net.rng.choice(net.inside, min(len(net.inside), net.count(30, 500)), replace=False)
    hosts = np.repeat(hosts[hosts != source], net.count(1, 3))
    net.burst(source, hosts, len(hosts), net.between(MINUTE, 1))


def rare_burst(net: Flows) -> None:
    """A source that is hardly ever seen hammers a host or two, as when passwords are guessed."""
    source = net.accuse(net.new(1, "intruder"), "intruder")
    net.burst(
        source, net.rng.choice(net.inside, net.count(1, 2)), net.count(20, 200), net.between(MINUTE, HOUR)
    )


FLOWS = Family(
    Flows,
    (periodic_jobs, monitor, bulk_transfers, flash_crowds),
    {"flood": flood, "distributed flood": distributed_flood, "scan": scan, "rare burst": rare_burst},
)
