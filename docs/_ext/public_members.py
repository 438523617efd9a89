"""Keeps scikit-learn's inherited methods, and those meant for the engine, out of the reference."""

from sphinx.application import Sphinx

FOR_THE_ENGINE = {"conjecture", "expand", "proof", "revised", "statements", "world"}


def _skip(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    inherited = str(getattr(member, "__module__", "")).startswith("sklearn.")
    return True if inherited or name in FOR_THE_ENGINE else None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", _skip)
    return {"parallel_read_safe": True}
