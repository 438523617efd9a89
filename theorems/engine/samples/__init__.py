"""Proofs about samples, draws and products, by abstraction to the general prover's language."""
