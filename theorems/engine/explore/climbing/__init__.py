"""Local maxima: found in floating point, and then solved for exactly."""
