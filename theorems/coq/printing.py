"""Terms of the kernel in Coq's syntax, with the words of ``Spec.v`` and ``Sampling.v``.

An operation and its definition print as terms that Coq takes for one, and so do a binder at a value
and its body there. Only ``implies`` and arithmetic on numerals need a proof.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from theorems.kernel.terms import (
    Apply,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    unfold,
)

CALL, LOOSEST = 10, 200  # Coq's levels of precedence.
# For each operator: its spelling, its level, and the loosest levels of its two operands.
INFIX = {
    "+": ("+", 50, 50, 49),
    "-": ("-", 50, 50, 49),
    "*": ("*", 40, 40, 39),
    "/": ("/", 40, 40, 39),
    **{op: (op, 70, 69, 69) for op in ("<", "<=", ">=", ">")},
    "==": ("=", 70, 69, 69),
    "!=": ("<>", 70, 69, 69),
    "and": ("/\\", 80, 79, 79),
    "or": ("\\/", 85, 79, 79),
    "iff": ("<->", 95, 94, 94),
    "implies": ("->", 99, 94, 99),
}
WORDS = {"if": "ite", "log": "ln"} | {
    op: op for op in ("exp", "sqrt", "sigmoid", "abs", "sign", "min", "max", "ind")
}
REDUCTIONS = {
    **{"sum": "sum", "prod": "product", "min": "least", "max": "greatest"},
    **{"E": "E", "exists": "integrable"},
}
TYPES = {Sort.NUMBER: "R", Sort.CLASS: "class", Sort.INSTANCE: "X", Sort.CONDITION: "Prop"}
Bound = tuple[str, ...]  # The names of the bound variables, the innermost last.


class Text(NamedTuple):
    """Some Coq, and the level of its loosest operator."""

    text: str
    level: int = 0

    def within(self, level: int) -> str:
        return self.text if self.level <= level else f"({self.text})"


def call(function: str, *arguments: str) -> str:
    """Of arguments that need no brackets. The result needs none either."""
    return f"({' '.join((function, *arguments))})" if arguments else function


def listed(items: Sequence[str]) -> str:
    return f"[{'; '.join(items)}]"


def list_of(kind: str, items: Sequence[str]) -> str:
    """With the type of its items spelt out."""
    return "".join(f"(@cons {kind} {each} " for each in items) + f"(@nil {kind})" + ")" * len(items)


def numeral(value: Fraction) -> Text:
    if value.denominator > 1:
        return Text(f"{value.numerator} / {value.denominator}", 40)
    return Text(str(value), 69 if value < 0 else 0)


class Printer:
    """A subclass says what the free names, the bound ones and the distribution are called.

    With ``draws``, an instance has a label for each, and unknown functions take its plain part.
    """

    distribution: str
    draws: Sequence[Draw] = ()

    @property
    def instances(self) -> str:
        """Their type."""
        return "X"

    @property
    def plain_instances(self) -> str:
        return "X0" if self.draws else self.instances

    @property
    def labels(self) -> str:
        """The list of the draws' counts."""
        return listed([self(each.count) if each.count else "2" for each in self.draws])

    def label_of(self, draw: Draw) -> int:
        return [each.name for each in self.draws].index(draw.name)

    def type_of(self, term: Term) -> str:
        """Of its value, or of the variables that it binds."""
        sort = term.ranges_over if isinstance(term, Binder) else term.sort
        if sort is Sort.SAMPLE and term.count:
            return f"Sample {self.instances} {self(term.count)}"
        return self.instances if sort is Sort.INSTANCE else TYPES[sort]

    def has_chances(self, draw: Draw) -> str:
        """That its label has the chances of its law."""
        bound, law = self.inside(draw.law, ())
        if draw.count and isinstance(law, Binder):
            chances = self.body_of(law, bound)
        else:
            chances = f"coin {self.text(law, bound).within(0)}"
        of_an_instance = f"(fun {bound[0]} : {self.instances} => {chances})"
        return f"has_chances {self.distribution} {self.label_of(draw)} {of_an_instance}"

    def as_function(self, value: Unknown | Draw) -> str:
        """What it is a value of, as a function of instances with their labels."""
        if isinstance(value, Draw):
            (name,) = self.unused_names([Sort.INSTANCE])
            return f"(fun {name} : {self.instances} => label {name} {self.label_of(value)})"
        if not (self.draws and value.at):
            return self.name_of(value)
        names, words, typed = self.unused_names(value.takes), [], []
        for name, sort, operand in zip(names, value.takes, value.operands, strict=True):
            words.append(call("plain", name) if sort is Sort.INSTANCE else name)
            typed.append(f"({name} : {self.argument_type(sort, operand)})")
        return f"(fun {' '.join(typed)} => {self.name_of(value)} {' '.join(words)})"

    def argument_type(self, sort: Sort, operand: Term) -> str:
        """A numeral may stand for a class, and a binder for a number."""
        return self.type_of(operand) if sort in (Sort.INSTANCE, Sort.SAMPLE) else TYPES[sort]

    def takes_plain(self, function: Unknown) -> bool:
        return bool(self.draws)

    def name_of(self, term: Variable | Unknown) -> str:
        raise NotImplementedError

    def inside(self, binder: Binder, bound: Bound) -> tuple[Bound, Term]:
        """Names for the binder's variables, and its body."""
        return tuple(f"b{len(bound) + i}" for i in range(binder.binds)), binder.body

    def unused_names(self, sorts: Sequence[Sort]) -> Bound:
        """For the arguments of a function."""
        return tuple(f"b{i}" for i in range(len(sorts)))

    def __call__(self, term: Term, level: int = 0) -> str:
        """By default, in brackets unless it is one word."""
        return self.text(term, ()).within(level)

    def body_of(self, binder: Binder, bound: Bound = ()) -> str:
        """As a function of the binder's variables."""
        names, term = self.inside(binder, bound)
        body = self.text(term, bound + names)
        if not names:
            return body.within(0)
        return f"(fun {' '.join(names)} : {self.type_of(binder)} => {body.text})"

    def text(self, term: Term, bound: Bound) -> Text:
        match term:
            case Number(value):
                return numeral(value)
            case BoundVariable(index):
                return Text(bound[-1 - index])
            case Variable():
                return Text(self.name_of(term))
            case Unknown():
                return Text(" ".join([self.name_of(term), *self.arguments_of(term, bound)]), CALL)
            case Member():
                return self._called("member", term.operands, bound)
            case Draw(_, at):
                return Text(f"label {self.text(at, bound).within(0)} {self.label_of(term)}", CALL)
            case Binder("all" | "any"):
                return self._quantifier(term, bound)
            case Binder():
                return self._reduction(term, bound)
        return self._operation(term, bound)

    def _called(self, function: str, operands: Sequence[Term], bound: Bound) -> Text:
        words = [function, *(self.text(each, bound).within(0) for each in operands)]
        return Text(" ".join(words), CALL if operands else 0)

    def arguments_of(self, value: Unknown, bound: Bound) -> list[str]:
        words = []
        for operand in value.operands:
            word, is_labelled = self.text(operand, bound).within(0), operand.sort is Sort.INSTANCE
            words.append(call("plain", word) if is_labelled and self.takes_plain(value) else word)
        return words

    def _quantifier(self, binder: Binder, bound: Bound) -> Text:
        (name,), term = self.inside(binder, bound)
        body, is_all = self.text(term, (*bound, name)), binder.reduction == "all"
        head = f"{'forall' if is_all else 'exists'} {name} : {self.type_of(binder)},"
        if binder.ranges_over is not Sort.CLASS:
            # Neighbours share their quantifier, as in "forall x x2 : X".
            word, _, rest = body.text.partition(" ")
            is_next = isinstance(term, Binder) and self.type_of(term) == self.type_of(binder)
            if is_next and word == head.split()[0]:
                return Text(f"{word} {name} {rest}", LOOSEST)
            return Text(f"{head} {body.text}", LOOSEST)
        assert binder.count
        rest = f"-> {body.text}" if is_all else f"/\\ {body.within(80)}"
        return Text(f"{head} In {name} (range {self(binder.count)}) {rest}", LOOSEST)

    def _reduction(self, binder: Binder, bound: Bound) -> Text:
        word = REDUCTIONS[binder.reduction]
        if binder.count:
            is_a_class = binder.ranges_over is Sort.CLASS
            head = word if is_a_class else f"{word}_sample {self.distribution}"
            head += f" {self(binder.count)}"
        elif binder.binds == 1:
            head = f"{word} {self.distribution}"
        else:
            head = f"{word}_joint {self.distribution} {binder.binds}"
        return Text(f"{head} {self.body_of(binder, bound)}", CALL)

    def _operation(self, term: Term, bound: Bound) -> Text:
        match term:
            case Apply("and" | "or" as op, ()):
                return Text(str(op == "and"))
            case Apply("and" | "or", (only,)):
                return self.text(only, bound)
            case Apply(op, (*earlier, last)) if op in INFIX:
                spelling, level, left, right = INFIX[op]
                parts = [self.text(each, bound).within(left) for each in earlier]
                parts.append(self.text(last, bound).within(right))
                return Text(f" {spelling} ".join(parts), level)
            case Apply("not", (inner,)):
                return Text(f"~ {self.text(inner, bound).within(CALL)}", 75)
            case Apply("neg", (Number(value),)):  # Coq would read "- 0" as one numeral.
                return Text(f"Ropp {numeral(value).within(0)}", CALL)
            case Apply("neg", (inner,)):
                return Text(f"- {self.text(inner, bound).within(CALL)}", 35)
            case Apply("**", (base, Number(n))) if unfold(term) is term:
                if n.denominator > 1:
                    return self._called(f"root {n.denominator}", [base], bound)
                return Text(f"{self.text(base, bound).within(CALL)} ^ {n}", 30)
            case Apply("**", (_, exponent)) if not isinstance(exponent, Number):
                return self._called("power", term.operands, bound)
            case Apply("sigmoid", (Number(),)):  # Its definition works out the minus sign.
                pass
            case Apply(op, operands) if op in WORDS:
                return self._called(WORDS[op], operands, bound)
        assert unfold(term) is not term, f"Coq has no word for {term.op!r}"
        return self.text(unfold(term), bound)
