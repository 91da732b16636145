"""How little a node's attributes resemble those one and two hops away."""

from collections.abc import Iterator

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal
from arc_core.nn.affinity import affinity, sketch


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    attributes, terms = profile.attributes, profile.features.terms
    if (width := attributes.shape[1]) < 3:
        return
    detailed = (
        attributes
        if terms is None
        else sketch(terms.values, config.sketch_width, profile.device, profile.seed)
    )
    whitened = attributes * attributes.square().mean(0).rsqrt()
    for name, values, hops in ("near affinity", detailed, 1), ("far affinity", whitened, 2):
        found = affinity(values, profile.adjacency, hops, config.affinity_half_degree)
        trust = found.homophily / (found.homophily + config.affinity_half_homophily)
        yield Signal(name, "affinity", found.evidence, trust * width / (width + config.affinity_half_width))
