"""Proves inequalities with ``exp`` and ``log``. Sample points choose each step."""
