"""From text, SymPy or a file to a claim.

A statement has two forms. As *written* it is a tree of ``syntax``, which keeps its names and its
places, and is what readers see. ``elaborate`` turns that into a term of the kernel.
"""
