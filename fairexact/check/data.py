"""Are a document's cells those of the data?"""

from fairexact.check.instance import Group, Table
from fairexact.check.reading import Rejected, require


def check_against_data(stated: Table, data: Table, same_size: bool) -> None:
    """Masses must agree. `same_size` asks the same of the number of people."""
    require(stated.by_score == data.by_score, "the data reads x differently: score or feature")
    require(stated.digits == data.digits, "the data is rounded differently")
    groups = {group.name: group for group in data.groups}
    require(groups.keys() == {group.name for group in stated.groups}, "the data has other groups")
    for group in stated.groups:
        raw = groups[group.name]
        found = _pooled_like(group, raw) if stated.pooled else raw
        cells = dict(zip(found.xs, zip(found.negatives, found.positives, strict=True), strict=True))
        require(cells.keys() == set(group.xs), f"group {group.name!r} has other cells in the data")
        for x, negatives, positives in zip(group.xs, group.negatives, group.positives, strict=True):
            if (negatives * data.total, positives * data.total) != (
                cells[x][0] * stated.total,
                cells[x][1] * stated.total,
            ):
                raise Rejected(f"a cell of group {group.name!r} has another mass in the data")
    if same_size:
        require(stated.total == data.total, "the data has another number of people")


def _pooled_like(stated: Group, raw: Group) -> Group:
    """Pool the raw scores at the stated cuts, and check that this hides no better threshold."""
    pooled = Group(raw.name, [], [], [])
    start = 0
    for floor in stated.xs:
        end = start
        while end < len(raw.xs) and raw.xs[end] >= floor:
            end += 1
        require(end > start, f"group {raw.name!r} has other cells in the data")
        negatives, positives = sum(raw.negatives[start:end]), sum(raw.positives[start:end])
        lead = 0
        for index in range(start, end):
            lead += raw.positives[index] * negatives - raw.negatives[index] * positives
            if lead > 0:
                raise Rejected(
                    f"the scores of group {raw.name!r} are pooled too coarsely: the top part of "
                    "a block has a higher precision than the block"
                )
        pooled.xs.append(raw.xs[end - 1])
        pooled.negatives.append(negatives)
        pooled.positives.append(positives)
        start = end
    require(start == len(raw.xs), f"group {raw.name!r} has other cells in the data")
    return pooled
