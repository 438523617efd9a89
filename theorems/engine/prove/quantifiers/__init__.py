"""The search on quantifiers, unknown functions and lemmas. It leaves the rest to the tactics."""
