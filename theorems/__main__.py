"""``python -m theorems`` is the ``noiseproof`` command."""

from theorems.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
