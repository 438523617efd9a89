"""Terms in floating point, at many points at once. It guides the search, and is never trusted."""
