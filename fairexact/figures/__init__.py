"""Figures. Each function draws on `ax`, or on new axes, and returns them."""

from fairexact.errors import needs_extra

with needs_extra("plot", "Drawing a figure"):
    from fairexact.figures._curves import plot_cells, plot_frontier, plot_loss, plot_roc
    from fairexact.figures._graph import plot_representation

__all__ = ["plot_cells", "plot_frontier", "plot_loss", "plot_representation", "plot_roc"]
