"""The checker. It uses the standard library only, and shares no code with the solvers.

It reads the saved document, as docs/certificate.md specifies it, and rebuilds everything else.
"""
