"""The shape of a row of tokens: which brackets match, and which names are the words of a loop."""

from collections.abc import Callable, Sequence

from theorems.language.errors import MAX_NESTING, TOO_DEEP, Place
from theorems.language.tokens import Token


def matched(tokens: Sequence[Token], place_of: Callable[[int], Place]) -> dict[int, int]:
    """For the position of each bracket, that of the one that opens its pair."""
    opening: dict[int, int] = {}
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind == "[" and (index == 0 or tokens[index - 1].kind != "name"):
            raise place_of(index).error(_not_a_subscript(tokens[index - 1].kind if index else ""))
        if token.kind in ("(", "["):
            opened.append(index)
            opening[index] = index
            if len(opened) > MAX_NESTING:
                raise place_of(index).error(TOO_DEEP)
        elif token.kind in (")", "]"):
            closing = token.value or token.kind  # The braces of a set are round brackets otherwise.
            first = tokens[opened[-1]] if opened else token
            if (first.value or first.kind) + closing not in ("()", "[]", "{}"):
                raise place_of(index).error(f"{closing!r} closes nothing; check the brackets")
            opening[index] = opened.pop()
    if opened:
        raise place_of(opened[-1]).error("this bracket is never closed; close it")
    return opening


def _not_a_subscript(before: str) -> str:
    if before in (")", "]"):
        return "subscripts follow the name; write T[j, k] or eta[k](x), or use * for a product"
    return "a claim has no lists; use ( ), sum(e for k in range(K)), or ind(p) for an indicator"


def with_loops(tokens: Sequence[Token]) -> list[Token]:
    """``for`` and ``in`` are words in ``... for k in``, and anywhere else they are names."""
    marked = list(tokens)
    for index in range(1, len(tokens) - 2):
        before, first, variable, second = tokens[index - 1 : index + 3]
        follows_a_value = before.kind in ("name", "number", ")", "]")
        if follows_a_value and (first.value, variable.kind, second.value) == ("for", "name", "in"):
            marked[index] = first._replace(kind="for")
            marked[index + 2] = second._replace(kind="in")
    return marked
