"""The statements held against real samplers and learners."""
