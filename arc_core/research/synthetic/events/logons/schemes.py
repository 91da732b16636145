"""Intrusions. The hosts that the intruder holds and the users whose credentials work are the culprits."""

import numpy as np

from arc_core.research.synthetic.events.draft import MINUTE
from arc_core.research.synthetic.events.logons.life import Logons


def _steal(log: Logons) -> np.ndarray:
    """A credential that no other scheme uses: as often as not, a privileged one."""
    if len(log.privileged) and log.chance(0.5):
        place = log.rng.integers(len(log.privileged))
        user, log.privileged = log.privileged[[place]], np.delete(log.privileged, place)
        return log.accuse(user, "stolen credential")
    return _owner(log, log.cast(1, "workstation"))


def _owner(log: Logons, desk: np.ndarray) -> np.ndarray:
    user = log.users[desk] if desk[0] < len(log.desks) else log.new(1, "staff", "user")
    return log.accuse(user, "stolen credential")


def _foothold(log: Logons, server_share: float) -> np.ndarray:
    if len(log.servers) > 3 and log.chance(server_share):
        place = log.rng.integers(len(log.servers))
        host, log.servers = log.servers[[place]], np.delete(log.servers, place)
        return log.accuse(host, "foothold")
    return log.accuse(log.cast(1, "foothold"), "foothold")


def lateral_movement(log: Logons) -> None:
    """From one workstation, host by host, with credentials picked up on the way and some tries that fail."""
    rng, hops, noise = log.rng, log.count(2, 6), log.between(0.1, 2.5)
    here = _foothold(log, 0)
    user = _owner(log, here)
    (steps,) = log.place((log.pace * rng.lognormal(0, 0.7, hops + 1)).cumsum(), earliest=0.3)
    for hop in range(hops):
        arrived, leaves = steps[hop : hop + 2]
        if hop and log.chance(0.6):
            user = _steal(log)
        tried = rng.choice(
            np.append(log.servers, rng.choice(log.desks, len(log.servers))), rng.poisson(noise)
        )
        tried = tried[tried != here]
        log.log_on(rng.uniform(arrived, leaves, len(tried)), user, here, tried, log.chance(0.7, len(tried)))
        there = _foothold(log, 0.3 + 0.6 * hop / (hops - 1))
        again = np.append(0, rng.exponential(log.pace / 3, rng.poisson(noise / 2)))
        log.log_on(np.minimum(leaves + again, steps[-1]), user, here, there)
        here = there


def password_spraying(log: Logons) -> None:
    """One host tries many users' names once or twice each, and one or more of them work."""
    rng, source = log.rng, _foothold(log, 0.2) if log.chance(0.6) else log.accuse(log.new(1, ""), "foothold")
    users = np.tile(
        rng.choice(log.users, min(len(log.users), log.count(15, 200)), replace=False), log.count(1, 2)
    )
    cracked = np.concatenate([_steal(log) for _ in range(log.count(1, 3) + 2 * (not log.has_outcome))])
    beat = log.between(MINUTE / 20, 15 * MINUTE)
    tries = beat * (np.arange(len(users)) + rng.uniform(0, 0.5, len(users)))
    works = rng.uniform(0, tries[-1], len(cracked))
    tries, works, used = log.place(
        tries, works, tries[-1] + rng.exponential(log.pace, len(cracked)), earliest=0.2
    )
    door = rng.choice(np.append(log.core, log.gateways))
    log.log_on(tries, users, source, door, True)
    log.log_on(works, cracked, source, door)
    log.log_on(used, cracked, source, rng.choice(log.servers, len(cracked)))


TYPOLOGIES = {"lateral movement": lateral_movement, "password spraying": password_spraying}
