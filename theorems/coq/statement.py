"""The part of an exported file that has to be read: a module in the words of ``Spec.v``."""

from collections.abc import Sequence
from typing import NamedTuple

from theorems.coq.claimed import Claimed
from theorems.coq.identifiers import SAMPLING_WORDS, commented, identifier
from theorems.coq.layout import WIDTH, wrapped
from theorems.coq.lets import Lets
from theorems.coq.printing import LOOSEST
from theorems.coq.readable import Readable, grouped
from theorems.coq.scope import Script
from theorems.coq.setting import Setting
from theorems.kernel.proof import SHOW, Label, Part
from theorems.kernel.terms import Term
from theorems.language.claim import PlainClaim
from theorems.language.draws import draw_of
from theorems.language.reader import Statement
from theorems.language.syntax import names_in

_GUARDS = [
    "(* In an average over instances, a draw has become a weighted sum of its outcomes. *)",
    "(* A hypothesis on the chances of a draw, [1 / ind c > 0], assumes nothing. *)",
    "(* It is defined just where [c] holds, which says that they are a distribution. *)",
]


class Stated(NamedTuple):
    """The module ``Claim``, the variables of its ``statement``, and its other definitions."""

    lines: Script
    variables: list[str]
    definitions: list[str]


def stated(claimed: Claimed, setting: Setting, claim: PlainClaim | None) -> Stated:
    """Without the ``claim``, there are no lets and no names for the hypotheses."""
    lets, written = Lets(claim), _as_written(claim)
    uses = {
        label: claim.let[each.of_draw].uses if claim and each.of_draw else names_in(each.written)
        for label, each in written.items()
    }
    every_name = lets.behind([name for each in uses.values() for name in each])
    if claim and claim.points.marks and setting.has_samples:
        uses[SHOW] = every_name  # It supposes the hypotheses about what is fixed.
    has_products = any(part.op == "prod over" for term in claimed.terms for part in term.parts)
    reserved = SAMPLING_WORDS if setting.has_samples or has_products else ()
    printer = Readable(setting, lets, every_name, reserved)

    def text(label: Label, term: Term, level: int) -> str:
        return printer.written(term, uses.get(label, every_name), level)

    with printer.seeing(every_name):
        hypotheses = setting.assumed(printer)
    for number, (label, term) in enumerate(claimed.hypotheses.items(), 1):
        name = f"average {number} exists" if label in claimed.exists else _name(label, written)
        hypotheses.append((name, text(label, term, LOOSEST)))
    alone = len(claimed.conclusions) == 1
    conclusions = {
        _name(label, written): text(label, term, LOOSEST if alone else 79)
        for label, term in claimed.conclusions.items()
    }
    space, distribution, own = setting.declared(printer)
    lines = [_variables(each) for each in (space + distribution, own) if each]
    if setting.draws:
        instance = f"Notation {printer.instances} := (Labelled X {printer.labels})."
        lines[:1] = [
            _variables(space),
            *_labels(setting, claim),
            instance,
            _variables(distribution),
        ]
    lines += [""] * bool(printer.definitions)
    for head, rest in printer.definitions.values():
        lines += [f"{head} {rest}"] if len(head + rest) < WIDTH - 2 else [head, f"  {rest}"]
    lines += ["", *_GUARDS * any(each.of_draw for each in written.values())]
    lines += _definition(hypotheses, conclusions, printer.taken)
    body = [part for line in lines for part in wrapped(f"  {line}")]
    return Stated(
        ["Module Claim.", "Section Unknowns.", *body, "End Unknowns.", "End Claim."],
        setting.variables(printer),
        list(printer.definitions),
    )


def _variables(typed: Sequence[tuple[str, str]]) -> str:
    return f"Variables {' '.join(grouped(typed))}."


def _labels(setting: Setting, claim: PlainClaim | None) -> Script:
    """Comments that say which is which."""
    lines = []
    for number, draw in enumerate(setting.draws):
        name = f"of {draw_of(draw)}" if claim else draw.name
        kind = "choice" if draw.count else "coin"
        lines.append(f"(* Label {number} is {'a' if claim else 'the'} {kind} {commented(name)}. *)")
    return lines


def _as_written(claim: PlainClaim | None) -> dict[Label, Statement]:
    if claim is None:
        return {}
    return {label: each for label, each in claim.by_label.items() if label.part is not Part.STEP}


def _name(label: Label, written: dict[Label, Statement]) -> str:
    own = written.get(label.subject)
    name = "the conclusion" if label.subject == SHOW else str(label.subject)
    name = own.name if own and (own.named or own.of_draw) else name
    return f"{name} {'are' if own and own.of_draw else 'is'} defined" if label.definedness else name


def _definition(
    hypotheses: Sequence[tuple[str, str]], conclusions: dict[str, str], taken: set[str]
) -> Script:
    lines = ["Definition statement : Prop :=", *["  forall"] * bool(hypotheses)]
    for position, (name, text) in enumerate(hypotheses, 1):
        word = identifier(name, taken)
        taken = {*taken, word}
        lines.append(f"    ({word} : {text}){',' * (position == len(hypotheses))}")
    for position, (name, text) in enumerate(conclusions.items(), 1):
        lines += [f"  (* {commented(name)} *)"] * (len(conclusions) > 1)
        lines.append(f"  {text}" + ("." if position == len(conclusions) else " /\\"))
    return lines
