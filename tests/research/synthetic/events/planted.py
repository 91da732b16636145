"""Generated tables as pandas sees them, for checks that do not rest on the generator's own arrays."""

from functools import cache

from arc_core.research.synthetic.events import EVENT_FAMILIES


@cache
def schemes(family, typology, **fixed):
    """For a few seeds: all rows, and one scheme's rows, nodes and table."""
    found = []
    for seed in range(5):
        table = EVENT_FAMILIES[family](600, seed, [typology], rounds=1, resolution="second", **fixed)
        (scheme,) = table.schemes
        frame = table.frame().set_index(table.graph.row_id_column)
        found.append((frame, frame.loc[scheme.rows], set(scheme.nodes), table))
    return found
