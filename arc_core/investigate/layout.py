"""Where to draw each node: communities together, components packed, and nodes far enough apart to click."""

import numpy as np
from scipy import fft, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

SMALL = 80  # components up to this size are laid out from all their distances, many at a time
PIVOTS = 30
LINK_LENGTH = 2.2  # in small components
# A large component is moved from its force layout towards an evenly filled disc, by the first of these
# shares that leaves few nodes with more than CROWD others within a distance of 3.
EVENNESS = (0.35, 0.5, 0.7, 1)
CROWD = 45


def lay_out(adjacency: sparse.csr_array) -> np.ndarray:
    """Seeded coordinates, nodes x 2, in units in which nodes are about 1 apart or more."""
    rng = np.random.default_rng(0)
    count, component = csgraph.connected_components(adjacency, directed=False)
    sizes = np.bincount(component)
    order = np.argsort(component, kind="stable")
    starts = np.cumsum(sizes) - sizes
    points = np.zeros((len(component), 2))
    for size in np.unique(sizes[sizes > 1]):
        members = order[starts[sizes == size, None] + np.arange(size)]
        if size <= SMALL:
            points[members] = _small_components(adjacency, members, rng)
        else:
            for nodes in members:
                points[nodes] = _large_component(adjacency[nodes][:, nodes], rng)
    radii = np.zeros(count)
    np.maximum.at(radii, component, np.hypot(*points.T))
    return _separated(points + _packed(radii + 0.9)[component], rng).astype(np.float32)


def _small_components(
    adjacency: sparse.csr_array, members: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Stress majorisation of equally large components, one a row of `members`."""
    count, size = members.shape
    links = adjacency[members.ravel()][:, members.ravel()].tocoo()
    hops = np.full((count, size, size), size, np.float32)
    hops[links.row // size, links.row % size, links.col % size] = 1
    hops[:, np.arange(size), np.arange(size)] = 0
    for via in range(size):
        np.minimum(hops, hops[:, :, via, None] + hops[:, None, via, :], out=hops)
    values, vectors = np.linalg.eigh(_double_centred(hops**2))
    points = vectors[..., -2:] * np.sqrt(np.abs(values[:, None, -2:]))
    spots = (points[..., 1] + 1j * points[..., 0] + 0.05 * _directions(members.shape, rng)).astype(
        np.complex64
    )
    for _ in range(30):
        offsets = spots[:, :, None] - spots[:, None, :]
        spots = (offsets * (hops / np.maximum(np.abs(offsets), 1e-6))).mean(axis=2)
    return np.stack([spots.real, spots.imag], axis=-1) * max(LINK_LENGTH, np.sqrt(size) / 2)


def _large_component(adjacency: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    size = adjacency.shape[0]
    points = _relaxed(adjacency, _pivot_mds(adjacency, rng) + rng.normal(0, 0.02, (size, 2)))
    points -= np.median(points, axis=0)
    reach = np.hypot(*points.T)[:, None]
    # Long tails would leave the bulk of the graph a speck in the middle.
    points *= np.tanh(reach / np.quantile(reach, 0.9)) / np.maximum(reach, 1e-9)
    disc = _even_disc(points)
    for evenness in EVENNESS:
        spread = ((1 - evenness) * points + evenness * disc) * 1.25 * np.sqrt(size)
        if np.quantile(KDTree(spread).query_ball_point(spread, 3, return_length=True), 0.9) <= CROWD:
            break
    return _separated(spread + rng.normal(0, 0.4, spread.shape), rng, 1.25)  # noise hides the disc's grid


def _pivot_mds(adjacency: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    pivots = rng.choice(adjacency.shape[0], PIVOTS, replace=False)
    hops = csgraph.dijkstra(adjacency, indices=pivots, unweighted=True).T
    centred = _double_centred(hops**2)
    points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    return points / points.std(axis=0).clip(1e-9)


def _double_centred(squares: np.ndarray) -> np.ndarray:
    rows = squares - squares.mean(axis=-1, keepdims=True)
    return -0.5 * (rows - rows.mean(axis=-2, keepdims=True))


def _relaxed(adjacency: sparse.csr_array, points: np.ndarray) -> np.ndarray:
    """A force layout. Links pull; all nodes repel, through a field computed on a grid by FFT."""
    size = len(points)
    degrees = np.diff(adjacency.indptr)[:, None]
    cells = int(np.clip(2 ** np.ceil(np.log2(2 * np.sqrt(size))), 16, 128))
    steps = fft.fftfreq(2 * cells, 1 / (2 * cells))
    offsets = steps[:, None] + 1j * steps[None, :]
    kernel = fft.fft2((offsets / (np.abs(offsets) ** 2 + 0.5)).astype(np.complex64))
    mass = np.sqrt(degrees[:, 0])
    for heat in np.linspace(0.3, 0.02, 120 if size > 500 else 40):
        low, width = points.min(axis=0), np.ptp(points, axis=0).max() / (cells - 1)
        x, y = np.rint((points - low) / width).astype(int).T
        density = np.bincount(x * cells + y, mass / mass.sum(), cells**2).astype(np.float32)
        field = fft.ifft2(fft.fft2(density.reshape(cells, cells), kernel.shape) * kernel)[x, y] / width
        move = adjacency @ points / degrees - points + 0.25 * np.column_stack([field.real, field.imag])
        points = points + move * np.minimum(0.8, heat / np.hypot(*move.T).clip(1e-9))[:, None]
    return points


def _even_disc(points: np.ndarray) -> np.ndarray:
    """The points spread evenly over the unit disc, by halving them at the median, across and down in turn."""
    size = len(points)
    cell = np.zeros(size, np.int64)
    square = np.zeros((size, 2))
    for level in range(int(np.ceil(np.log2(size)))):
        order = np.lexsort((points[:, level % 2], cell))
        counts = np.bincount(cell)
        upper = np.empty(size, bool)
        upper[order] = np.arange(size) - (np.cumsum(counts) - counts)[cell[order]] >= counts[cell[order]] / 2
        square[:, level % 2] += (upper - 0.5) / 2 ** (level // 2)
        cell = 2 * cell + upper
    return square * np.sqrt(1 - square[:, ::-1] ** 2 / 2)


def _packed(radii: np.ndarray) -> np.ndarray:
    """Centres for discs: the largest in the middle, and the others by size on rings around it."""
    order = np.argsort(-radii, kind="stable")
    centres = np.zeros((len(radii), 2))
    inner, waiting = radii[order[0]], order[1:]
    while len(waiting):
        ring = inner + radii[waiting[0]]
        arcs = 2 * np.arcsin(radii[waiting] / ring)
        ends = np.cumsum(arcs)
        fitting = np.searchsorted(ends, 2 * np.pi, side="right")
        angles = (ends - arcs / 2)[:fitting] * 2 * np.pi / ends[fitting - 1]
        centres[waiting[:fitting]] = ring * np.column_stack([np.cos(angles), np.sin(angles)])
        inner, waiting = ring + radii[waiting[0]], waiting[fitting:]
    return centres


def _separated(points: np.ndarray, rng: np.random.Generator, gap: float = 1) -> np.ndarray:
    """Push apart the pairs that are closer than `gap`."""
    spots = points[:, 0] + 1j * points[:, 1] + 0.01 * _directions((len(points),), rng)
    for _ in range(25):
        first, second = KDTree(spots.view(float).reshape(-1, 2)).query_pairs(gap, output_type="ndarray").T
        if not len(first):
            break
        offsets = spots[first] - spots[second]
        push = offsets * (1.1 * gap / np.abs(offsets) - 1) / 2
        np.add.at(spots, first, push)
        np.subtract.at(spots, second, push)
    return spots.view(float).reshape(-1, 2)


def _directions(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return np.exp(2j * np.pi * rng.random(shape))
