"""The breakpoint method of Agarwal and Deshpande (FAccT 2022), and the paper's objects.

These functions compute and do not certify. For a certified rule, use `fairexact.solve`.
"""

from fairexact.breakpoints._paper import (
    Slice,
    SortedCell,
    boundaries,
    boundary_losses,
    mass_threshold,
    slices,
    sorted_cells,
)

__all__ = [
    "Slice",
    "SortedCell",
    "boundaries",
    "boundary_losses",
    "mass_threshold",
    "slices",
    "sorted_cells",
]
