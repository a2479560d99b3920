"""A third route for two groups under demographic parity: their cheapest coupling.

Pair each unit of one group's rate with a unit of the other's, and accept or reject the pair as a
whole. Every fair rule is such a pairing, so the cheapest one has the optimal loss.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from fairexact.model.cells import Cells, Group
from fairexact.model.problem import Problem


@dataclass(frozen=True, eq=False)
class _Node:
    """A cell: the flow through it, and the scaled cost of accepting one unit of that."""

    flow: int
    unit_cost: int


def cheapest_coupling_loss(cells: Cells, problem: Problem) -> Fraction:
    """The optimal loss, with each cell taken as a feature."""
    first, second = cells.groups
    # Each group's weights are stretched by the other's total, so that both send the same flow.
    sides = _flows(first, second.total, problem), _flows(second, first.total, problem)
    # networkx is exact on integers only.
    scale = math.lcm(*(flow // math.gcd(flow, cost) for side in sides for flow, cost in side))
    sources, sinks = ([_Node(flow, cost * scale // flow) for flow, cost in side] for side in sides)
    return problem.loss(Fraction(_least_cost(sources, sinks), scale), cells.groups)


def _flows(group: Group, stretch: int, problem: Problem) -> list[tuple[int, int]]:
    """Each cell's flow, and the cost of accepting all of it."""
    return [(sum(weights) * stretch, problem.cost(*weights)) for weights in group.weights()]


def _least_cost(sources: list[_Node], sinks: list[_Node]) -> int:
    # A pair is accepted only if that lowers the cost.
    unit_costs = {(a, b): min(0, a.unit_cost + b.unit_cost) for a in sources for b in sinks}
    if len(sources) == 1 or len(sinks) == 1:
        # There is just one coupling: every cell is paired, whole, with the lone one.
        return sum(min(a.flow, b.flow) * cost for (a, b), cost in unit_costs.items())

    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from((node, {"demand": -node.flow}) for node in sources)
    graph.add_nodes_from((node, {"demand": node.flow}) for node in sinks)
    # Without a capacity networkx uses a float infinity, which overflows on long integers.
    capacity = sum(node.flow for node in sources)
    for (source, sink), cost in unit_costs.items():
        graph.add_edge(source, sink, weight=cost, capacity=capacity)
    least: int = networkx.network_simplex(graph)[0]
    return least
