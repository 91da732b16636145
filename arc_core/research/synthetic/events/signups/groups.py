"""Accounts that share identifiers: honest groups, and rings that one person runs."""

import numpy as np

from arc_core.graph import NOBODY
from arc_core.research.synthetic.events.draft import HOUR
from arc_core.research.synthetic.events.signups.life import Signups


def _honest(
    site: Signups,
    role: str,
    share: float,
    sizes: tuple[int, int],
    alike: float,
    together: float,
    **shares: float,
) -> None:
    """Groups that hold this share of all accounts. `together` of them sign up within days of one another."""
    count = max(1, round(site.size * site.sharing * share / np.sqrt(sizes[0] * sizes[1])))
    groups = np.repeat(np.arange(count), site.between(sizes[0], sizes[1] + 1, count).astype(int))
    close = site.anytime(count)[groups] + site.between(HOUR, 7, count)[groups] * site.rng.random(len(groups))
    time = np.where(site.chance(together, count)[groups], close, site.anytime(len(groups)))
    given = {kind: site.shared(kind, groups, part) for kind, part in shares.items()}
    site.enrol(role, time, groups, alike, 0.3, **given)


def households(site: Signups) -> None:
    _honest(
        site, "household", 0.1, (2, 4), 0.25, 0.25, address=0.95, ip=0.7, card=0.35, device=0.3, phone=0.12
    )


def returners(site: Signups) -> None:
    """Forgot the password, and signed up again."""
    _honest(site, "returner", 0.01, (2, 2), 0.5, 0.2, device=0.8, card=0.8, phone=0.8, address=0.9, email=0.3)


def dorms(site: Signups) -> None:
    _honest(site, "dorm", 0.015, (12, 70), 0.3, 0.4, address=0.9, ip=0.75)


def offices(site: Signups) -> None:
    _honest(site, "office", 0.02, (5, 40), 0.35, 0.25, ip=0.9, address=0.3, phone=0.08, card=0.06)


def kiosks(site: Signups) -> None:
    """A tablet in a shop, on which strangers sign up all through the span."""
    _honest(site, "kiosk", 0.005, (20, 90), 0.3, 0, device=1, ip=1)


def _ring(site: Signups, count: int, respelt: float = 0.1, **given: np.ndarray) -> None:
    """One ring: within an hour or over most of the span, and anything from diverse to all alike."""
    (time,) = site.place(np.sort(site.rng.uniform(0, site.between(HOUR, site.days), count)))
    alike = site.rng.uniform(0.15, 0.95)
    site.accuse(site.enrol("", time, np.zeros(count, int), alike, respelt, **given), "ring member")


def _pool(site: Signups, kind: str, count: int, values: int = 1, share: float = 1) -> np.ndarray:
    return site.shared(kind, np.arange(count) % values, share)


def device_farm(site: Signups) -> None:
    count = site.count(10, 45)
    devices = _pool(site, "device", count, site.count(1, count // 4))
    _ring(
        site, count, device=devices, ip=_pool(site, "ip", count, site.count(1, 3), site.rng.uniform(0.2, 1))
    )


def one_card(site: Signups) -> None:
    count = site.count(6, 25)
    _ring(
        site,
        count,
        card=_pool(site, "card", count),
        device=_pool(site, "device", count, 3, site.rng.uniform(0, 0.4)),
    )


def daisy_chain(site: Signups) -> None:
    """Each account shares one identifier with the next, so that no value is used more than twice."""
    count, kinds = site.count(7, 24), ["device", "card", "phone", "address"]
    links = site.rng.integers(1, len(kinds), count - 1).cumsum() % len(kinds)  # never one kind twice running
    given = {kind: np.full(count, NOBODY) for kind in kinds}
    for code, kind in enumerate(kinds):
        places = np.flatnonzero(links == code)
        given[kind][places] = given[kind][places + 1] = site.shared(kind, np.arange(len(places)))
    _ring(site, count, 0.1, **given)


def respelt_email(site: Signups) -> None:
    count = site.count(5, 20)
    _ring(site, count, 1, email=_pool(site, "email", count))


def respelt_address(site: Signups) -> None:
    count = site.count(6, 20)
    phones = _pool(site, "phone", count, site.count(1, 3), site.rng.uniform(0.3, 0.9))
    _ring(site, count, 0.9, address=_pool(site, "address", count), phone=phones)


def small_ring(site: Signups) -> None:
    count = site.count(3, 6)
    kinds = site.rng.choice(["device", "card", "phone"], site.count(2, 3), replace=False)
    _ring(site, count, 0.1, **{str(kind): _pool(site, kind, count) for kind in kinds})


LOOKALIKES = (households, returners, dorms, offices, kiosks)
TYPOLOGIES = {
    "device farm": device_farm,
    "one card": one_card,
    "daisy chain": daisy_chain,
    "respelt e-mail": respelt_email,
    "respelt address": respelt_address,
    "small ring": small_ring,
}
