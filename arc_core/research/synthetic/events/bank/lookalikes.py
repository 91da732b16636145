"""Honest customers whose payments have the shape of a scheme. Payroll is part of the ordinary life."""

import numpy as np

from arc_core.research.synthetic.events.bank.life import CARD, Bank
from arc_core.research.synthetic.events.draft import HOUR, MONTH


def flatmates(bank: Bank) -> None:
    """One collects the others' shares, and passes the rent on within hours."""
    rng, heads = bank.rng, bank.cast(bank.size * bank.between(0.004, 0.02), "flatmate")
    mates, share = rng.integers(1, 5, len(heads)), bank.rounded(bank.money(550, 0.35, len(heads)))
    flat, time = bank.monthly(np.zeros(len(heads)))
    month, mate = np.nonzero(np.arange(4) < mates[flat, None])
    payers = rng.choice(bank.people, (len(heads), 4))[flat[month], mate]
    bank.pay(time[month] + rng.uniform(0, 0.5, len(month)), payers, heads[flat[month]], share[flat[month]])
    rent = share * (mates + bank.chance(0.5, len(heads)))
    due = time + 0.5 + bank.between(HOUR / 2, 1, len(flat))
    bank.pay(due, heads[flat], rng.choice(bank.landlords, len(heads))[flat], rent[flat])


def collections(bank: Bank) -> None:
    """Dozens of strangers give within days, and often most of it is then spent at once."""
    rng = bank.rng
    for role, gift in ("wedding", 140), ("collection", 25):
        hosts = bank.cast(bank.size * bank.between(0.0005, 0.003), role)
        host = bank.repeat(np.arange(len(hosts)), 35, 0.5)
        start, length = bank.anytime(len(hosts)), bank.between(1, 14, len(hosts))
        gifts = bank.rounded(bank.money(gift, 0.7, len(host)), 0.9)
        time = start[host] + length[host] * rng.beta(2, 2, len(host))
        bank.pay(time, rng.choice(bank.people, len(host)), hosts[host], gifts)
        spent = np.bincount(host, gifts, len(hosts)) * rng.uniform(0.6, 1.1, len(hosts))
        who = bank.some(np.flatnonzero(spent), 0.6)
        time = (start + length)[who] + rng.exponential(3, len(who))
        bank.pay(time, hosts[who], rng.choice(bank.shops, len(who)), spent[who])


def escrow(bank: Bank) -> None:
    """Large sums come in and go on to a stranger within days, less a fee, all through the span."""
    rng = bank.rng
    for role, price in ("notary", 120_000), ("escrow", 6000):
        agents = bank.new(bank.size * bank.between(0.0003, 0.0012), role)
        agent = bank.repeat(np.arange(len(agents)), bank.between(5, 15) * (bank.days / 60) ** 0.5, 0.4)
        time, amount = bank.anytime(len(agent)), bank.rounded(bank.money(price, 0.7, len(agent)), 0.7)
        buyers, sellers = rng.choice(bank.people, (2, len(agent)))
        bank.pay(time, buyers, agents[agent], amount)
        time = time + bank.between(0.2, 5, len(agents))[agent] * rng.lognormal(0, 0.5, len(agent))
        amount = amount * (1 - bank.between(0.003, 0.03, len(agents)))[agent]
        bank.pay(time, agents[agent], sellers, amount)
        on = bank.some(np.arange(len(agent)), 0.2)  # the seller pays off a loan, or invests
        later, part = time[on] + bank.between(0.5, 20, len(on)), rng.uniform(0.3, 1, len(on))
        bank.pay(later, sellers[on], rng.choice(bank.exchanges, len(on)), amount[on] * part)


def car_dealers(bank: Bank) -> None:
    """Many one-time payers of sums that lie about the reporting threshold."""
    rng, dealers = bank.rng, bank.new(bank.size * bank.between(0.0005, 0.002), "car dealer")
    sold = bank.repeat(dealers, bank.between(10, 30) * (bank.days / 60) ** 0.5, 0.4)
    time, price = bank.anytime(len(sold)), bank.rounded(bank.money(11_000, 0.55, len(sold)), 0.6)
    bank.pay(time, rng.choice(bank.people, len(sold)), sold, price)
    makers = bank.employers[sold % len(bank.employers)]
    suppliers = np.where(bank.chance(0.7, len(sold)), makers, rng.choice(bank.people, len(sold)))
    bank.pay(time + rng.normal(0, 8, len(sold)), sold, suppliers, price * rng.uniform(0.7, 0.95, len(sold)))


def remitters(bank: Bank) -> None:
    """People send part of their pay home through an agent, who forwards what came in every few days."""
    rng, agents = bank.rng, bank.new(bank.size * bank.between(0.0003, 0.001), "remitter")
    senders = bank.some(bank.people, bank.between(0.01, 0.05))
    who, time = bank.monthly(rng.uniform(25, 33, len(senders)), late=2)
    amount = bank.rounded(bank.income[senders[who]] * rng.uniform(0.08, 0.4, len(who)), 0.8)
    agent = senders[who] % len(agents)
    bank.pay(time, senders[who], agents[agent], amount)
    period = bank.count(1, 7)
    batches, batch = np.unique((time // period).astype(int) * len(agents) + agent, return_inverse=True)
    turn, agent = np.divmod(batches, len(agents))
    abroad = bank.new(len(agents), "correspondent")
    bank.pay((turn + 1) * period + 0.1, agents[agent], abroad[agent], 0.98 * np.bincount(batch, amount))


def marketplaces(bank: Bank) -> None:
    """Gathers from buyers, and scatters to changing sellers on one day of the week."""
    rng, markets = bank.rng, bank.new(1 + bank.size / 8000, "marketplace")
    buyers = bank.repeat(bank.people, bank.activity * bank.between(0.01, 0.06))
    time, price = bank.anytime(len(buyers)), bank.money(60, 1, len(buyers))
    sellers = bank.popular(rng.choice(bank.people, bank.size // 15), len(buyers))
    bank.pay(time, buyers, markets[sellers % len(markets)], price, CARD)
    payouts, payout = np.unique((time // 7).astype(int) * bank.total + sellers, return_inverse=True)
    week, sellers = np.divmod(payouts, bank.total)
    time = 7 * week + 8.3 + rng.uniform(0, 0.01, len(week))
    bank.pay(time, markets[sellers % len(markets)], sellers, 0.9 * np.bincount(payout, price))


def savings(bank: Bank) -> None:
    """Money moves to a second account after payday, and now and then comes back to be spent."""
    rng, owners = bank.rng, bank.some(bank.people, bank.between(0.01, 0.06))
    pots = bank.new(len(owners), "savings")
    who, time = bank.monthly(rng.uniform(26, 32, len(owners)))
    part = rng.uniform(0.1, 0.95, len(owners))[who] * rng.uniform(0.9, 1, len(who))
    bank.pay(time, owners[who], pots[who], bank.rounded(bank.income[owners[who]] * part, 0.6))
    who = bank.some(np.arange(len(owners)), 0.3)
    time, amount = bank.anytime(len(who)), bank.rounded(bank.money(3000, 0.9, len(who)))
    bank.pay(time, pots[who], owners[who], amount)
    later, spent = time + bank.between(HOUR, 5, len(who)), amount * rng.uniform(0.8, 1.1, len(who))
    bank.pay(later, owners[who], rng.choice(bank.shops, len(who)), spent)


def company_groups(bank: Bank) -> None:
    """A subsidiary's takings are swept to its parent and on to a treasury, which funds it in turn."""
    rng, count = bank.rng, max(1, round(bank.size * bank.between(0.0003, 0.001)))
    firms = bank.new(3 * count, "group company").reshape(3, count)
    group, time = bank.every(rng.choice([7, MONTH], count), rng.uniform(0, 7, count))
    takings = bank.money(9000, 0.8, count)[group] * rng.lognormal(0, 0.3, len(group))
    parts = takings[:, None] * rng.dirichlet(np.ones(4), len(group))
    bank.pay(
        time[:, None] - rng.uniform(0, 7, parts.shape),
        bank.popular(bank.shops, parts.shape),
        firms[0, group, None],
        parts,
    )
    bank.pay(time, firms[0, group], firms[1, group], takings)
    bank.pay(time + 1, firms[1, group], firms[2, group], takings * rng.uniform(0.5, 1.2, len(group)))
    funded = bank.some(np.arange(len(group)), 0.3)
    loan = bank.rounded(takings[funded] * rng.uniform(0.2, 0.8, len(funded)))
    bank.pay(bank.anytime(len(funded)), firms[2, group[funded]], firms[0, group[funded]], loan)


def windfalls(bank: Bank) -> None:
    """An heir shares a legacy with relatives over some weeks."""
    rng, heirs = bank.rng, bank.cast(bank.size * bank.between(0.0003, 0.002), "heir")
    time, legacy = bank.anytime(len(heirs)), bank.money(25_000, 0.8, len(heirs))
    bank.pay(time, rng.choice(bank.employers, len(heirs)), heirs, legacy)
    heir = bank.repeat(np.arange(len(heirs)), 2.5, 0.2)
    relatives = (heirs[heir] + rng.integers(1, 4, len(heir))) % len(bank.people)
    gifts = bank.rounded(legacy[heir] * rng.uniform(0.05, 0.25, len(heir)))
    bank.pay(time[heir] + bank.between(1, 30, len(heir)), heirs[heir], relatives, gifts)


LOOKALIKES = (
    flatmates,
    collections,
    escrow,
    car_dealers,
    remitters,
    marketplaces,
    savings,
    company_groups,
    windfalls,
)
