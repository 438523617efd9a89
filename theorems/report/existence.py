"""What a claim assumes of its averages, in words."""

from theorems.kernel.binding import body_at
from theorems.kernel.existence import assumed_by
from theorems.kernel.terms import Average, Binder, Sort, Term, Variable
from theorems.language.claim import PlainClaim
from theorems.language.printer import class_name, instance_names, number_name, sample_name
from theorems.language.syntax import Name
from theorems.report.folding import Folder
from theorems.report.lines import Line, Phrase, joined


def existence_lines(claim: PlainClaim) -> list[Line]:
    """Each average exists wherever the hypotheses or the conclusion reach it."""
    folder = Folder(claim)
    assumed = assumed_by(each.term for each in (*claim.given, claim.show))
    return [Line(_phrase(each, folder), 1) for each in assumed]


def _phrase(statement: Term, folder: Folder) -> Phrase:
    names, guards = list[str](), list[Term]()
    while not (isinstance(statement, Binder) and statement.reduction == "exists"):
        if isinstance(statement, Binder):
            names.append(_name(statement.ranges_over, {*folder.taken, *names}))
            variable = Variable(names[-1], statement.ranges_over, statement.count)
            statement = body_at(statement, variable)
        else:
            guard, statement = statement.operands
            guards.append(guard)
    if statement.count:
        average = Binder("E", Sort.SAMPLE, statement.count, statement.body)
    else:
        average = Average(statement.binds, statement.body)
    phrase: Phrase = [folder.named(average)]
    if names:
        phrase += ["  for every ", *joined([Name(name)] for name in names)]
    if guards:
        phrase += ["  where ", *joined(([folder.named(each)] for each in guards), " and ")]
    return phrase


def _name(sort: Sort, taken: set[str]) -> str:
    if sort is Sort.INSTANCE:
        return instance_names(1, taken)[0]
    if sort is Sort.SAMPLE:
        return sample_name(taken)
    return class_name(taken) if sort is Sort.CLASS else number_name(taken)
