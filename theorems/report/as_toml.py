"""A claim as a table that can be pasted into a claim file."""

from collections.abc import Sequence
from textwrap import dedent

from theorems.kernel.names import names_in, unknowns
from theorems.language.citations import Cited
from theorems.language.claim import PlainClaim
from theorems.language.printer import text
from theorems.language.reader import Statement


def as_toml(claim: PlainClaim) -> str:
    lines = ["[[claim]]", f"name = {_string(claim.name)}"]
    if functions := [f for f in unknowns(claim.conjecture.terms) if f in claim.sorts.functions]:
        lines.append(f"functions = [{', '.join(map(_string, functions))}]")
    fixed = claim.sorts.fix & names_in(each.term for each in claim.statements)
    for key, names in (("instances", claim.sorts.instances), ("fix", fixed)):
        if names:
            lines.append(f"{key} = [{', '.join(map(_string, sorted(names)))}]")
    for each in claim.let.values():
        table = "draw" if each.is_draw else "let"
        lines.append(f"{table}.{_key(text(each.head))} = {_string(text(each.body))}")
    lines += _statements("given", claim.own_given)
    if claim.uses:
        lines.append(f"uses = [{', '.join(map(_use, claim.uses))}]")
    lines += [*_statements("steps", claim.own_steps), f"show = {_string(str(claim.show))}"]
    if claim.chains:
        rows = dedent(claim.proof).strip().splitlines()
        lines += ['proof = """', *(_string(row)[1:-1] for row in rows), '"""']
    return "\n".join(lines) + "\n"


def _statements(key: str, statements: Sequence[Statement]) -> list[str]:
    names = [each.name for each in statements]
    if any(each.named for each in statements) and len(set(names)) == len(names):
        return [f"{key}.{_key(each.name)} = {_string(str(each))}" for each in statements]
    return [f"{key} = [{', '.join(_string(str(s)) for s in statements)}]"] if statements else []


def _use(use: Cited) -> str:
    replaced = (f"{_key(text(each.head))} = {_string(text(each.body))}" for each in use.written)
    return f"{{ {', '.join([f'claim = {_string(use.claim.name)}', *replaced])} }}"


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else _string(name)


def _string(content: str) -> str:
    escaped = content.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
