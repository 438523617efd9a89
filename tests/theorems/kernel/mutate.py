"""Mutation testing of the kernel. Mutants exist in memory only, each in a process of its own.

python -m tests.theorems.kernel.mutate LOG [MODULE ...]

LOG records the mutants that were killed, so a second run tries only the others.
"""

import ast
import copy
import importlib
import multiprocessing
import os
import resource
import sys
import types
from itertools import product
from pathlib import Path

import pytest  # noqa: F401  The tests need these, and loading them once is faster.

import tests.theorems.soundness.brute_force  # noqa: F401
import theorems.kernel

MODULES = ["rules", "check", "cases", "algebra", "terms", "binding", "logic", "definedness"]
MODULES += ["witness", "evaluate", "reals", "certificate", "formats.formulas", "formats.roles"]
MODULES += ["class_rules", "existence", "normal_form", "writing_out", "formats.format_2"]
MODULES += ["calculus", "signs", "analysis_rules", "quotients", "boxes"]
MODULES += ["quantifier_rules", "citing", "specialising", "formats.format_4"]
TESTS = ["rules", "check", "cases", "terms", "evaluate", "certificate"]
TESTS += ["class_rules", "normal_form", "writing_out", "analysis_rules", "analysis_at_random"]
QUANTIFIED = ["quantifier_rules", "citing", "formulas_in_witnesses"]  # Reach the last 4 modules.
TESTS += QUANTIFIED
# The tests that are likeliest to kill a module's mutants go first.
NEAREST = {"reals": "evaluate"} | dict.fromkeys(MODULES[-9:-4], "analysis")
NEAREST |= {"existence": "quantifier", "specialising": "formulas", "formats.format_4": "formulas"}
OPERATORS = {
    **{ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Add], ast.Div: [ast.Mult]},
    **{ast.FloorDiv: [ast.Mult], ast.Pow: [ast.Mult], ast.BitOr: [ast.BitAnd]},
    **{ast.BitAnd: [ast.BitOr], ast.And: [ast.Or], ast.Or: [ast.And], ast.Eq: [ast.NotEq]},
    **{ast.NotEq: [ast.Eq], ast.Lt: [ast.LtE, ast.GtE], ast.LtE: [ast.Lt, ast.Gt]},
    **{ast.Gt: [ast.GtE, ast.LtE], ast.GtE: [ast.Gt, ast.Lt], ast.In: [ast.NotIn]},
    **{ast.NotIn: [ast.In], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is]},
}
PAIRS = [("<", "<="), (">", ">="), ("==", "!="), ("and", "or"), ("+", "-"), ("*", "/")]
PAIRS += [("implies", "iff"), ("_N", "_C"), ("true", "false"), ("all", "any"), ("min", "max")]
PAIRS += [("ZERO", "ONE"), ("TRUE", "FALSE"), ("ROUND_FLOOR", "ROUND_CEILING"), ("low", "high")]
OPPOSITE = dict(PAIRS) | {b: a for a, b in PAIRS}


def replacements(node):
    def altered(**fields):
        vars(other := copy.copy(node)).update(fields)
        return other

    match node:
        case ast.Constant(bool(value)):
            yield altered(value=not value)
        case ast.Constant(int(value)):
            yield from (altered(value=value + step) for step in (1, -1))
        case ast.Constant(str(word)) if word in OPPOSITE:
            yield altered(value=OPPOSITE[word])
        case ast.Name(word, ast.Load()) if word in OPPOSITE:
            yield altered(id=OPPOSITE[word])
        case ast.Attribute(_, word) if word in OPPOSITE:
            yield altered(attr=OPPOSITE[word])
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (
                    altered(ops=[*ops[:i], o(), *ops[i + 1 :]]) for o in OPERATORS[type(op)]
                )
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (altered(op=other()) for other in OPERATORS[type(op)])
            yield from getattr(node, "values", ())
        case ast.If() | ast.IfExp():
            yield from (altered(test=ast.Constant(value)) for value in (True, False))
        case ast.Expr(ast.Call()) | ast.Raise() | ast.Assign([ast.Subscript()]):
            yield ast.Pass()


def slots(node):
    """Each place that holds a node, as (dict or list, key). Type annotations are left alone."""
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            many = isinstance(value, list)
            for key, child in enumerate(value) if many else [(field, value)]:
                if isinstance(child, ast.AST):
                    yield (value if many else vars(node)), key
                    yield from slots(child)


def run_tests(module, path, tree):
    """Leaves with status 0 if the tests pass on this tree. They use no fixtures."""
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    try:
        name = f"theorems.kernel.{module}"
        sys.modules[name] = mutant = types.ModuleType(name)
        mutant.__file__ = str(path)
        exec(compile(ast.fix_missing_locations(tree), path, "exec"), vars(mutant))
        nearest = NEAREST.get(module, module)
        files = QUANTIFIED if module in MODULES[-4:] else TESTS
        for file in sorted(files, key=lambda file: not file.startswith(nearest)):
            for title, test in vars(importlib.import_module(f"{__package__}.test_{file}")).items():
                if title.startswith("test_"):
                    for arguments in calls(test):
                        test(**arguments)
    except BaseException:
        os._exit(1)
    os._exit(0)


def calls(test):
    def rows(names, values):
        for value in values:
            row = [value] if isinstance(names, str) else value
            row = value.values if hasattr(value, "marks") else row  # From pytest.param.
            yield list(zip([names] if isinstance(names, str) else names, row, strict=True))

    for choice in product(*(rows(*mark.args) for mark in getattr(test, "pytestmark", ()))):
        yield {name: value for row in choice for name, value in row}


def survives(*arguments):
    process = multiprocessing.get_context("fork").Process(target=run_tests, args=arguments)
    process.start()
    process.join()
    return process.exitcode == 0


def main(log, *modules):
    with Path(log).open("a+", buffering=1) as file:
        file.seek(0)
        killed = set(file.read().splitlines())
        for module in modules or MODULES:
            path = Path(theorems.kernel.__file__).parent / f"{module.replace('.', '/')}.py"
            tree, total, left = ast.parse(path.read_text(encoding="utf-8")), 0, 0
            assert survives(module, path, tree), "the tests fail without a mutation"
            for holder, key in list(slots(tree)):
                for replacement in replacements(node := holder[key]):
                    holder[key] = replacement
                    old, new = (ast.unparse(n).splitlines()[0] for n in (node, replacement))
                    label = f"{module}:{node.lineno}:{node.col_offset}  {old}  ->  {new}"
                    total += 1
                    if label not in killed and survives(module, path, tree):
                        left += 1
                        print(label, flush=True)
                    elif label not in killed:
                        print(label, file=file)
                holder[key] = node
            print(f"{module}: {left} of {total} mutants survive", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
