"""Terms in floating point, at many points at once. No verdict rests on it."""
