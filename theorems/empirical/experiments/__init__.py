"""The papers' experiments, behind ``noiseproof reproduce``.

An experiment is a module with a ``TITLE``, the names of its data sets in ``SETS`` and
``QUICK_SETS``, ``cells(settings, data)`` to list its independent pieces of work, and
``report(results)`` to turn their rows into tables, findings and a figure.
"""

# Each is a module of this package, with "_" for "-".
NAMES = ("consistency", "mixture", "digits", "benchmarks", "noise-rates", "scarce-data")
