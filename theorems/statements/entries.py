"""An entry of the catalogue. Its formulas are read when it is first asked for."""

from functools import cached_property
from typing import Any

from theorems.claims import Claim


class CatalogueClaim(Claim):
    """A claim, with what the errata need to know of it."""

    true_form: str  # For one that is false as printed: the name of the entry that mends it.
    is_reconstructed: bool  # Whether it fills a gap in our copy of the paper.

    def __init__(self, *, true_form: str = "", is_reconstructed: bool = False, **rest: Any) -> None:
        super().__init__(**rest)
        vars(self).update(true_form=true_form, is_reconstructed=is_reconstructed)


class Entry:
    """Takes the arguments of its ``claim``. In ``uses``, other entries stand for theirs."""

    def __init__(self, *, name: str, uses: Any = (), **rest: Any) -> None:
        self.name, self._uses, self._rest = name, uses, rest

    @cached_property
    def claim(self) -> CatalogueClaim:
        return CatalogueClaim(name=self.name, uses=_with_claims(self._uses), **self._rest)


def _with_claims(uses: Any) -> Any:
    if isinstance(uses, Entry):
        return uses.claim
    if isinstance(uses, dict):
        return uses | {"claim": _with_claims(uses["claim"])}
    return [_with_claims(use) for use in uses]
