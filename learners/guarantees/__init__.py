"""Intervals for a model's score on true labels, from noisy ones and one assumption."""
