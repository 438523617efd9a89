"""Starts noiseproof from inside other people's projects, where our package names may be taken.

The command, the pytest plugin and the worker processes all enter here. Nothing in this package
imports ``theorems`` into a process that is not noiseproof's own.
"""

__version__ = "0.2.0"
