"""Tokens to a written term, by an allow-list over Python's own grammar.

``ast`` never sees the user's text. It is given one placeholder token per line, so a node's line
number says which token it came from.
"""

import ast
import keyword
from collections.abc import Sequence
from itertools import pairwise

from theorems.kernel.terms import FALSE, FUNCTIONS, OPERATORS, TRUE, Term, num
from theorems.language.errors import MAX_NESTING, ClaimError, Place, located, quote
from theorems.language.tokens import Token, tokenize

ALIASES = {"Abs": "abs", "Min": "min", "Max": "max"}
PLACEHOLDERS = {"name": "n", "number": "0", "[": "(", "]": ")"}
DECIMAL_COMMA = "write decimals with a point, 0.5, and put a space after a comma between arguments"
TOO_DEEP = f"nesting is over the limit of {MAX_NESTING}; simplify the statement"
LONGEST_RUN = 32


def parse(text: str, statement: str) -> Term:
    return _Parser(text, statement).parse()


def chain(terms: Sequence[tuple[str, Term]], place: Place) -> Term:
    """Join ``(operation, term)`` pairs from the left; a long sum is grouped to stay shallow."""
    while len(terms) > LONGEST_RUN and terms[-1][0] in "+-":
        runs = (terms[i : i + LONGEST_RUN] for i in range(0, len(terms), LONGEST_RUN))
        terms = [("+", chain(run, place)) for run in runs]
    (first, result), *rest = terms
    if first == "-":
        result = (located("neg", place), result)
    for op, term in rest:
        result = (located(op, place), result, term)
    return result


class _Parser:
    def __init__(self, text: str, statement: str) -> None:
        self.text, self.statement = text, statement
        self.tokens = tokenize(text, statement)

    def place(self, index: int) -> Place:
        offset = self.tokens[index].start if index < len(self.tokens) else len(self.text.rstrip())
        return Place(self.statement, self.text, offset)

    def spelt(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def parse(self) -> Term:
        if not self.tokens:
            raise Place(self.statement).error("is empty; write a statement such as 'a <= b'")
        self._refuse_implicit_products()
        try:
            tree = ast.parse("\n".join(["(", *self._placeholders(), ")"]), mode="eval")
        except SyntaxError as error:
            raise self._syntax_error(max(0, (error.lineno or 2) - 2), error.msg) from None
        except (RecursionError, MemoryError):
            raise self.place(0).error(TOO_DEEP) from None
        return self._convert(tree.body, 0)

    def _refuse_implicit_products(self) -> None:
        for index, (left, right) in enumerate(pairwise(self.tokens), 1):
            starts = ("name", "number") if left.kind == "name" else ("name", "number", "(")
            if left.kind in ("name", "number", ")", "]") and right.kind in starts:
                a, b = self.spelt(left)[-20:], self.spelt(right)[:20]
                problem = f"an operator is missing; write {a}*{b} for a product"
                for word in {a, b} & {"implies", "iff"}:
                    problem = f"write {word}(p, q)"
                for word in {a, b} & set(keyword.kwlist) - {"lambda"}:
                    problem = f"{word!r} is not part of the claim language; write a formula"
                raise self.place(index).error(problem)

    def _placeholders(self) -> list[str]:
        """Python source for each token; checks the brackets, and tells = from a keyword."""
        tokens, source = self.tokens, []
        opened: list[int] = []
        for index, token in enumerate(tokens):
            kind = token.kind
            if kind == "[" and (index == 0 or tokens[index - 1].value != "E"):
                problem = "a claim has no lists or subscripts; use ( ), or ind(p) for an indicator"
                raise self.place(index).error(problem)
            if kind in ("(", "["):
                opened.append(index)
                if len(opened) > MAX_NESTING:
                    raise self.place(index).error(TOO_DEEP)
            elif kind in (")", "]"):
                if not opened or tokens[opened.pop()].kind + kind not in ("()", "[]"):
                    raise self.place(index).error(f"{kind!r} closes nothing; check the brackets")
            elif kind == "=":
                callee = tokens[opened[-1] - 1] if opened and opened[-1] else token
                named = index > 1 and (tokens[index - 2].kind, tokens[index - 1].kind)
                takes_keywords = callee.kind == "name" and callee.value not in FUNCTIONS | ALIASES
                if not (takes_keywords and named in (("(", "name"), (",", "name"))):
                    kind = "=="
            source.append(PLACEHOLDERS.get(kind, kind))
        if opened:
            raise self.place(opened[-1]).error("this bracket is never closed; close it")
        return source

    def _decimal_comma(self, index: int) -> bool:
        if not 0 < index < len(self.tokens) - 1:
            return False
        before, comma, after = self.tokens[index - 1 : index + 2]
        kinds = (before.kind, comma.kind, after.kind)
        return kinds == ("number", ",", "number") and before.end + 1 == after.start

    def _syntax_error(self, index: int, message: str) -> ClaimError:
        for comma in filter(self._decimal_comma, range(len(self.tokens))):
            return self.place(comma).error(DECIMAL_COMMA)
        if "else" in message:
            return self.place(index).error("'if' needs an 'else'; or write implies(p, q)")
        if index >= len(self.tokens):
            return self.place(index).error("the statement ends too early; complete it")
        found = quote(self.spelt(self.tokens[index]))
        return self.place(index).error(f"cannot read this from {found} on; check the operators")

    def _comma_after(self, node: ast.expr) -> int:
        index = (node.end_lineno or 0) - 1
        while self.tokens[index].kind != ",":
            index += 1
        return index

    def _convert(self, node: ast.expr, depth: int) -> Term:
        index = max(0, node.lineno - 2)
        place, value = self.place(index), self.tokens[index].value
        if depth > MAX_NESTING + 1:  # One more for the comparison at the top.
            raise place.error(TOO_DEEP)

        def make(op: str, *operands: ast.expr) -> Term:
            return (located(op, place), *[self._convert(each, depth + 1) for each in operands])

        match node:
            case ast.Constant():
                return (located("num", place), *num(value)[1:])
            case ast.Name() if value in ("True", "False"):
                return make((TRUE if value == "True" else FALSE)[0])
            case ast.Name():
                return (located("const", place), value)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._convert(operand, depth + 1)
            case ast.UnaryOp(op, operand):
                return make(OPERATORS[type(op)], operand)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                terms = []
                while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                    terms.append((OPERATORS[type(node.op)], self._convert(node.right, depth + 1)))
                    node = node.left
                return chain([("+", self._convert(node, depth + 1)), *reversed(terms)], place)
            case ast.BinOp(left, op, right):
                return make(OPERATORS[type(op)], left, right)
            case ast.BoolOp(op, operands):
                return make(OPERATORS[type(op)], *operands)
            case ast.IfExp(condition, then, otherwise):
                return make("if", condition, then, otherwise)
            case ast.Compare(left, ops, rights):
                sides = pairwise(make("and", left, *rights)[1:])
                links = [
                    (located(OPERATORS[type(op)], place), *pair)
                    for op, pair in zip(ops, sides, strict=True)
                ]
                return links[0] if len(links) == 1 else (located("and", place), *links)
            case ast.Call(ast.Name(), arguments, keywords) if all(k.arg for k in keywords):
                if (name := ALIASES.get(value, value)) in ("True", "False"):
                    raise place.error(f"{name!r} cannot be a function; rename it")
                positional = make("call", *arguments)[1:]
                self._refuse_decimal_commas(name, arguments)
                named = tuple(
                    (self.tokens[k.lineno - 2].value, self._convert(k.value, depth + 1))
                    for k in keywords
                )
                return (located("call", place), name, positional, named)
            case ast.Tuple([first, *_]):
                comma = self._comma_after(first)
                problem = "join statements with 'and'; write 0 <= a <= 1 for each name in turn"
                raise self.place(comma).error(
                    DECIMAL_COMMA if self._decimal_comma(comma) else problem
                )
        raise place.error("a value is missing here; complete the formula")

    def _refuse_decimal_commas(self, name: str, arguments: list[ast.expr]) -> None:
        """``max(0,5)`` has two arguments, but ``max(a, 0,5)`` and ``abs(0,5)`` are slips."""
        commas = [self._comma_after(argument) for argument in arguments[:-1]]
        spaced = any(self.tokens[i].end < self.tokens[i + 1].start for i in commas)
        if spaced or len(FUNCTIONS.get(name, "")) == 1:
            for comma in filter(self._decimal_comma, commas):
                raise self.place(comma).error(DECIMAL_COMMA)
