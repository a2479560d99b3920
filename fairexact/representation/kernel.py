"""A randomized map from cells to points, and the verdict on one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from fairexact.errors import InputError, listed, quoted
from fairexact.model.cell_map import Block, CellMap
from fairexact.model.cells import Cells, Source
from fairexact.model.display import block_words, html_table
from fairexact.model.names import name_of
from fairexact.model.numbers import Number, brief, fraction_text, probability, require_sum_of_one
from fairexact.model.problem import Problem

# A probability for each point that has any.
Chances: TypeAlias = Mapping[str, Fraction]


@dataclass(frozen=True)
class RepresentationAudit:
    """The worst and the best that a downstream classifier can do."""

    problem: Problem
    gap: Fraction
    # The points that a classifier with that gap accepts.
    witness: tuple[str, ...]
    loss: Fraction
    optimal_loss: Fraction
    # 0 when the equivalent test on single points was used.
    classifiers_checked: int

    @property
    def fair(self) -> bool:
        return self.gap <= self.problem.tolerance

    @property
    def cost(self) -> Fraction:
        return self.loss - self.optimal_loss


@dataclass(frozen=True, eq=False, repr=False)
class Representation:
    """A probability for each point, for every cell. `represent` returns it with its `audit`."""

    points: tuple[str, ...]
    _map: CellMap[Chances]
    fairness: str | None = None
    skip_undefined: bool = False
    audit: RepresentationAudit | None = None
    _source: Source = field(default_factory=Source)
    _cells: Cells | None = None

    @classmethod
    def from_probabilities(cls, probabilities: Mapping[Any, Number]) -> "Representation":
        """Your own representation, from probabilities by (x, z, point)."""
        rows: dict[tuple[str, str], dict[str, Fraction]] = {}
        points: dict[str, None] = {}
        for key, value in probabilities.items():
            if not isinstance(key, tuple) or len(key) != 3:
                raise InputError(f"a key must be (x, z, point), not {quoted(key)}")
            x, group, point = map(name_of, key, ("feature", "group", "point"))
            row = rows.setdefault((x, group), {})
            row[point] = row.get(point, 0) + probability(value, f"the probability of {quoted(key)}")
            points[point] = None
        blocks: dict[str | None, list[Block[Chances]]] = {}
        for (x, group), row in rows.items():
            require_sum_of_one(row.values(), f"the probabilities of {quoted(x)} in {quoted(group)}")
            blocks.setdefault(group, []).append(Block({p: c for p, c in row.items() if c}, (x,)))
        return cls(tuple(points), CellMap("feature", {g: tuple(b) for g, b in blocks.items()}))

    def probability(self, x: object, z: object, point: object) -> Fraction:
        """The probability that feature or score `x` in group `z` is sent to `point`."""
        chances, name = self._map.at(x, z), name_of(point, "point")
        if name not in chances and name not in self.points:
            raise InputError(f"there is no point {quoted(name)}, only {listed(self.points)}")
        return chances.get(name, Fraction(0))

    def _rows(self) -> Iterator[tuple[str, str, Chances]]:
        """Each feature, or each range of scores, with its group."""
        for group, blocks in self._map.blocks.items():
            for index, block in enumerate(blocks):
                for x in block.features or [block_words(blocks, index)]:
                    yield x, str(group), block.value

    def __repr__(self) -> str:
        notion = f" for {self.fairness.replace('_', ' ')}" if self.fairness else ""
        return f"<Representation{notion}: {len(self.points):,} points>"

    def _repr_html_(self) -> str:
        rows = (
            (group, x, point, brief(chance))
            for x, group, chances in self._rows()
            for point, chance in chances.items()
        )
        return html_table(repr(self)[1:-1], ("group", "cells", "point", "probability"), rows)

    def to_graph(self) -> Any:
        """A bipartite networkx graph. An edge has a float `weight` and an exact `probability`."""
        import networkx

        graph = networkx.DiGraph()
        for point in self.points:
            graph.add_node(f"point {point}", bipartite=1, point=point)
        for x, group, chances in self._rows():
            cell = f"cell {name_of((x, group))}"
            graph.add_node(cell, bipartite=0, x=x, group=group)
            for point, chance in chances.items():
                exact = fraction_text(chance)
                graph.add_edge(cell, f"point {point}", weight=float(chance), probability=exact)
        return graph
