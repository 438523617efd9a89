"""Witnesses with a formula for each unknown function, and a proof for what is said of reals."""
