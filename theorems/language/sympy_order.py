"""The order in which the parts of SymPy's ``And`` and ``Or`` are read."""

from theorems.kernel.terms import SIGNS
from theorems.language.syntax import Call, Literal, Operator, Reduction, Syntax, parts
from theorems.language.vocabulary import LOSSES


def in_reading_order(conditions: list[Syntax]) -> list[Syntax]:
    """SymPy sorts the parts of And and Or. Put those that can guard first, and re-join chains."""
    sides = [
        each.operands for each in conditions if isinstance(each, Operator) and each.op in SIGNS
    ]

    def links_before(condition: Syntax) -> int:
        links, start = 0, condition.children[:1]
        while links < len(conditions):
            earlier = [left for left, right in sides if (right,) == start]
            if not earlier:
                break
            links, start = links + 1, (earlier[0],)
        return links

    def order(condition: Syntax) -> tuple[bool, int]:
        may_be_undefined = any(map(_has_a_domain, parts(condition)))
        return may_be_undefined, links_before(condition) if isinstance(condition, Operator) else 0

    return sorted(conditions, key=order)


def _has_a_domain(part: Syntax) -> bool:
    match part:
        case Operator("/", (_, divisor)):
            return not isinstance(divisor, Literal)
        case Operator("**", (_, Literal(power))):
            return power < 0 or power.denominator != 1
        case Operator("**") | Call("sqrt" | "log" | "ln" | "log2" | "chance") | Reduction("choice"):
            return True
        case Call(name):
            return name in LOSSES
    return False
