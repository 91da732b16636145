"""A family of event tables: an honest world, its look-alikes and its typologies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arc_core.errors import InputError
from arc_core.research.synthetic.events.assemble import assemble
from arc_core.research.synthetic.events.draft import Draft
from arc_core.research.synthetic.events.table import EventTable

FEWEST_NODES = 200


@dataclass(frozen=True)
class Family:
    world: type[Draft]
    lookalikes: Sequence[Callable[[Any], None]]
    typologies: Mapping[str, Callable[[Any], None]]  # each plants one scheme

    def __call__(
        self,
        num_nodes: int | None = None,
        seed: int = 0,
        typologies: Iterable[str] | None = None,
        **fixed: Any,
    ) -> EventTable:
        """Generate one table.

        Args:
            num_nodes: Roughly how many nodes act. By default the seed draws it.
            seed: The same arguments always give the same table.
            typologies: The schemes to plant; `()` gives a clean table. By default the seed draws some.
            fixed: Values for any of the table's `settings`, such as `days=90` or `resolution="minute"`.
                `rounds` is how often each typology is planted.
        """
        wanted = None if typologies is None else list(typologies)
        if unknown := set(wanted or ()) - set(self.typologies):
            raise InputError(f"Choose typologies from {list(self.typologies)}, not {sorted(unknown)}.")
        if num_nodes is not None:
            if num_nodes < FEWEST_NODES:
                raise InputError(f"Ask for at least {FEWEST_NODES} nodes.")
            fixed["num_nodes"] = num_nodes
        rng = np.random.default_rng([seed, *self.world.__name__.encode()])
        draft = self.world(rng, fixed)
        draft.live()
        for add in self.lookalikes:
            add(draft)

        rounds = draft.setting("rounds", max(1, round(draft.size / draft.between(*draft.NODES_A_ROUND))))
        drawn = rng.permutation(list(self.typologies)).tolist()
        drawn = drawn[: rng.integers(max(1, len(drawn) // 3), len(drawn) + 1)]
        planted = (drawn if wanted is None else wanted) * rounds
        for draft.scheme, typology in enumerate(planted):
            self.typologies[typology](draft)
        table = assemble(draft, planted)
        if unknown := set(fixed) - set(table.settings):
            raise InputError(f"The settings are {list(table.settings)}, not {sorted(unknown)}.")
        return table
