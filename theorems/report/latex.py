"""Formulas as LaTeX mathematics that amsmath, KaTeX and MathJax all accept."""

import re
from collections.abc import Sequence
from dataclasses import replace

from theorems.kernel.terms import CALLED, SIGNS
from theorems.language.averages import MOMENTS
from theorems.language.printer import Level, chain_links, level
from theorems.language.syntax import Call, Literal, Loop, Name, Operator, Reduction, Syntax
from theorems.language.vocabulary import OF_ONE_NUMBER, PROPERTIES
from theorems.report.latex_names import name_latex

RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
CONNECTIVES = {"and": r"\text{ and }", "or": r"\text{ or }"}
ARROWS = {"implies": r"\implies", "iff": r"\iff"}
OPERATORS = {name: f"\\{name}" for name in ("exp", "log", "ln", "tanh", "min", "max")}
OPERATORS["log2"] = r"\log_2"
REDUCTIONS = {
    "sum": r"\sum",
    "prod": r"\prod",
    "mean": r"\operatorname*{mean}",
    "choice": r"\operatorname*{choice}",
    "max": r"\max",
    "min": r"\min",
    "all": r"\forall",
    "any": r"\exists",
    "E": r"\mathbb{E}",
    "P": r"\mathbb{P}",
    "Var": r"\operatorname{Var}",
}
AVERAGES = ("E", "P", "Var")
DISTRIBUTION, INSTANCES = r"\mathcal{D}", r"\mathcal{X}"
ENCLOSURES = {
    "abs": ("", r"\lvert ", r"\rvert "),
    "E": (r"\mathbb{E}", r"\lbrack ", r"\rbrack "),
    "ind": (r"\mathbf{1}", r"\lbrack ", r"\rbrack "),
}
WIDTH = 70  # About as many characters of mathematics as fit on a page.
WIDEST_GROUP = 40  # Nothing can break inside a fraction or a root, so wider ones are written flat.
# Where a line may break, from the best place to the worst.
AT_CONNECTIVE, AT_RELATION, AT_SUM, AT_FACTOR = BREAKS = "\x01\x02\x03\x04"
OPENING, CLOSING = r"\(|\\lbrack|\\lvert", r"\)|\\rbrack|\\rvert"


def formula(tree: Syntax) -> str:
    """The formula as mathematics on one line, without delimiters."""
    return _unbroken(_latex(tree))


def formula_lines(tree: Syntax, width: int = WIDTH) -> list[str]:
    """The formula as lines of about ``width`` characters, broken outside brackets if it can be."""
    chunks = re.split(f"(?=[{BREAKS}])", _latex(tree))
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
    lines.append("".join(chunks[start:]))
    # A factor that starts a line needs its sign, or it would read as a formula of its own.
    return [re.sub(r"^\\,", r"\\cdot ", _unbroken(line)) for line in lines]


def display(tree: Syntax, width: int = WIDTH) -> str:
    """The formula for a displayed equation: in ``aligned`` if it needs more lines."""
    lines = formula_lines(tree, width)
    return lines[0] if len(lines) == 1 else rf"\begin{{aligned}}{rows(lines)}\end{{aligned}}"


def rows(lines: list[str]) -> str:
    return "\n&" + " \\\\\n&\\quad{} ".join(lines) + "\n"


def visible_width(latex: str) -> int:
    """Roughly how many characters wide the mathematics is. Operators count with their spaces."""
    shown = re.sub(
        r"\\(math\w+|operatorname|Big[lr]|text|t?frac|overline|bar|(wide)?(hat|tilde))", "", latex
    )
    shown = re.sub(r"\\(implies|iff)", "======", shown)
    shown = re.sub(r"\\(le|ge|ne|in|sim)\b|[-+<>=]", "..", shown)
    shown = re.sub(r"\\(exp|log|min|max)", "...", shown)
    return len(re.sub(rf"[{{}}_^ {BREAKS}]", "", re.sub(r"\\([A-Za-z]+|.)", ".", shown)))


def _unbroken(latex: str) -> str:
    return " ".join(re.sub(f"[{BREAKS}]", "", latex).split())


def _latex(tree: Syntax, least: Level = Level.IF) -> str:
    bare = _bare(tree)
    # A minus sign never follows another operator directly.
    hides_a_minus = bare.startswith("-") and least > Level.SUM
    return bare if _binding(tree, bare) >= least and not hides_a_minus else _enclosed(bare)


def _enclosed(inside: str, before: str = "", opening: str = "(", closing: str = ")") -> str:
    """Tall content gets tall brackets, of a fixed size, between which a line can still break."""
    if re.search(r"\\(frac|sum|prod)(?![a-z])", inside):
        opening, closing = rf"\Bigl{opening}", rf"\Bigr{closing}"
    return f"{before}{opening}{inside}{closing}"


def _binding(tree: Syntax, latex: str) -> Level:
    """How tightly the mathematics binds, where that differs from the text."""
    match tree:
        case Call(name, (_, _)) if name in ARROWS:
            return Level.IF
        case Reduction("all" | "any" | "choice"):
            return Level.IF
        case Reduction(name) if name not in AVERAGES:  # It would take in a later factor.
            return Level.SUM
        case Literal() | Operator("/") if _is_stacked(latex):
            return Level.POWER
        case Literal(value) if value < 0:
            return Level.NEGATION
    return level(tree)


def _is_stacked(latex: str) -> bool:
    return latex.startswith((r"\frac", r"\tfrac"))


def _bare(tree: Syntax) -> str:
    match tree:
        case Literal(value) if value.denominator == 1:
            return str(value)
        case Literal(value):
            sign = "-" if value < 0 else ""
            return rf"{sign}\tfrac{{{abs(value.numerator)}}}{{{value.denominator}}}"
        case Name(name):
            return name_latex(name)
        case Call():
            return _call(tree)
        case Reduction():
            return _reduction(tree)
        case Operator("|", (value, condition)):
            return rf"{_latex(value)} {AT_CONNECTIVE}\mid {_latex(condition)}"
        case Operator("neg", (a,)):
            return f"-{_latex(a, Level.PRODUCT)}"
        case Operator("**", (a, b)):
            base = _latex(a, Level.ATOM)
            if isinstance(a, Name):  # Braces keep the exponent apart from a name's primes.
                base = f"{{{base}}}"
            return f"{base}^{{{formula(b)}}}"
        case Operator("+" | "-" as op, (a, b)):
            return f"{_latex(a, Level.SUM)} {AT_SUM}{op} {_latex(b, Level.PRODUCT)}"
        case Operator("*", (a, b)):
            return _product(a, b)
        case Operator("/", (a, b)):
            return _quotient(a, b)
    return _condition(tree)


def _call(call: Call) -> str:
    match call:
        case Call(name, at, _, _, (_, *_) as subscripts):
            entry = f"{{{name_latex(name)}}}_{{{','.join(map(formula, subscripts))}}}"
            return f"{entry}({', '.join(map(_latex, at))})" if at else entry
        case Call("P", (event,), ()) if not isinstance(event, Name):
            return _enclosed(_latex(event), r"\mathbb{P}")
        case Call(name, (inside,), ()) if name in ENCLOSURES:
            return _enclosed(_latex(inside), *ENCLOSURES[name])
        case Call("sqrt", (inside,), ()):
            inner = _latex(inside)
            return rf"\sqrt{{{_unbroken(inner)}}}" if _fits(inner) else _enclosed(inner, r"\surd")
        case Call(name, (a, b), ()) if name in ARROWS:
            return f"{_latex(a, Level.OR)} {AT_CONNECTIVE}{ARROWS[name]} {_latex(b, Level.OR)}"
    function = name_latex(call.name)
    if call.name in (*CALLED, *PROPERTIES, *OF_ONE_NUMBER, *MOMENTS):
        function = OPERATORS.get(call.name, rf"\operatorname{{{call.name}}}")
    keywords = [f"{name_latex(key)}{{=}}{_latex(value)}" for key, value in call.keywords]
    arguments = f", {AT_SUM}".join([*map(_latex, call.arguments), *keywords])
    return _enclosed(arguments, function)


def _reduction(tree: Reduction) -> str:
    name, loops = tree.name, tree.loops
    is_narrowed = any(loop.conditions for loop in loops)
    if name == "choice" and not is_narrowed:
        chance = _with_probability(_latex(loops[0].variable), tree.body)
        return rf"{chance}, {AT_CONNECTIVE}\text{{ for }} {_range(name, loops[0])}"
    if name == "mean" and not is_narrowed:
        sizes = (
            rf"\lvert {formula(e.sample)}\rvert" if e.sample else formula(e.count or e)
            for e in loops
        )
        size = r"\,".join(sizes)
        return rf"\frac{{1}}{{{size}}} {_reduction(replace(tree, name='sum'))}"
    # One average inside another is a joint one, but not so a probability or a mean.
    is_joint = name in ("P", "Var", "mean") or (name == "E" and is_narrowed)
    operators = [_loops(name, each) for each in ([loops] if is_joint else [[e] for e in loops])]
    if name in AVERAGES:
        return _enclosed(_latex(tree.body), "".join(operators), r"\lbrack ", r"\rbrack ")
    least = Level.COMPARISON if name in ("all", "any") else Level.PRODUCT
    body = _latex(tree.body, least)
    if _is_a_subscript(name, loops[-1]):
        return rf"{' '.join(operators)}\, {body}"
    return rf"{' '.join(operators)} {AT_RELATION}{body}"


def _is_a_subscript(reduction: str, loop: Loop) -> bool:
    return loop.is_finite or reduction in AVERAGES


def _range(reduction: str, loop: Loop) -> str:
    """One over classes is written ``k < K``, as they count from 0."""
    variable = formula(loop.variable)
    if loop.sample:
        return rf"{variable} \in {formula(loop.sample)}"
    if loop.count and loop.over_samples:
        among = rf"\sim {DISTRIBUTION}" if reduction in AVERAGES else rf"\in {INSTANCES}"
        return f"{variable} {among}^{{{formula(loop.count)}}}"
    if loop.count:
        return formula(Operator("<", (loop.variable, loop.count)))
    return variable + (r" \in \mathbb{R}" if loop.over_reals else "")


def _loops(reduction: str, loops: Sequence[Loop]) -> str:
    """One operator for them all."""
    if _is_a_subscript(reduction, loop := loops[0]):
        each = (part for e in loops for part in (_range(reduction, e), *map(formula, e.conditions)))
        below = r",\,".join(each)
        return rf"{REDUCTIONS[reduction]}_{{{below}}}"
    conditions = [_latex(each, Level.NOT) for each in loop.conditions]
    narrowed = r" \text{ with } " + r" \text{ and } ".join(conditions) if conditions else ""
    return rf"{REDUCTIONS[reduction]} {_range(reduction, loop)}{narrowed}\colon"


def _with_probability(outcome: str, chance: Syntax) -> str:
    return rf"{outcome} {AT_CONNECTIVE}\text{{ with probability }} {_latex(chance, Level.OR)}"


def _condition(tree: Syntax) -> str:
    if links := chain_links(tree):
        rest = [_compared(link.op, link.operands[1]) for link in links]
        return _latex(links[0].operands[0], Level.SUM) + "".join(rest)
    match tree:
        case Operator("and" | "or" as op, ()):
            return r"\mathrm{true}" if op == "and" else r"\mathrm{false}"
        case Operator("and" | "or", (only,)):
            return _latex(only, level(only))
        case Operator("and" | "or" as op, operands):
            joint = f" {AT_CONNECTIVE}{CONNECTIVES[op]} "
            return joint.join(_latex(operand, Level.NOT) for operand in operands)
        case Operator("not", (condition,)):
            return rf"\lnot {_latex(condition, Level.ATOM)}"
        case Operator("if", (Call("chance", (chance,), ()), a, b)):
            then = _with_probability(_latex(a, Level.OR), chance)
            # After text, a minus would be spaced as if it subtracted.
            otherwise = re.sub("^-", "{-}", _latex(b))
            return rf"{then}, {AT_CONNECTIVE}\text{{ else }} {otherwise}"
        case Operator("if", (condition, a, b)):
            then, test = _latex(a, Level.OR), _latex(condition, Level.OR)
            otherwise = rf"{AT_CONNECTIVE}\text{{ else }} {_latex(b)}"
            return rf"{then} {AT_CONNECTIVE}\text{{ if }} {test} {otherwise}"
        case Operator(op, (a, b)) if op in SIGNS:
            return _latex(a, Level.SUM) + _compared(op, b)
    raise TypeError(f"{tree!r} has no LaTeX")


def _compared(op: str, right: Syntax) -> str:
    return f" {AT_RELATION}{RELATIONS[op]} {_latex(right, Level.SUM)}"


def _fits(latex: str) -> bool:
    return visible_width(latex) <= WIDEST_GROUP


def _is_operator(tree: Syntax, op: str) -> bool:
    return isinstance(tree, Operator) and tree.op == op


def _product(a: Syntax, b: Syntax) -> str:
    is_number = isinstance(a, Literal)
    may_have_a_sign = is_number or _is_operator(a, "neg") or _is_operator(a, "*")
    left = _latex(a, Level.SUM if may_have_a_sign else Level.PRODUCT)
    right = _latex(b, Level.POWER)
    # Side by side, two numbers would read as one, and a name before a bracket as a function.
    number_follows = re.match(r"\{?(\d|\\t?frac)", right)
    is_bracketed = right.startswith(("(", r"\Bigl("))
    reads_as_call = is_bracketed and not is_number and not left.endswith(")")
    has_words = r"\mathrm" in left[left.rfind(" ") + 1 :] or right.startswith(r"\mathrm")
    is_flat_quotient = _is_operator(a, "/") and not _is_stacked(left)
    if number_follows or reads_as_call or is_flat_quotient or (has_words and not is_number):
        return rf"{left} {AT_FACTOR}\cdot {right}"
    return rf"{left}{AT_FACTOR}\,{right}"


def _quotient(a: Syntax, b: Syntax) -> str:
    top, bottom = _latex(a), _latex(b)
    if _fits(top) and _fits(bottom):
        fraction = "tfrac" if isinstance(a, Literal) and isinstance(b, Literal) else "frac"
        return rf"\{fraction}{{{_unbroken(top)}}}{{{_unbroken(bottom)}}}"
    if not isinstance(a, Name | Call):
        top = _enclosed(top)
    if not isinstance(b, Name | Call):
        bottom = _enclosed(bottom)
    return f"{top} {AT_FACTOR}/ {bottom}"
