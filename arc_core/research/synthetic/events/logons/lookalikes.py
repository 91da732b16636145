"""Honest users and jobs that hop from host to host, reach new hosts or fail to log on."""

import numpy as np

from arc_core.research.synthetic.events.draft import HOUR, MINUTE
from arc_core.research.synthetic.events.logons.life import Logons


def _specialists(log: Logons, share: float, role: str) -> np.ndarray:
    """The desks of some users who are given this role."""
    desks = log.cast(1 + len(log.desks) * share, "workstation")
    log.privileged = np.append(log.privileged, log.name(log.users[desks], role))
    return desks


def admins(log: Logons) -> None:
    """Go through a jump host to any server, and often on from there to another, also at night."""
    jumps = log.new(1 + log.size / 3000, "jump host")
    desks = log.repeat(
        _specialists(log, log.between(0.005, 0.02), "admin"), log.activity * log.between(0.3, 1), 0.4
    )
    time = np.where(log.chance(0.1, len(desks)), log.anytime(len(desks)), log.office_hours(len(desks)))
    here, there = desks, jumps[desks % len(jumps)]
    for goes_on in 1, log.between(0.1, 0.4), 0.3, 0:
        log.log_on(time, log.users[desks], here, there)
        on = log.chance(goes_on, len(desks))
        desks, here, time = desks[on], there[on], time[on] + log.between(MINUTE, HOUR, on.sum())
        there = log.partners(here, log.servers, 0.6, 1.5)


def help_desk(log: Logons) -> None:
    """Visit a workstation that they have never seen, and sometimes fetch software from there."""
    desks = log.repeat(
        _specialists(log, log.between(0.004, 0.015), "help desk"), log.activity * log.between(0.5, 2), 0.3
    )
    time, visited = log.office_hours(len(desks)), log.rng.choice(log.desks, len(desks))
    log.log_on(time, log.users[desks], desks, visited)
    on = log.chance(0.25, len(desks))
    log.log_on(
        time[on] + log.between(MINUTE, HOUR / 2, on.sum()), log.users[desks[on]], visited[on], log.core[-1]
    )


def service_accounts(log: Logons) -> None:
    """Each runs a job between two servers on a fixed beat; some are installed during the span."""
    accounts = log.new(len(log.servers) * log.between(0.08, 0.3), "service account", "user")
    log.privileged = np.append(log.privileged, accounts)
    beats = np.array([1, 2, 4, 6, 12, 24, 168]) * HOUR
    period = log.rng.choice(beats[beats >= min(7, log.days / (6 * log.activity))], len(accounts))
    job, time = log.every(period, log.rng.uniform(0, period))
    sources, destinations = log.rng.choice(log.servers, (2, len(accounts)))
    log.log_on(time, accounts[job], sources[job], destinations[job])
    log.come_and_go(accounts, 0.2)


def _rounds(log: Logons, role: str, hosts: np.ndarray, period: float, failures: float) -> None:
    """One account on one host visits all these hosts, a few at each turn missed."""
    user, source = log.new(1, role, "user"), log.new(1, role)
    _, turns = log.every(period, np.floor(log.rng.uniform(0, period, 1)) + log.rng.uniform(0, 4 * HOUR))
    turn, host = np.nonzero(log.chance(0.9, (len(turns), len(hosts))))
    time = turns[turn] + host / len(hosts) * log.between(10 * MINUTE, 3 * HOUR)
    log.log_on(time, user, source, hosts[host], log.chance(failures, len(host)))


def backups(log: Logons) -> None:
    _rounds(log, "backup", log.some(log.servers, 0.7), 1 if log.days < log.activity else 7, 0.01)


def scanner(log: Logons) -> None:
    hosts = np.append(log.servers, log.some(log.desks, log.between(0.2, 1)))
    _rounds(log, "scanner", hosts, max(7, log.days // log.count(1, 6)), log.between(0.05, 0.6))


def stale_passwords(log: Logons) -> None:
    """A forgotten device tries an old password for hours; and on one morning many passwords expire."""
    desks = log.some(log.desks, 0.005)
    who = log.repeat(np.arange(len(desks)), 30)
    time = log.anytime(len(desks))[who] + log.rng.uniform(0, 0.5, len(who))
    log.log_on(time, log.users[desks[who]], desks[who], log.core[0], True)
    desks = log.some(log.desks, log.between(0.02, 0.15))
    time = log.office_hours(1) + log.rng.uniform(0, 3 * HOUR, len(desks))
    sources = np.where(log.chance(0.3, len(desks)), log.gateways[desks % len(log.gateways)], desks)
    log.log_on(time, log.users[desks], sources, log.core[0], True)
    log.log_on(time + 3 * MINUTE, log.users[desks], sources, log.core[0])


def new_servers(log: Logons) -> None:
    """A server goes live, and a crowd logs on to it for the first time."""
    servers = log.new(log.count(1, 3) + log.size / 4000, "new server")
    server = log.repeat(np.arange(len(servers)), 6 * log.activity)
    desks = (log.rng.choice(log.desks, len(servers))[server] + log.rng.integers(0, 60, len(server))) % len(
        log.desks
    )
    log.log_on(log.office_hours(len(server)), log.users[desks], desks, servers[server])
    log.stay(servers, since=log.anytime(len(servers)))


LOOKALIKES = (admins, help_desk, service_accounts, backups, scanner, stale_passwords, new_servers)
