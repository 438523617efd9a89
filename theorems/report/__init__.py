"""Results as terminal text, JSON, LaTeX and HTML."""
