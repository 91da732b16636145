"""Seeded generators of graphs with known fraud, for training, validation and the samples.

Every family is called as `family(num_nodes=5000, anomaly_share=0.03, seed=0, typologies=None)`.
"""

from collections.abc import Callable

from arc_core.research.synthetic.calls import Calls
from arc_core.research.synthetic.network import Network
from arc_core.research.synthetic.payments import Payments
from arc_core.research.synthetic.reviews import Reviews
from arc_core.research.synthetic.social import Social
from arc_core.research.synthetic.trust import Trust
from arc_core.research.synthetic.world import Generated, World

_WORLDS: dict[str, type[World]] = {
    "payments": Payments,
    "reviews": Reviews,
    "network": Network,
    "calls": Calls,
    "trust": Trust,
    "social": Social,
}
FAMILIES: dict[str, Callable[..., Generated]] = {name: world.generate for name, world in _WORLDS.items()}
TYPOLOGIES: dict[str, tuple[str, ...]] = {name: tuple(world.TYPOLOGIES) for name, world in _WORLDS.items()}

__all__ = ["FAMILIES", "TYPOLOGIES", "Generated"]
