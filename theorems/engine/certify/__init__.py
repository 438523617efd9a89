"""Replaces the solver's word, at the leaves of a proof, by case splits and identities."""
