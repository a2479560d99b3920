"""The exact linear algebra of a basis. Every call to python-flint is here.

flint's matrices are dense. Many groups give a large basis that is nearly all zeros, and that one
is eliminated entry by entry, in flint's fractions.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

# The entries that are not 0, by row.
Vector: TypeAlias = dict[int, int]

_PRIME = 2**61 - 1
# Vectors are sparse if fewer than one entry in this many is filled.
_SPARSE = 30


def _are_sparse(vectors: Sequence[Vector], height: int) -> bool:
    return _SPARSE * sum(map(len, vectors)) < len(vectors) * height


def _matrix(vectors: Sequence[Vector], height: int) -> Any:
    """With a line for each vector."""
    import flint

    entries = [0] * (len(vectors) * height)
    for place, vector in enumerate(vectors):
        for row, entry in vector.items():
            entries[place * height + row] = entry
    return flint.fmpz_mat(len(vectors), height, entries)


def independent(vectors: Sequence[Vector], height: int) -> list[int]:
    """The places of those vectors that add to the span of the ones before them."""
    import flint

    if _are_sparse(vectors, height):
        echelon = _Echelon(vectors)
        return [
            place
            for place, vector in enumerate(vectors)
            if len(echelon.pivots) < height and echelon.add(vector)
        ]
    # What is independent modulo a prime is independent. If the converse fails, it costs a pivot.
    reduced, rank = flint.nmod_mat(_matrix(vectors, height), _PRIME).transpose().rref()
    places, place = [], 0
    for row in range(rank):
        while not int(reduced[row, place]):
            place += 1
        places.append(place)
    return places


def basis_of(vectors: Sequence[Vector]) -> "Basis":
    """From as many independent vectors as there are rows."""
    if len(vectors) == 2:
        return _PairBasis(vectors)
    return _SparseBasis(vectors) if _are_sparse(vectors, len(vectors)) else _DenseBasis(vectors)


def _over_one_denominator(column: Any) -> tuple[list[int], int]:
    numerators, denominator = column.numer_denom()
    return list(map(int, numerators.entries())), int(denominator)


class _PairBasis:
    """Two rows, as two groups have. Cramer's rule is done before flint has its matrix."""

    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._entries = [vector.get(row, 0) for vector in vectors for row in (0, 1)]

    def weights_for(self, total: list[int]) -> tuple[list[int], int]:
        a, b, c, d = self._entries
        return self._solve(a, c, b, d, total)

    def prices_for(self, products: list[int]) -> tuple[list[int], int]:
        a, b, c, d = self._entries
        return self._solve(a, b, c, d, products)

    @staticmethod
    def _solve(a: int, b: int, c: int, d: int, target: list[int]) -> tuple[list[int], int]:
        """For the matrix with the lines (a, b) and (c, d)."""
        first, second = d * target[0] - b * target[1], a * target[1] - c * target[0]
        determinant = a * d - b * c
        divisor = math.gcd(first, second, determinant) * (1 if determinant > 0 else -1)
        return [first // divisor, second // divisor], determinant // divisor


class _DenseBasis:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._by_vector = _matrix(vectors, len(vectors))

    def weights_for(self, total: list[int]) -> tuple[list[int], int]:
        """The weights with which the vectors add up to `total`, and their denominator."""
        return self._solve(self._by_vector.transpose(), total)

    def prices_for(self, products: list[int]) -> tuple[list[int], int]:
        """The prices whose products with the vectors are these, and their denominator."""
        return self._solve(self._by_vector, products)

    @staticmethod
    def _solve(matrix: Any, target: list[int]) -> tuple[list[int], int]:
        import flint

        if not target:
            return [], 1
        return _over_one_denominator(matrix.solve(flint.fmpz_mat(len(target), 1, target)))


class _Echelon:
    """Each vector as multiples of the earlier remainders, plus a remainder of its own.

    A remainder is 0 in the pivot rows of the earlier ones.
    """

    def __init__(self, vectors: Iterable[Vector]) -> None:
        # A pivot in a row that few vectors touch fills in few entries.
        self._uses = Counter(row for vector in vectors for row in vector)
        self.pivots: list[int] = []
        self.remainders: list[dict[int, Any]] = []
        self.multiples: list[dict[int, Any]] = []

    def divided(self, vector: Vector) -> tuple[dict[int, Any], dict[int, Any]]:
        import flint

        multiples, left = {}, {row: flint.fmpq(entry) for row, entry in vector.items()}
        for place, pivot in enumerate(self.pivots):
            if left.get(pivot):
                multiples[place] = left[pivot] / self.remainders[place][pivot]
                _subtract(left, multiples[place], self.remainders[place])
        return multiples, {row: entry for row, entry in left.items() if entry}

    def add(self, vector: Vector) -> bool:
        multiples, remainder = self.divided(vector)
        if remainder:
            self.pivots.append(min(remainder, key=self._uses.__getitem__))
            self.remainders.append(remainder)
            self.multiples.append(multiples)
        return bool(remainder)


def _subtract(vector: dict[int, Any], factor: Any, other: dict[int, Any]) -> None:
    for row, entry in other.items():
        vector[row] = vector.get(row, 0) - factor * entry


class _SparseBasis:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        self._order = sorted(range(len(vectors)), key=lambda place: len(vectors[place]))
        self._echelon = _Echelon(vectors)
        for place in self._order:
            self._echelon.add(vectors[place])

    def weights_for(self, total: list[int]) -> tuple[list[int], int]:
        multiples, _ = self._echelon.divided(dict(enumerate(total)))
        weights = {}
        for step, place in reversed(list(enumerate(self._order))):
            weights[place] = multiples.get(step, 0)
            _subtract(multiples, weights[place], self._echelon.multiples[step])
        return self._listed(weights)

    def prices_for(self, products: list[int]) -> tuple[list[int], int]:
        echelon = self._echelon
        with_remainders: list[Any] = []
        for place, multiples in zip(self._order, echelon.multiples, strict=True):
            earlier = sum(multiple * with_remainders[step] for step, multiple in multiples.items())
            with_remainders.append(products[place] - earlier)
        prices: dict[int, Any] = {}
        for step, pivot in reversed(list(enumerate(echelon.pivots))):
            remainder = echelon.remainders[step]
            known = sum(entry * prices[row] for row, entry in remainder.items() if row != pivot)
            prices[pivot] = (with_remainders[step] - known) / remainder[pivot]
        return self._listed(prices)

    @staticmethod
    def _listed(values: dict[int, Any]) -> tuple[list[int], int]:
        import flint

        entries = [values[place] for place in range(len(values))]
        return _over_one_denominator(flint.fmpq_mat(len(entries), 1, entries))


Basis: TypeAlias = _PairBasis | _DenseBasis | _SparseBasis
