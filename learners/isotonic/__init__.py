"""Isotonic regression, and the single-index learners built on it."""
