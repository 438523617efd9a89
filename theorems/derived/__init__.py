"""Moves that are made of the kernel's own. The prover and the older certificates both use them."""
