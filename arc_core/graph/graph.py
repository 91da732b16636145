"""Nodes, the parties that each event row names, and the links that follow from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.row_ids import content_ids
from arc_core.graph.table import Role, Table

if TYPE_CHECKING:
    import networkx as nx
    from torch_geometric.data import Data

    from arc_core.io.reading import Reading

NOBODY = -1  # in place of a node, where a row leaves a party blank


class Relation(NamedTuple):
    """Two parties that each row links, by their names in `Graph.parties`."""

    source: str
    target: str


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are numbered by their position in `ids`; all else is aligned with that or with the rows."""

    ids: pd.Index  # unique text, as shown
    parties: Mapping[str, np.ndarray]  # for each party, such as "payer", its node in each row: int32
    relations: tuple[Relation, ...]  # the main one first: amounts flow along it
    directed: bool = True
    nodes: Table = field(default_factory=Table)
    rows: Table = field(default_factory=Table)  # the event rows' other columns
    attributes: np.ndarray | sparse.csr_array | None = None  # unnamed node features, as in .mat or PyG
    kinds: pd.Categorical | None = None  # where there are several; the main source's kind comes first
    prefixed: bool = False  # kinds share an id, so every id is shown as `kind:id`
    identifier_kinds: frozenset[str] = frozenset()  # kinds that do not act, such as devices and addresses
    name_column: str | None = None  # the node column that holds display names
    time_column: str | None = None  # the row column, NUMBER or DATE, that orders the rows in time
    amount_column: str | None = None  # the row column, NUMBER, that says how much flowed
    currency_column: str | None = None  # the row column, CATEGORY, that gives each amount's unit
    row_id_column: str | None = None  # the row column that holds the file's own unique ids
    reading: Reading | None = None  # what the readers decided and found; None for graphs made in code

    @classmethod
    def of_edges(cls, ids: pd.Index, sources: np.ndarray, targets: np.ndarray, **fields: Any) -> Graph:
        """A graph whose rows have just the parties `source` and `target`. `fields` are those of the class."""
        return cls(ids, {"source": sources, "target": targets}, (Relation("source", "target"),), **fields)

    def relinked(self, sources: np.ndarray, targets: np.ndarray) -> Graph:
        """A copy in which the rows' main relation has these ends."""
        ends = dict(zip(self.relations[0], (sources, targets), strict=True))
        return replace(self, parties={**self.parties, **ends})

    @property
    def sources(self) -> np.ndarray:
        """Each row's source in the main relation, or NOBODY. Repeated pairs and self-loops are kept."""
        return self.parties[self.relations[0].source]

    @property
    def targets(self) -> np.ndarray:
        return self.parties[self.relations[0].target]

    @property
    def num_nodes(self) -> int:
        return len(self.ids)

    @property
    def num_rows(self) -> int:
        return len(self.sources)

    @property
    def num_edges(self) -> int:
        """Distinct undirected pairs in any relation, self-loops not counted."""
        return self.adjacency.nnz // 2

    @cached_property
    def arcs(self) -> sparse.csr_array:
        """True from each source to each of its distinct targets, in any relation, without self-loops."""
        first, *others = (self._arcs_of(relation) for relation in self.relations)
        return sum(others, first)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric float32 ones with sorted indices, without self-loops."""
        return (self.arcs + self.arcs.T).astype(np.float32)

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @cached_property
    def row_ids(self) -> pd.Index:
        """Text, one for each row: the file's own ids, or else ones that follow from the row's content."""
        if self.row_id_column is not None:
            return pd.Index(self.rows.frame[self.row_id_column], dtype=str, name="row")
        codes, written = pd.factorize(self.bare_ids)
        codes = np.append(codes, NOBODY)
        parties = [
            pd.Series(pd.Categorical.from_codes(codes[nodes], written)) for nodes in self.parties.values()
        ]
        return content_ids([*parties, *(column for _, column in self.rows.frame.items())], self.num_rows)

    @cached_property
    def bare_ids(self) -> pd.Index:
        """The ids as the file has them, without a kind in front. Two kinds may share one."""
        if not self.prefixed or self.kinds is None:
            return self.ids
        ids = pd.Series(self.ids)
        for kind in self.kinds.categories:
            ids[self.kinds == kind] = ids[self.kinds == kind].str.slice(len(kind) + 1)
        return pd.Index(ids)

    def neighbours(self, position: int) -> np.ndarray:
        return self.adjacency.indices[self.adjacency.indptr[position] : self.adjacency.indptr[position + 1]]

    def party_ids(self, party: str, rows: np.ndarray) -> pd.Index:
        """The id of this party in each of these rows; missing where it is blank."""
        return self.ids.take(self.parties[party][rows], allow_fill=True, fill_value=np.nan)

    def rows_naming(self, positions: np.ndarray) -> np.ndarray:
        """The numbers of the rows in which any party is one of these nodes."""
        chosen = np.zeros(self.num_nodes + 1, bool)  # the spare last place is NOBODY's
        chosen[positions] = True
        return np.flatnonzero(np.logical_or.reduce([chosen[nodes] for nodes in self.parties.values()]))

    def identities(self, positions: np.ndarray) -> list[tuple[str, str]]:
        """Each node's kind and bare id, which stay the same whatever is added. One lone kind is ""."""
        kinds = [""] * len(positions) if self.kinds is None else self.kinds[positions].tolist()
        return list(zip(kinds, self.bare_ids[positions].tolist(), strict=True))

    def locate(self, identities: Iterable[tuple[str, str]]) -> np.ndarray:
        """The position of each (kind, bare id), or NOBODY. With the kind "", the id must be unambiguous."""
        wanted = pd.DataFrame(list(identities), columns=["kind", "id"], dtype=str)
        if self.kinds is None:
            return self.ids.get_indexer(wanted["id"])
        matches = np.full((len(self.kinds.categories), len(wanted)), NOBODY)
        for code, kind in enumerate(self.kinds.categories):
            found = self.ids.get_indexer(f"{kind}:" + wanted["id"] if self.prefixed else wanted["id"])
            fits = (self.kinds.codes[found] == code) & wanted["kind"].isin([kind, ""]).to_numpy()
            matches[code, fits] = found[fits]
        return np.where((matches != NOBODY).sum(0) == 1, matches.max(0), NOBODY)

    def find(self, ids: Iterable[object]) -> np.ndarray:
        """The position of each id as shown, as `kind:id`, or bare where that is unambiguous; else NOBODY."""
        wanted = [ids] if isinstance(ids, str) else [str(node) for node in ids]
        found = self.ids.get_indexer(wanted)
        if self.kinds is not None and len(missed := np.flatnonzero(found == NOBODY)):
            found[missed] = self.locate(self._identity(wanted[place]) for place in missed)
        return found

    def positions(self, ids: Iterable[object]) -> np.ndarray:
        """As `find`, but an unknown or ambiguous id is an `InputError`."""
        wanted = [ids] if isinstance(ids, str) else [str(node) for node in ids]
        found = self.find(wanted)
        if not (unknown := [wanted[place] for place in np.flatnonzero(found == NOBODY)]):
            return found
        if len(rivals := self.ids[self.bare_ids == unknown[0]]):
            raise InputError(f"{unknown[0]!r} could be {' or '.join(map(repr, rivals))}. Write it in full.")
        raise InputError(
            f"The graph has no node {_first_few(unknown)}. "
            f"Write each id exactly as in the graph, such as {self.ids[0]!r}."
        )

    def row_positions(self, ids: Iterable[object]) -> np.ndarray:
        """The number of the row with each id; an unknown one is an `InputError`."""
        wanted = [ids] if isinstance(ids, str) else [str(row) for row in ids]
        found = self.row_ids.get_indexer(wanted) if wanted else np.empty(0, np.intp)
        if unknown := [wanted[place] for place in np.flatnonzero(found < 0)]:
            raise InputError(f"The graph has no row {_first_few(unknown)}. Take the ids from graph.row_ids.")
        return found

    def _identity(self, text: str) -> tuple[str, str]:
        assert self.kinds is not None
        kind = next((kind for kind in self.kinds.categories if text.startswith(f"{kind}:")), "")
        return kind, text[len(kind) + 1 :] if kind else text

    def _arcs_of(self, relation: Relation) -> sparse.csr_array:
        sources, targets = (self.parties[party] for party in relation)
        between = (sources != targets) & (sources != NOBODY) & (targets != NOBODY)
        ends = sources[between], targets[between]
        return sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(self.num_nodes,) * 2)

    def to_networkx(self) -> nx.Graph:
        """One edge for each edge row (a multigraph if pairs repeat), with the columns as attributes.

        Unnamed features become the node attribute `x`, and the kind of a node `bipartite`, 0 or 1.
        """
        import networkx as nx

        nodes = self.nodes.records(self.num_nodes)
        if (attributes := self._dense_attributes()) is not None:
            nodes = [node | {"x": row} for node, row in zip(nodes, attributes, strict=True)]
        if self.kinds is not None:
            nodes = [
                node | {"bipartite": int(code)} for node, code in zip(nodes, self.kinds.codes, strict=True)
            ]
        ends = np.stack([self.sources, self.targets])
        repeats = np.unique(ends if self.directed else np.sort(ends, axis=0), axis=1).size < ends.size
        network = ((nx.Graph, nx.DiGraph), (nx.MultiGraph, nx.MultiDiGraph))[repeats][self.directed]()
        network.add_nodes_from(zip(self.ids, nodes, strict=True))
        edges = self.rows.records(len(self.sources))
        network.add_edges_from(zip(self.ids[self.sources], self.ids[self.targets], edges, strict=True))
        return network

    def to_pyg(self) -> Data:
        """`x` and `edge_attr` hold the unnamed features and the number columns by name, 0 where missing.

        `y` is the first numeric label column, -1 where missing, and `node_id` the ids. Undirected edges run
        both ways.
        """
        import torch
        from torch_geometric.data import Data

        def numbers(table: Table) -> list[np.ndarray]:
            return [table.frame[name].fillna(0).to_numpy(np.float32) for name in table.columns(Role.NUMBER)]

        back = np.flatnonzero((self.sources != self.targets) & (not self.directed))
        ends = np.hstack([[self.sources, self.targets], [self.targets[back], self.sources[back]]])
        data = Data(
            edge_index=torch.from_numpy(ends).long(), num_nodes=self.num_nodes, node_id=list(self.ids)
        )
        if features := [
            part for part in (self._dense_attributes(), *numbers(self.nodes)) if part is not None
        ]:
            data.x = torch.from_numpy(np.column_stack(features))
        if columns := numbers(self.rows):
            data.edge_attr = torch.from_numpy(
                np.column_stack([np.append(part, part[back]) for part in columns])
            )
        labels = self.nodes.frame[self.nodes.columns(Role.LABEL)].select_dtypes("number")
        if labels.shape[1]:
            data.y = torch.tensor(labels.iloc[:, 0].fillna(-1).to_numpy(np.int64))
        return data

    def _dense_attributes(self) -> np.ndarray | None:
        return self.attributes.toarray() if isinstance(self.attributes, sparse.csr_array) else self.attributes


def _first_few(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + (f" and {len(ids) - 5} more" if len(ids) > 5 else "")
