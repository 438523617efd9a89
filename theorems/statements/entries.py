"""An entry of the catalogue, as data. ``theorems.claims`` reads it when it is first asked for."""

from typing import Any


class Entry:
    """Takes the arguments of its claim. In ``uses``, other entries stand for theirs."""

    def __init__(self, *, name: str, uses: Any = (), **rest: Any) -> None:
        self.name, self.uses, self.rest = name, uses, rest
