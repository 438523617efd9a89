"""Tokens to a syntax tree, by an allow-list over Python's own grammar.

``ast`` never sees the user's text. It is given one placeholder token per line, so a node's line
number says which token it came from.
"""

import ast
import keyword
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from theorems.kernel.formulas import OPERATORS
from theorems.kernel.terms import CALLED, operation
from theorems.language.brackets import matched, with_loops
from theorems.language.errors import MAX_NESTING, TOO_DEEP, ClaimError, Place, quote
from theorems.language.escapes import refuse_eaten_commands
from theorems.language.remedies import ALL_OF_THEM, BARS, FOR_WORD
from theorems.language.slips import Kind, Slip
from theorems.language.syntax import Call, Literal, Loop, Name, Operator, Reduction, Syntax, joined
from theorems.language.tokens import Token, tokenize
from theorems.language.two_readings import refuse_two_readings

BUILT_IN = CALLED | {"E"}
CONDITIONED = ("P", "Var", "Cov")  # Like E, each may have a ``|`` in its brackets.
ALIASES = {"Abs": "abs", "Min": "min", "Max": "max"}
PLACEHOLDERS = {"name": "n", "number": "0", "|": ","}
DECIMAL_COMMA = "write decimals with a point, 0.5, and put a space after a comma between arguments"
A_LOOP = "write sum(p[k] for k in range(K)), or the same with mean, prod, max, min, all or any"
AVERAGING = ("E", "P", "Var")
LOOPING = frozenset({*AVERAGING, "sum", "mean", "prod", "max", "min", "all", "any", "choice"})
BEYOND_CLASSES = (
    "name the extreme m, and assume all(f(x) <= m for x in instances), or the same with any",
    "write E(...) for an average over the instances",
)
INFIX_WORDS = ("implies", "iff", "in", "for", "forall", "exists")


class Parsed(NamedTuple):
    tree: Syntax
    slips: tuple[Slip, ...] = ()


def parse(text: str, statement: str) -> Syntax:
    tree, slips = parse_with_slips(text, statement)
    if slips:
        raise slips[0].error()
    return tree


def parse_with_slips(text: str, statement: str) -> Parsed:
    slips = refuse_eaten_commands(text, statement)
    text = str(text)
    tokens = with_loops(tokenize(text, statement))
    slips += refuse_two_readings(text, tokens, statement)
    parser = _Parser(text, tokens, statement)
    return Parsed(parser.parse(), (*slips, *parser.slips))


def arity(built_in: str) -> int:
    return 1 if built_in == "E" else len(operation(built_in).takes)


class _Parser:
    def __init__(self, text: str, tokens: Sequence[Token], statement: str) -> None:
        self.text, self.tokens, self.statement = text, tokens, statement
        self._opening: dict[int, int] = {}  # For each bracket, the position of the one that opens.
        self.slips: list[Slip] = []

    def parse(self) -> Syntax:
        if not self.tokens:
            raise Place(self.statement).error("is empty; write a statement such as 'a <= b'")
        self._refuse_stray_bars()
        self._opening = matched(self.tokens, self._place)
        self._refuse_implicit_products()
        try:
            tree = ast.parse("\n".join(["(", *self._placeholders(), ")"]), mode="eval")
        except SyntaxError as error:
            raise self._syntax_error(max(0, (error.lineno or 2) - 2)) from None
        except (RecursionError, MemoryError):
            raise self._place(0).error(TOO_DEEP) from None
        return self._convert(tree.body, 0)

    def _place(self, index: int) -> Place:
        offset = self.tokens[index].start if index < len(self.tokens) else len(self.text.rstrip())
        return Place(self.statement, self.text, offset)

    def _spelt(self, index: int) -> str:
        return self.text[self.tokens[index].start : self.tokens[index].end]

    def _refuse_implicit_products(self) -> None:
        for index, (left, right) in enumerate(pairwise(self.tokens), 1):
            starts = ("name", "number") if left.kind == "name" else ("name", "number", "(")
            if right.kind == "(" and left.kind == "]" and self._is_subscript(index - 1):
                continue
            if left.kind in ("name", "number", ")", "]") and right.kind in starts:
                problem = _missing_operator(self._spelt(index - 1)[-20:], self._spelt(index)[:20])
                raise self._place(index).error(problem)

    def _is_subscript(self, bracket: int) -> bool:
        return self.tokens[self._opening[bracket] - 1].value != "E"

    def _refuse_stray_bars(self) -> None:
        """One ``|`` may stand directly inside the brackets of ``P`` or ``E``, after a value."""
        may_hold_a_bar = [False]
        for index, token in enumerate(self.tokens):
            before = self.tokens[index - 1] if index else token
            if token.kind in ("(", "["):
                is_call = before.value == "E" or (before.value in CONDITIONED and token.kind == "(")
                may_hold_a_bar.append(is_call)
            elif token.kind in (")", "]") and len(may_hold_a_bar) > 1:
                may_hold_a_bar.pop()
            elif token.kind == "|":
                after = [each.kind for each in self.tokens[index + 1 : index + 2]]
                is_between = before.kind in ("name", "number", ")", "]") and after != [")"]
                if not (may_hold_a_bar[-1] and is_between and after != ["]"]):
                    raise self._place(index).error(f"cannot read {self._spelt(index)!r}; {BARS}")
                may_hold_a_bar[-1] = False

    def _placeholders(self) -> list[str]:
        """Python source for each token. ``=`` is ``==`` unless it passes a keyword argument."""
        source: list[str] = []
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.kind in ("(", "["):
                opened.append(index)
            elif token.kind in (")", "]"):
                opened.pop()
            if token.kind == "=" and not (opened and self._passes_keyword(index, opened[-1])):
                source.append("==")
            elif token.kind in ("[", "]") and not self._is_subscript(index):
                source.append("(" if token.kind == "[" else ")")
            elif token.value in ("{", "}"):
                source.append(token.value)
            else:
                source.append(PLACEHOLDERS.get(token.kind, token.kind))
        return source

    def _passes_keyword(self, equals: int, bracket: int) -> bool:
        if bracket == 0:
            return False
        callee, start, name = (self.tokens[i] for i in (bracket - 1, equals - 2, equals - 1))
        takes_keywords = callee.kind == "name" and callee.value not in (*BUILT_IN, *ALIASES)
        return takes_keywords and start.kind in ("(", ",") and name.kind == "name"

    def _is_decimal_comma(self, index: int) -> bool:
        if not 0 < index < len(self.tokens) - 1:
            return False
        before, comma, after = self.tokens[index - 1 : index + 2]
        kinds = (before.kind, comma.kind, after.kind)
        return kinds == ("number", ",", "number") and before.end + 1 == after.start

    def _syntax_error(self, index: int) -> ClaimError:
        for comma in filter(self._is_decimal_comma, range(len(self.tokens))):
            return self._place(comma).error(DECIMAL_COMMA)
        kinds = [token.kind for token in self.tokens]
        if "for" in kinds:
            return self._place(index).error(f"cannot read this loop; {A_LOOP}")
        if kinds.count("if") > kinds.count("else"):
            return self._place(index).error("'if' needs an 'else'; or write implies(p, q)")
        if index >= len(self.tokens):
            return self._place(index).error("the statement ends too early; complete it")
        found = quote(self._spelt(index))
        return self._place(index).error(f"cannot read this from {found} on; check the operators")

    def _comma_after(self, node: ast.expr) -> int:
        index = (node.end_lineno or 0) - 1
        while self.tokens[index].kind not in (",", "|"):
            index += 1
        return index

    def _convert(self, node: ast.expr, depth: int) -> Syntax:
        index = max(0, node.lineno - 2)
        place, value = self._place(index), self.tokens[index].value
        if depth > MAX_NESTING + 1:  # One more for the comparison at the top.
            raise place.error(TOO_DEEP)

        def each(*nodes: ast.expr) -> tuple[Syntax, ...]:
            return tuple([self._convert(child, depth + 1) for child in nodes])

        match node:
            case ast.Constant():
                return Literal(value, self._spelt(index), place=place)
            case ast.Name() if value in ("True", "False"):
                return Operator("and" if value == "True" else "or", place=place)
            case ast.Name():
                return Name(value, self._spelt(index), place=place)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._convert(operand, depth + 1)
            case ast.UnaryOp(op, operand):
                return Operator(OPERATORS[type(op)], each(operand), place=place)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                return self._sum(node, place, depth)
            case ast.BinOp(left, op, right):
                return Operator(OPERATORS[type(op)], each(left, right), place=place)
            case ast.BoolOp(op, operands):
                return Operator(OPERATORS[type(op)], each(*operands), place=place)
            case ast.IfExp(condition, then, otherwise):
                return Operator("if", each(condition, then, otherwise), place=place)
            case ast.Compare(left, [ast.In() | ast.NotIn() as member], [ast.Set(values)]):
                sign, word = ("==", "or") if isinstance(member, ast.In) else ("!=", "and")
                subject, *options = each(left, *values)
                links = [Operator(sign, (subject, option), place=place) for option in options]
                return links[0] if len(links) == 1 else Operator(word, tuple(links), place=place)
            case ast.Compare(left, ops, rights):
                if not all(type(op) in OPERATORS for op in ops):
                    raise place.error(FOR_WORD["in"])
                if sum(isinstance(op, ast.NotEq) for op in ops) > 1:
                    problem = (
                        "this reads two ways; write a != b and b != c, and a != c if it is meant"
                    )
                    self.slips.append(Slip(Kind.SPELLING, place, problem))
                pairs = zip(ops, pairwise(each(left, *rights)), strict=True)
                links = [Operator(OPERATORS[type(op)], sides, place=place) for op, sides in pairs]
                return links[0] if len(links) == 1 else Operator("and", tuple(links), place=place)
            case ast.Call(ast.Name(), [ast.GeneratorExp(body, loops)], []):
                return self._reduction(node, body, loops, depth)
            case ast.Call(ast.Name(), _, keywords) if all(each.arg for each in keywords):
                return self._call(node, depth)
            case ast.Call(ast.Subscript() as array, [_, *_] as arguments, []):
                return self._subscripted(array, each(*arguments), depth)
            case ast.Subscript():
                return self._subscripted(node, (), depth)
            case ast.GeneratorExp():
                raise place.error(f"a loop cannot stand here; {A_LOOP}")
            case ast.Tuple([first, *_]):
                comma = self._comma_after(first)
                if self._is_decimal_comma(comma):
                    raise self._place(comma).error(DECIMAL_COMMA)
                problem = "join statements with 'and'; write 0 <= a <= 1 for each name in turn"
                raise self._place(comma).error(problem)
        raise place.error("a value is missing here; complete the formula")

    def _sum(self, node: ast.expr, place: Place, depth: int) -> Syntax:
        """A sum of any length counts as one level of nesting."""
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            terms.append((OPERATORS[type(node.op)], self._convert(node.right, depth + 1)))
            node = node.left
        return joined([("+", self._convert(node, depth + 1)), *reversed(terms)], place)

    def _call(self, node: ast.Call, depth: int) -> Call:
        index = node.func.lineno - 2
        place, spelt = self._place(index), self._spelt(index)
        name = ALIASES.get(self.tokens[index].value, self.tokens[index].value)
        if name in ("True", "False"):
            raise place.error(f"{name!r} cannot be a function; rename it")
        if name == "E" and {"SCRIPT", "FRAKTUR"} & set(unicodedata.name(spelt[0]).split()):
            raise place.error(f"{spelt} reads two ways; write E for the average, or rename it")
        arguments = tuple([self._convert(argument, depth + 1) for argument in node.args])
        self._refuse_decimal_commas(name, node.args)
        bars = [self.tokens[self._comma_after(each)].kind == "|" for each in node.args[:-1]]
        if any(bars):
            if bars != [*[False] * (name == "Cov"), True] or node.keywords:
                raise place.error(f"join events with 'and', as in {name}(a | b and c)")
            conditional = Operator("|", arguments[-2:], place=place)
            return Call(name, (*arguments[:-2], conditional), (), spelt, place=place)
        keywords = tuple(
            (self.tokens[keyword.lineno - 2].value, self._convert(keyword.value, depth + 1))
            for keyword in node.keywords
        )
        return Call(name, arguments, keywords, spelt, place=place)

    def _subscripted(self, node: ast.Subscript, arguments: tuple[Syntax, ...], depth: int) -> Call:
        index = node.value.lineno - 2
        place, name = self._place(index), self.tokens[index].value
        if name in (*BUILT_IN, *ALIASES, "True", "False"):
            raise place.error(f"{name!r} takes no subscripts; use ( ), or rename the array")
        nodes = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        subscripts = tuple([self._convert(each, depth + 1) for each in nodes])
        if not subscripts:
            raise place.error("a subscript is missing; write p[k]")
        return Call(name, arguments, (), self._spelt(index), subscripts, place=place)

    def _reduction(
        self, call: ast.expr, body: ast.expr, loops: list[ast.comprehension], depth: int
    ) -> Reduction:
        place, word = self._place(call.lineno - 2), self.tokens[call.lineno - 2].value
        if (name := ALIASES.get(word, word)) not in LOOPING:
            raise place.error(f"{quote(word)} takes no loop; {FOR_WORD.get(word.lower(), A_LOOP)}")
        read = tuple(self._loop(loop, depth + 1) for loop in loops)
        if name in AVERAGING:
            if any(loop.sample for loop in read):
                raise place.error(
                    f"{name} averages over a distribution; within a sample, write mean"
                )
            if any(loop.is_finite or loop.over_reals for loop in read):
                raise place.error(f"{name} runs over instances or samples alone; {A_LOOP}")
        elif name not in ("all", "any") and not all(loop.is_finite for loop in read):
            remedy = BEYOND_CLASSES[name not in ("max", "min")]
            raise place.error(f"{name} runs over classes alone, or within a sample; {remedy}")
        return Reduction(name, self._convert(body, depth + len(loops)), read, place=place)

    def _loop(self, loop: ast.comprehension, depth: int) -> Loop:
        variable, over = self._convert(loop.target, depth), self._convert(loop.iter, depth)
        conditions = tuple(self._convert(each, depth) for each in loop.ifs)
        match variable, over:
            case Name() as name, Call("range" | "samples" as word, (count,), (), _, ()):
                return Loop(name, count, conditions, False, word == "samples", place=variable.place)
            case Name() as name, Name("reals" | "instances" as word):
                return Loop(name, None, conditions, word == "reals", place=variable.place)
            case Name() as name, Name() as sample:
                return Loop(name, None, conditions, sample=sample, place=variable.place)
        raise over.place.error(ALL_OF_THEM)

    def _refuse_decimal_commas(self, name: str, arguments: list[ast.expr]) -> None:
        """``max(0,5)`` has two arguments, but ``max(a, 0,5)`` and ``abs(0,5)`` are slips."""
        commas = [self._comma_after(argument) for argument in arguments[:-1]]
        spaced = any(self.tokens[i].end < self.tokens[i + 1].start for i in commas)
        if spaced or (name in BUILT_IN and arity(name) == 1):
            for comma in filter(self._is_decimal_comma, commas):
                raise self._place(comma).error(DECIMAL_COMMA)


def _missing_operator(left: str, right: str) -> str:
    for word in (left, right):
        if word.lower() in INFIX_WORDS:
            return f"{word!r} cannot stand here; {FOR_WORD[word.lower()]}"
        if keyword.iskeyword(word) and word != "lambda":
            return f"{word!r} is not part of the claim language; write a formula"
    return f"an operator is missing; write {left}*{right} for a product"
