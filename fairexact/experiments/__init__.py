"""The predictive-parity experiments behind `fairexact experiment`."""

from importlib import import_module

# This names the missing extra, if there is one.
import_module("fairexact.sklearn")
