"""The sample graphs. They and their labels are made by `arc_core.research.synthetic`."""

from dataclasses import dataclass
from pathlib import Path

from arc_core.resources import shipped


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    story: str
    has_node_table: bool = False

    @property
    def edges(self) -> Path:
        return shipped("sample_graphs") / self.name / "edges.csv"

    @property
    def nodes(self) -> Path | None:
        return self.edges.with_name("nodes.csv") if self.has_node_table else None

    @property
    def labels(self) -> Path:
        return self.edges.with_name("labels.csv")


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
SAMPLES: dict[str, Sample] = {**GRAPH_SAMPLES}
