"""Keeps what classes inherit from other libraries out of the API reference."""

from sphinx.application import Sphinx


def _skip(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    return True if str(getattr(member, "__module__", "")).startswith("sklearn.") else None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", _skip)
    return {"parallel_read_safe": True}
