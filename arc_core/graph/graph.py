"""Nodes, the parties that each event row names, and the links that follow from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.convert import Convertible
from arc_core.graph.matching import Matching, cleaned, match_keys
from arc_core.graph.reading import Reading
from arc_core.graph.row_ids import content_ids, told_apart
from arc_core.graph.schema import Relation, Schema
from arc_core.graph.table import NOBODY, Table


@dataclass(frozen=True, eq=False)
class Graph(Convertible):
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
    currency_column: str | None = None  # the row column, categorical, that gives each amount's unit
    row_id_column: str | None = None  # the row column that holds the file's own unique ids
    schema: Schema | None = None  # how its files were read; None for graphs made in code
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
        if self.row_id_column is None:
            return told_apart(self._content_ids())
        own = self.rows.frame[self.row_id_column].astype(str)
        return told_apart(own.fillna(self._content_ids()) if own.hasnans else own)

    @cached_property
    def bare_ids(self) -> pd.Index:  # type: ignore[override]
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
            return self._respelt("", wanted["id"], self.ids.get_indexer(wanted["id"]))
        matches = np.full((len(self.kinds.categories), len(wanted)), NOBODY)
        for code, kind in enumerate(self.kinds.categories):
            ids = wanted["id"][fits := wanted["kind"].isin([kind, ""]).to_numpy()]
            found = self.ids.get_indexer(f"{kind}:" + ids if self.prefixed else ids)
            matches[code, fits] = self._respelt(
                kind, ids, np.where(self.kinds.codes[found] == code, found, NOBODY)
            )
        return np.where((matches != NOBODY).sum(0) == 1, matches.max(0), NOBODY)

    def find(self, ids: Iterable[object]) -> np.ndarray:
        """The position of each id as shown, as `kind:id`, or bare where that is unambiguous; else NOBODY."""
        wanted = [ids] if isinstance(ids, str) else [str(node) for node in ids]
        found = self.ids.get_indexer(wanted)
        if len(missed := np.flatnonzero(found == NOBODY)):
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
        kinds = [] if self.kinds is None else self.kinds.categories
        kind = next((kind for kind in kinds if text.startswith(f"{kind}:")), "")
        return kind, text[len(kind) + 1 :] if kind else text

    def _arcs_of(self, relation: Relation) -> sparse.csr_array:
        sources, targets = (self.parties[party] for party in relation)
        between = (sources != targets) & (sources != NOBODY) & (targets != NOBODY)
        ends = sources[between], targets[between]
        return sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(self.num_nodes,) * 2)

    def _respelt(self, kind: str, ids: pd.Series, found: np.ndarray) -> np.ndarray:
        """`found`, and for the other ids the node of this kind of which they are another spelling."""
        kinds = {each.name: each.matching for each in self.schema.kinds} if self.schema else {}
        matching, missed = kinds.get(kind, Matching.EXACT), found == NOBODY
        if matching in (Matching.EXACT, Matching.PLAIN) or not missed.any():
            return found
        own = np.arange(self.num_nodes) if self.kinds is None else np.flatnonzero(self.kinds == kind)
        spellings = pa.chunked_array([pa.array(part) for part in (self.bare_ids[own], ids[missed])])
        codes = (
            match_keys(cleaned(spellings.combine_chunks(), matching), matching).dictionary_encode().indices
        )
        nodes = np.full(len(codes), NOBODY)
        nodes[codes[: len(own)]] = own
        found[missed] = nodes[codes[len(own) :]]
        return found

    def _content_ids(self) -> pd.Series:
        if (written := self.rows.written) is not None:
            ids = content_ids(written.files)
            return ids if written.rows is None else ids.take(written.rows).reset_index(drop=True)
        ids = pa.array(self.bare_ids)
        parties = {
            name: ids.take(pa.array(nodes, mask=nodes == NOBODY)) for name, nodes in self.parties.items()
        }
        return content_ids([pa.table(dict(self.rows.frame.items()) | parties)])


def _first_few(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + (f" and {len(ids) - 5} more" if len(ids) > 5 else "")
