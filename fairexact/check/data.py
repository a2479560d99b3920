"""Are a document's cells those of the data?"""

from fairexact.check.instance import Group, Table
from fairexact.check.reading import Rejected, require


def check_against_data(stated: Table, data: Table, bounded: bool) -> None:
    """Masses and people must agree. `bounded` says that a population bound rests on the rows."""
    require(stated.by_score == data.by_score, "the data reads x differently: score or feature")
    require(stated.digits == data.digits, "the data is rounded differently")
    groups = {group.name: group for group in data.groups}
    require(groups.keys() == {group.name for group in stated.groups}, "the data has other groups")
    poolings = []
    for group in stated.groups:
        found = raw = groups[group.name]
        if stated.pooled:
            blocks = _blocks(group, raw)
            found = _pooled(raw, blocks)
            poolings.append((raw, blocks))
        cells = dict(zip(found.xs, zip(found.negatives, found.positives, strict=True), strict=True))
        require(cells.keys() == set(group.xs), f"group {group.name!r} has other cells in the data")
        for x, negatives, positives in zip(group.xs, group.negatives, group.positives, strict=True):
            if (negatives * data.total, positives * data.total) != (
                cells[x][0] * stated.total,
                cells[x][1] * stated.total,
            ):
                raise Rejected(f"a cell of group {group.name!r} has another mass in the data")
    if {stated.weighting, data.weighting} <= {"rows", "counts"}:
        require(stated.total == data.total, "the data has another number of people")
    require(not bounded or data.weighting == "rows", "population_bound needs unweighted rows")
    # Last, so that other data is not blamed on the pooling.
    for raw, blocks in poolings:
        _check_pooling(raw, blocks)


def _blocks(stated: Group, raw: Group) -> list[slice]:
    """The raw scores that fall under each stated cut."""
    blocks, start = [], 0
    for floor in stated.xs:
        end = start
        while end < len(raw.xs) and raw.xs[end] >= floor:
            end += 1
        require(end > start, f"group {raw.name!r} has other cells in the data")
        blocks.append(slice(start, end))
        start = end
    require(start == len(raw.xs), f"group {raw.name!r} has other cells in the data")
    return blocks


def _pooled(raw: Group, blocks: list[slice]) -> Group:
    sums = ([sum(side[block]) for block in blocks] for side in (raw.negatives, raw.positives))
    return Group(raw.name, [raw.xs[block.stop - 1] for block in blocks], *sums)


def _check_pooling(raw: Group, blocks: list[slice]) -> None:
    """The pooling must hide no better threshold."""
    for block in blocks:
        negatives, positives, lead = sum(raw.negatives[block]), sum(raw.positives[block]), 0
        for negative, positive in zip(raw.negatives[block], raw.positives[block], strict=True):
            lead += positive * negatives - negative * positives
            if lead > 0:
                raise Rejected(
                    f"the scores of group {raw.name!r} are pooled too coarsely: the top part of "
                    "a block has a higher precision than the block"
                )
