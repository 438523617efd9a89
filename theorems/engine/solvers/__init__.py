"""Z3, SciPy and SymPy, each behind one module. The last two are loaded only when needed."""
