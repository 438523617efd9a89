"""What there is to say about a formula for a worst case, and about a condition for a claim."""

from collections.abc import Iterator, Mapping

from theorems.kernel.families import Family
from theorems.kernel.terms import FALSE, TRUE, Term
from theorems.language.printer import as_written, text
from theorems.language.syntax import Call, Name, Operator, Syntax
from theorems.plain import PlainBoundResult, PlainWhenResult, Solution
from theorems.report.lines import EQUALS, Line, Phrase, indented, joined

A_GUESS = "a guess, which is not proved:  "


def head(family: Family, name: str) -> Syntax:
    subscripts = tuple(Name(each.name) for each in family.subscripts.get(name, ()))
    return Call(name, (), subscripts=subscripts) if subscripts else Name(name)


def formula_lines(result: PlainBoundResult) -> list[Line]:
    problem, solution = result.bound, result.solution
    names = joined(([Name(name)] for name in problem.in_terms_of), " and ")
    if solution.guess is None:
        return [Line(["no formula in ", *names, " was found"])]
    op, extreme = ("<=", "maximum") if problem.direction == "maximize" else (">=", "minimum")
    statement = Operator(op, (problem.objective.written, as_written(solution.guess)))
    if not solution.is_proved:
        return [Line([A_GUESS, statement])]
    scope = ["   for all distributions and every ", *names, f"; {_trust(solution)}"]
    if not solution.is_sharp:
        return [Line([statement, *scope])]
    attained = Line([f"this is the {extreme} for every ", *names, ", attained at:"])
    return [Line([statement, *scope]), attained, *_cases(solution)]


def condition_lines(result: PlainWhenResult) -> list[Line]:
    solution, name = result.solution, Name(str(result.claim.solve_for))
    if solution.guess is None:
        return [Line(["no condition on ", name, " was found"])]
    condition = as_written(solution.guess)
    if not solution.is_proved:
        return [Line([A_GUESS, condition])]
    scope = f"   (for all distributions; {_trust(solution)})"
    if solution.guess == TRUE:
        return [Line(["it holds for every allowed ", name, scope])]
    if solution.guess == FALSE:
        return [Line(["it fails for every allowed ", name, ", at:"]), *_cases(solution)]
    lines = [
        Line([f"it holds {'if and only if' if solution.is_sharp else 'if'}  ", condition, scope])
    ]
    if solution.cases:
        lines += [Line(["for every other allowed ", name, " it fails at:"]), *_cases(solution)]
    return lines


def _trust(solution: Solution) -> str:
    return "certified" if solution.certificate else "rests on Z3"


def _cases(solution: Solution) -> list[Line]:
    if len(solution.cases) == 1:
        return indented(map(Line, _family(solution.cases[0].family)))
    lines = []
    for position, (condition, family) in enumerate(solution.cases):
        where: Phrase = ["or else where " if position else "where ", as_written(condition), ":"]
        lines.append(Line(["elsewhere:"] if condition == TRUE else where))
        lines += indented(map(Line, _family(family)))
    return indented(lines)


def _family(family: Family) -> Iterator[Phrase]:
    def assigned(formulas: Mapping[str, Term]) -> Phrase:
        return joined([head(family, name), EQUALS, as_written(f)] for name, f in formulas.items())

    for group in family.named_classes:
        names = joined([Name(each.name)] for each in group)
        yield [*names, " are any distinct classes" if group[1:] else " is any class"]
    if family.constants:
        yield assigned(family.constants)
    for number, (weight, values) in enumerate(zip(family.weights, family.values, strict=True), 1):
        if values:
            yield [f"atom {number}, weight ", as_written(weight), ":  ", *assigned(values)]
    if family.at and len(family.weights) > 1:
        yield ["at ", *joined([Name(name), f" = atom {i + 1}"] for name, i in family.at.items())]


def family_dict(condition: Term, family: Family) -> dict[str, object]:
    def formulas(terms: Mapping[str, Term]) -> dict[str, str]:
        return {text(head(family, name)): text(term) for name, term in terms.items()}

    atoms = zip(family.weights, family.values, strict=True)
    return {
        "where": text(condition),
        "constants": formulas(family.constants),
        "atoms": [{"weight": text(weight), "values": formulas(values)} for weight, values in atoms],
        "at": dict(family.at),
        "classes": [[each.name for each in group] for group in family.named_classes],
    }
