"""Proofs about sums over any number of classes, and about averages in normal form."""
