"""Terms, written or expanded, as LaTeX mathematics that amsmath, KaTeX and MathJax all accept."""

import re

from theorems.kernel.terms import SIGNS, Term
from theorems.language.printer import (
    ATOM,
    IF,
    NEGATION,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SUM,
    is_chain,
    level,
)
from theorems.report.latex_names import name_latex
from theorems.report.written import as_operation

RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
CONNECTIVES = {"and": r"\text{ and }", "or": r"\text{ or }"}
ARROWS = {"implies": r"\implies", "iff": r"\iff"}
OPERATORS = {"exp": r"\exp", "log": r"\log", "min": r"\min", "max": r"\max"}
ENCLOSURES = {
    "abs": (r"\lvert ", r"\rvert "),
    "E": (r"\mathbb{E}\lbrack ", r"\rbrack "),
    "ind": (r"\mathbf{1}\lbrack ", r"\rbrack "),
}
WIDTH = 70  # About as many characters of mathematics as fit on a page.
WIDEST_GROUP = 40  # Nothing can break inside a fraction or a root, so wider ones are written flat.
# Where a line may break, from the best place to the worst.
AT_CONNECTIVE, AT_RELATION, AT_SUM, AT_FACTOR = BREAKS = "\x01\x02\x03\x04"
OPENING, CLOSING = r"\(|\\lbrack|\\lvert", r"\)|\\rbrack|\\rvert"


def formula(term: Term) -> str:
    """The term as mathematics on one line, without delimiters."""
    return _unbroken(_latex(term))


def formula_lines(term: Term, width: int = WIDTH) -> list[str]:
    """The term as lines of about ``width`` characters, broken as far outside brackets as can be."""
    chunks = re.split(f"(?=[{BREAKS}])", _latex(term))
    costs, depth = [], 0
    for chunk in chunks:
        costs.append(len(BREAKS) * depth + BREAKS.find(chunk[:1]))
        depth += len(re.findall(OPENING, chunk)) - len(re.findall(CLOSING, chunk))
    lines, start, used = [], 0, 0
    widths = [visible_width(chunk) for chunk in chunks]
    for end, needed in enumerate(widths):
        while used + needed > width and end > start:
            # The best place that leaves the line at least a third full; of equals, the last.
            places = [i for i in range(end, start, -1) if 3 * sum(widths[start:i]) >= width]
            cut = min(places or [end], key=costs.__getitem__)
            lines.append("".join(chunks[start:cut]))
            start, used = cut, sum(widths[cut:end])
        used += needed
    return [_unbroken(line) for line in (*lines, "".join(chunks[start:]))]


def display(term: Term, width: int = WIDTH) -> str:
    """The term for a displayed equation: in an ``aligned`` environment if it needs more lines."""
    lines = formula_lines(term, width)
    return lines[0] if len(lines) == 1 else rf"\begin{{aligned}}{rows(lines)}\end{{aligned}}"


def rows(lines: list[str]) -> str:
    return "\n&" + " \\\\\n&\\quad{} ".join(lines) + "\n"


def visible_width(latex: str) -> int:
    """Roughly how many characters wide the mathematics is. Operators count with their spaces."""
    shown = re.sub(
        r"\\(math\w+|operatorname|text|t?frac|overline|bar|(wide)?(hat|tilde))", "", latex
    )
    shown = re.sub(r"\\(implies|iff)", "======", shown)
    shown = re.sub(r"\\(le|ge|ne)\b|[-+<>=]", "..", shown)
    shown = re.sub(r"\\(exp|log|min|max)", "...", shown)
    return len(re.sub(rf"[{{}}_^ {BREAKS}]", "", re.sub(r"\\([A-Za-z]+|.)", ".", shown)))


def _unbroken(latex: str) -> str:
    return " ".join(re.sub(f"[{BREAKS}]", "", latex).split())


def _latex(term: Term, least: int = IF) -> str:
    term = as_operation(term)
    bare = _bare(term)
    binds = IF if term[0] in ARROWS else level(term)
    if term[0] in ("num", "/") and bare.startswith((r"\frac", r"\tfrac")):
        binds = POWER
    elif term[0] == "num" and term[1] < 0:
        binds = NEGATION
    # A minus sign never follows another operator directly.
    hidden_minus = bare.startswith("-") and least > SUM
    return bare if binds >= least and not hidden_minus else f"({bare})"


def _bare(term: Term) -> str:
    match term:
        case ("num", n, d):
            return str(n) if d == 1 else rf"{'-' * (n < 0)}\tfrac{{{abs(n)}}}{{{d}}}"
        case ("const", name):
            return name_latex(name)
        case ("app", function, instance):
            return f"{name_latex(function)}({name_latex(instance)})"
        case ("call", name, positional, named):
            keywords = (f"{name_latex(key)}{{=}}{_latex(value)}" for key, value in named)
            return _applied(name_latex(name), [*map(_latex, positional), *keywords])
        case (op, inside) if op in ENCLOSURES:
            return _latex(inside).join(ENCLOSURES[op])
        case ("sqrt", inside):
            inner = _latex(inside)
            return rf"\sqrt{{{_unbroken(inner)}}}" if _fits(inner) else rf"\surd({inner})"
        case ("neg", a):
            return f"-{_latex(a, PRODUCT)}"
        case ("**", a, b):
            base = _latex(a, ATOM)
            # Braces keep the exponent apart from a name's primes.
            return f"{{{base}}}^{{{formula(b)}}}" if a[0] == "const" else f"{base}^{{{formula(b)}}}"
        case ("+" | "-" as op, a, b):
            return f"{_latex(a, SUM)} {AT_SUM}{op} {_latex(b, PRODUCT)}"
        case ("*", a, b):
            return _product(a, b)
        case ("/", a, b):
            return _quotient(a, b)
    return _condition(term) or _applied(
        OPERATORS.get(term[0], rf"\operatorname{{{term[0]}}}"), [*map(_latex, term[1:])]
    )


def _condition(term: Term) -> str | None:
    match term:
        case ("and" | "or" as op,):
            return rf"\mathrm{{{str(op == 'and').lower()}}}"
        case ("and" | "or", only):
            return _latex(only, level(only))
        case ("and", *links) if is_chain(term):
            return _latex(links[0][1], SUM) + "".join(_compared(op, b) for op, _, b in links)
        case ("and" | "or" as op, *parts):
            return f" {AT_CONNECTIVE}{CONNECTIVES[op]} ".join(_latex(part, NOT) for part in parts)
        case ("not", part):
            return rf"\lnot {_latex(part, ATOM)}"
        case ("if", condition, a, b):
            then, test = _latex(a, OR), _latex(condition, OR)
            return rf"{then} {AT_CONNECTIVE}\text{{ if }} {test} " + (
                rf"{AT_CONNECTIVE}\text{{ else }} {_latex(b)}"
            )
        case (op, a, b) if op in ARROWS:
            return f"{_latex(a, OR)} {AT_CONNECTIVE}{ARROWS[op]} {_latex(b, OR)}"
        case (op, a, b) if op in SIGNS:
            return _latex(a, SUM) + _compared(op, b)
    return None


def _compared(op: str, right: Term) -> str:
    return f" {AT_RELATION}{RELATIONS[op]} {_latex(right, SUM)}"


def _applied(function: str, arguments: list[str]) -> str:
    return f"{function}({f', {AT_SUM}'.join(arguments)})"


def _fits(latex: str) -> bool:
    return visible_width(latex) <= WIDEST_GROUP


def _product(a: Term, b: Term) -> str:
    left, right = _latex(a, SUM if a[0] in ("neg", "num") else PRODUCT), _latex(b, POWER)
    # Side by side, two numbers would read as one, and a name before a bracket as a function.
    number_follows = re.match(r"\{?(\d|\\t?frac)", right)
    reads_as_call = right.startswith("(") and a[0] != "num" and not left.endswith(")")
    words = r"\mathrm" in left[left.rfind(" ") + 1 :] or right.startswith(r"\mathrm")
    flat_quotient = a[0] == "/" and not left.startswith((r"\frac", r"\tfrac"))
    dot = number_follows or reads_as_call or flat_quotient or (words and a[0] != "num")
    return left + (rf" {AT_FACTOR}\cdot " if dot else rf"{AT_FACTOR}\,") + right


def _quotient(a: Term, b: Term) -> str:
    top, bottom = _latex(a), _latex(b)
    if _fits(top) and _fits(bottom):
        fraction = "tfrac" if a[0] == b[0] == "num" else "frac"
        return rf"\{fraction}{{{_unbroken(top)}}}{{{_unbroken(bottom)}}}"
    top, bottom = (
        latex if as_operation(part)[0] in ("const", "app", "call", *ENCLOSURES) else f"({latex})"
        for part, latex in ((a, top), (b, bottom))
    )
    return f"{top} {AT_FACTOR}/ {bottom}"
