"""Answers that are formulas: a worst case in terms of constants, and when a claim holds."""
