"""Witnesses for claims about samples, by writing each out in constants alone."""
