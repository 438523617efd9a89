"""A term, written or expanded, as text in the claim language."""

from itertools import pairwise

from theorems.kernel.terms import SIGNS, Term

IF, OR, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION, POWER, ATOM = range(10)
LEVELS = {"if": IF, "or": OR, "and": AND, "not": NOT, "+": SUM, "-": SUM, "*": PRODUCT}
LEVELS |= {"/": PRODUCT, "neg": NEGATION, "**": POWER} | dict.fromkeys(SIGNS, COMPARISON)


def is_chain(term: Term) -> bool:
    """Whether the term reads as ``a <= b < c``."""
    links = term[1:]
    if term[0] != "and" or len(links) < 2 or any(link[0] not in SIGNS for link in links):
        return False
    return all(left[2] == right[1] for left, right in pairwise(links))


def level(term: Term) -> int:
    """How tightly the term's text binds."""
    if term[0] == "num":
        return PRODUCT if term[2] != 1 else NEGATION if term[1] < 0 else ATOM
    if term[0] in ("and", "or") and len(term) < 3:
        return level(term[1]) if len(term) == 2 else ATOM
    return COMPARISON if is_chain(term) else LEVELS.get(term[0], ATOM)


def text(term: Term, least: int = IF) -> str:
    """The term's text, in brackets if it binds less tightly than ``least``."""
    return _bare(term) if level(term) >= least else f"({_bare(term)})"


def _bare(term: Term) -> str:
    match term:
        case ("num", n, d):
            return f"{n}/{d}" if d != 1 else str(n)
        case ("const", name):
            return name
        case ("app", function, instance):
            return f"{function}({instance})"
        case ("call", name, positional, named):
            arguments = [*map(text, positional), *(f"{key}={text(v)}" for key, v in named)]
            return f"{name}({', '.join(arguments)})"
        case ("and" | "or" as op,):
            return str(op == "and")
        case ("and" | "or", only):
            return _bare(only)
        case ("and", *links) if is_chain(term):
            return text(links[0][1], SUM) + "".join(f" {op} {text(b, SUM)}" for op, _, b in links)
        case ("and" | "or" as op, *parts):
            return f" {op} ".join([text(part, NOT) for part in parts])
        case ("not", part):
            return f"not {text(part, NOT)}"
        case ("if", condition, a, b):
            return f"{text(a, OR)} if {text(condition, OR)} else {text(b)}"
        case ("neg", a):
            return f"-{text(a, NEGATION)}"
        case ("**", a, b):
            return f"{text(a, ATOM)}**{text(b, ATOM)}"
        case ("+" | "-" as op, a, b):
            return f"{text(a, SUM)} {op} {text(b, PRODUCT)}"
        case ("*" | "/" as op, a, b):
            return f"{text(a, PRODUCT)}{op}{text(b, POWER)}"
        case (op, a, b) if op in SIGNS:
            return f"{text(a, SUM)} {op} {text(b, SUM)}"
    return f"{term[0]}({', '.join(map(text, term[1:]))})"
