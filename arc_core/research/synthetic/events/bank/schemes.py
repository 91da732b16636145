"""Laundering and fraud. Each function plants one scheme, and draws its size, speed, stakes and fees."""

from typing import Any

import numpy as np

from arc_core.research.synthetic.events.bank.life import CASH, TRANSFER, Bank
from arc_core.research.synthetic.events.draft import HOUR, MINUTE


def _stake(bank: Bank, size: Any = None) -> Any:
    return bank.money(bank.stakes * bank.between(0.5, 2), 0.25, size)


def _rests(bank: Bank, size: Any) -> np.ndarray:
    return bank.pace * bank.between(0.5, 2) * bank.rng.lognormal(0, 0.6, size)


def _after_fees(bank: Bank, size: Any) -> np.ndarray:
    return 1 - bank.between(0.003, 0.07) * bank.rng.uniform(0.5, 1.5, size)


def _split(bank: Bank, total: float, parts: int) -> np.ndarray:
    shares = bank.rng.dirichlet(np.full(parts, bank.between(4, 400)))
    return bank.rounded(total * shares, bank.one_of({0: 0.7, 0.8: 0.3}))


def _cash_out(bank: Bank, time: np.ndarray, payers: np.ndarray, amounts: np.ndarray) -> None:
    if bank.outside != "none" and bank.chance(0.5):
        bank.pay(time, payers, bank.world, amounts, CASH)
    else:
        bank.pay(time, payers, bank.rng.choice(bank.exchanges, np.shape(time)), amounts)


def _relay(bank: Bank, turns: int, hops: int, overlap: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Times and amounts, a row for each turn, of sums that are handed on with a fee at each hop."""
    time = _rests(bank, (turns, hops)).cumsum(1)
    pauses = bank.rng.exponential(bank.days * bank.between(0.02, 0.5) / turns, turns)
    time += (pauses + (0 if overlap else np.roll(time[:, -1], 1))).cumsum()[:, None] - pauses[0]
    first = bank.rounded(_stake(bank, (turns, 1)), 0.4)
    fees = np.column_stack([np.ones(turns), _after_fees(bank, (turns, hops - 1))])
    return bank.place(time)[0], first * fees.cumprod(1)


def cycle(bank: Bank, turns: int = 1) -> None:
    ring = bank.recruit(bank.count(3, 7), "cycle member")
    time, amounts = _relay(bank, turns, len(ring), overlap=False)
    bank.pay(time, ring, np.roll(ring, -1), amounts)


def repeated_cycle(bank: Bank) -> None:
    cycle(bank, bank.count(2, 8))


def mule_chain(bank: Bank) -> None:
    """Each victim's payment runs down the same mules, and out."""
    mules, victims = (
        bank.recruit(bank.count(2, 6), "mule"),
        bank.cast(bank.count(1, 2 if bank.one_off else 8), "victim"),
    )
    time, amounts = _relay(bank, len(victims), len(mules) + 1)
    bank.pay(time[:, 0], victims, mules[0], amounts[:, 0])
    bank.pay(time[:, 1:-1], mules[:-1], mules[1:], amounts[:, 1:-1])
    _cash_out(bank, time[:, -1], mules[-1], amounts[:, -1])


def pass_through(bank: Bank) -> None:
    """For a while, whatever one account gets from strangers leaves it at once."""
    conduit, victims = bank.recruit(1, "conduit"), bank.cast(bank.count(3, 12), "victim")
    time, amounts = _relay(bank, len(victims), 2)
    takers = bank.recruit(len(victims) if bank.one_off else bank.count(1, 3), "beneficiary")
    bank.pay(time[:, 0], victims, conduit, amounts[:, 0])
    bank.pay(time[:, 1], conduit, np.resize(takers, len(victims)), amounts[:, 1])


def _window(bank: Bank, count: int) -> np.ndarray:
    return bank.rng.uniform(0, bank.pace * bank.between(1, 8), count)


def fan_in(bank: Bank) -> None:
    collector, count = bank.recruit(1, "collector"), bank.count(5, 25)
    payers = bank.cast(count, "victim") if bank.chance(0.6) else bank.recruit(count, "smurf")
    time, amounts = _window(bank, count), _split(bank, _stake(bank) * count / 3, count)
    time, leaves = bank.place(time, time.max() + _rests(bank, 1))
    bank.pay(time, payers, collector, amounts)
    if bank.chance(0.7):
        _cash_out(bank, leaves, collector, amounts.sum() * _after_fees(bank, 1))


def fan_out(bank: Bank) -> None:
    source, takers = bank.recruit(1, "distributor"), bank.recruit(bank.count(5, 16), "mule")
    total = _stake(bank) * len(takers) / 3
    arrives, time = bank.place(np.zeros(1), _rests(bank, 1) + _window(bank, len(takers)))
    if bank.chance(0.6):
        bank.pay(arrives, bank.rng.choice(bank.exchanges), source, total / _after_fees(bank, 1))
    bank.pay(time, source, takers, _split(bank, total, len(takers)))


def scatter_gather(bank: Bank) -> None:
    source, sink = bank.recruit(1, "distributor"), bank.recruit(1, "collector")
    mules = bank.recruit(bank.count(3, 10), "mule")
    out, amounts = _window(bank, len(mules)), _split(bank, _stake(bank) * len(mules) / 2, len(mules))
    out, back = bank.place(out, out + _rests(bank, len(mules)))
    bank.pay(out, source, mules, amounts)
    bank.pay(back, mules, sink, amounts * _after_fees(bank, len(mules)))


def gather_scatter(bank: Bank) -> None:
    hub, takers = bank.recruit(1, "collector"), bank.recruit(bank.count(3, 9), "mule")
    count = bank.count(3, 10)
    payers = bank.cast(count, "victim") if bank.chance(0.5) else bank.recruit(count, "smurf")
    come, amounts = _window(bank, count), _split(bank, _stake(bank) * count / 2, count)
    come, go = bank.place(come, come.max() + _rests(bank, 1) + _window(bank, len(takers)))
    bank.pay(come, payers, hub, amounts)
    bank.pay(go, hub, takers, _split(bank, amounts.sum() * _after_fees(bank, None), len(takers)))


def layers(bank: Bank) -> None:
    """Every account of a layer pays every account of the next."""
    tiers = [bank.recruit(bank.count(2, 4), "layer member") for _ in range(bank.count(3, 4))]
    held, start, legs, paid = _stake(bank, len(tiers[0])), 0.0, [], []
    for payees in tiers[1:]:
        paid.append(held[:, None] * bank.rng.dirichlet(np.full(len(payees), 20), len(held)))
        legs.append(start + _rests(bank, paid[-1].shape))
        held, start = paid[-1].sum(0) * _after_fees(bank, len(payees)), legs[-1].max()
    for depth, time in enumerate(bank.place(*legs)):
        bank.pay(time, tiers[depth][:, None], tiers[depth + 1], paid[depth])


def structuring(bank: Bank) -> None:
    """One large sum arrives in parts just under the threshold: as cash, or from a few helpers."""
    rng, owner, count = bank.rng, bank.recruit(1, "structurer"), bank.count(6, 30)
    amounts = bank.threshold * (1 - rng.uniform(0.002, bank.between(0.03, 0.2), count))
    step = bank.coin * bank.one_of({0.01: 0.4, 10: 0.4, 50: 0.2})
    (time,) = bank.place(rng.uniform(0, bank.days * bank.between(0.02, 0.4), count))
    if bank.outside != "none" and bank.chance(0.5):
        payers, channel = np.full(count, bank.world), CASH
    else:
        smurfs = bank.recruit(count if bank.one_off else bank.count(1, min(count, 9)), "smurf")
        payers, channel = np.resize(smurfs, count), TRANSFER
    bank.add(time, payers, owner, amount=amounts // step * step, channel=np.int8(channel), domestic=True)


def dormant(bank: Bank) -> None:
    """An account that has been silent for most of the span suddenly moves large sums."""
    account, victims = bank.accuse(bank.cast(1, "dormant"), "dormant"), bank.cast(bank.count(2, 8), "victim")
    bank.stay(account, until=bank.days * bank.rng.uniform(0.02, 0.2))
    come, amounts = _window(bank, len(victims)), bank.rounded(_stake(bank, len(victims)), 0.4)
    go = come.max() + _rests(bank, 1) + _window(bank, bank.count(1, 6))
    come, go = bank.place(come, go, earliest=0.6)
    bank.pay(come, victims, account, amounts)
    _cash_out(bank, go, account, _split(bank, amounts.sum() * bank.rng.uniform(0.8, 1), len(go)))


def takeover(bank: Bank) -> None:
    """A thief empties an ordinary account in a burst of payments to new partners."""
    account, count = bank.accuse(bank.cast(1, "taken over"), "taken over"), bank.count(4, 16)
    bank.stay(account)
    drops = bank.recruit(count if bank.one_off else bank.count(2, min(count, 8)), "drop")
    (time,) = bank.place(bank.rng.uniform(0, bank.between(20 * MINUTE, 36 * HOUR), count), earliest=0.3)
    bank.pay(time, account, np.resize(drops, count), _split(bank, _stake(bank) * 1.5, count))


def turned_hub(bank: Bank) -> None:
    """A landlord with a long honest record starts to pass large sums from strangers on."""
    if len(bank.landlords) > 1:
        place = bank.rng.integers((len(bank.landlords) + 1) // 2)
        hub, bank.landlords = bank.landlords[[place]], np.delete(bank.landlords, place)
    else:
        hub = bank.cast(1, "turned hub")
    bank.accuse(hub, "turned hub")
    victims, takers = bank.cast(bank.count(4, 14), "victim"), bank.recruit(bank.count(1, 3), "beneficiary")
    come = bank.rng.uniform(0, bank.days * bank.between(0.03, 0.2), len(victims))
    come, go = bank.place(come, come + _rests(bank, len(victims)), earliest=0.7)
    amounts = bank.rounded(_stake(bank, len(victims)), 0.4)
    bank.pay(come, victims, hub, amounts)
    bank.pay(go, hub, np.resize(takers, len(victims)), amounts * _after_fees(bank, len(victims)))


TYPOLOGIES = {
    "cycle": cycle,
    "repeated cycle": repeated_cycle,
    "mule chain": mule_chain,
    "pass-through": pass_through,
    "fan-in": fan_in,
    "fan-out": fan_out,
    "scatter-gather": scatter_gather,
    "gather-scatter": gather_scatter,
    "layers": layers,
    "structuring": structuring,
    "dormant": dormant,
    "takeover": takeover,
    "turned hub": turned_hub,
}
