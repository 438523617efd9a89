"""Format 3: format 2 with mean values and the rule of signs. The manual describes its keys."""

from theorems.kernel.formats import format_2
from theorems.kernel.formats.contents import Contents
from theorems.kernel.formats.format_1 import Json
from theorems.kernel.proof import Block, BySigns, MeanValue, Move, Name
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Variable


def read(file: Json) -> tuple[Contents, list[str]]:
    """What the file holds, and the text of each of the claim's statements. Nothing is checked."""
    return format_2.read(file, AnalysisReader)


class AnalysisReader(format_2.ClassReader):
    """Reads the further moves, and the further closing."""

    def _block(self, block: Json) -> Block:
        """Also ``signs`` in the place of ``cases``."""
        if "signs" not in block:
            return super()._block(block)
        return Block(
            tuple(map(self._move, block["moves"])), BySigns(tuple(map(str, block["signs"])))
        )

    def _move(self, move: Json) -> Move:
        """Also ``mean value`` and ``let``."""
        name = str(move["name"])
        if "let" in move:
            return Name(name, self._new_number(move["let"]), self._number(move["be"]))
        if "mean value" not in move:
            return super()._move(move)
        function, start, end = (self._number(move[key]) for key in ("mean value", "from", "to"))
        point = self._new_number(move["point"])
        return MeanValue(name, function, point, start, end, self._block(move["proof"]))

    def _new_number(self, text: str) -> Variable:
        """A plain name."""
        if not isinstance(name := self._number(text), Variable):
            raise Rejected("a new number is not a name")
        return name
