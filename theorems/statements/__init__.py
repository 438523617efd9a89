"""The papers' statements, as data."""
