"""The samples. They and their labels are made by `arc_core.research.synthetic`."""

from dataclasses import dataclass
from pathlib import Path

from arc_core.resources import shipped


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    story: str
    has_node_table: bool = False
    has_row_labels: bool = False

    @property
    def edges(self) -> Path:
        return shipped("sample_graphs") / self.name / "edges.csv"

    @property
    def nodes(self) -> Path | None:
        return self.edges.with_name("nodes.csv") if self.has_node_table else None

    @property
    def labels(self) -> Path:
        return self.edges.with_name("labels.csv")

    @property
    def row_labels(self) -> Path | None:
        """The columns `row`, an id of the edge file, and `label`."""
        return self.edges.with_name("row_labels.csv") if self.has_row_labels else None


EVENT_SAMPLES: dict[str, Sample] = {
    sample.name: sample
    for sample in [
        Sample(
            "bank",
            "Money laundering",
            "Twelve weeks of payments among 841 named accounts. Amid salaries, rent and weddings lie a "
            "cycle, a mule chain, a scatter-gather, structuring, a dormant account and a takeover.",
            has_node_table=True,
            has_row_labels=True,
        ),
        Sample(
            "signups",
            "Sign-up rings",
            "1,829 new accounts, each with its device, card, e-mail, phone, address and IP. Households, "
            "offices and a kiosk share these honestly. Five rings are each run by one person.",
            has_row_labels=True,
        ),
        Sample(
            "logons",
            "Logons",
            "Four weeks of logons among 407 users and hosts, with admins, backups and a scanner. An intruder "
            "moves from host to host with stolen credentials, and another sprays passwords.",
            has_row_labels=True,
        ),
    ]
}
GRAPH_SAMPLES: dict[str, Sample] = {
    sample.name: sample
    for sample in [
        Sample(
            "payments",
            "Bank payments",
            "Three months of transfers among 900 accounts at an imaginary bank: shopping, salaries and "
            "money between friends. Some new accounts pass sums just under 10,000 round in rings, or "
            "funnel them to one collector.",
            has_node_table=True,
        ),
        Sample(
            "reviews",
            "Product reviews",
            "820 reviewers rate 180 products in an imaginary shop. Crews of paid reviewers post short, "
            "extreme reviews of the same products within days, mostly without having bought them.",
        ),
        Sample(
            "network",
            "Company network",
            "A bare list of connections among 800 hosts of an imaginary company, most of which keep to "
            "their own department. Some hosts scan the whole network, and infected ones from unrelated "
            "departments all talk to one another.",
        ),
    ]
}
SAMPLES: dict[str, Sample] = EVENT_SAMPLES | GRAPH_SAMPLES
