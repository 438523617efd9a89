"""``python -m theorems`` is the ``noiseproof`` command."""

from _noiseproof.command import main

if __name__ == "__main__":
    raise SystemExit(main())
