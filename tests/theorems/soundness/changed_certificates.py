"""Random single changes to the stored certificates, and damage to their text.

python -m tests.theorems.soundness.changed_certificates [CHANGES [DAMAGED]]
"""

import json
import re
import sys
from collections import Counter
from fractions import Fraction
from random import Random

from tests.theorems.kernel.writing import STORED
from tests.theorems.soundness.brute_force import Point
from tests.theorems.soundness.judge import search
from tests.theorems.soundness.random_claims import Drawn
from tests.theorems.soundness.reading import tree_of
from theorems import recheck
from theorems.engine import tasks
from theorems.kernel.formulas import read
from theorems.kernel.proof import Conjecture
from theorems.kernel.rejection import Rejected

TOKEN = re.compile(r"\d+|[<>=!]=?|\*\*?|[-+/]|\w+")
FAMILIES = [["<", "<=", "==", "!=", ">=", ">"], ["+", "-", "*", "/"], ["and", "or"]]
FAMILIES += [["min", "max"], ["abs", "sign", "E", "exp", "log", "sqrt"], ["x", "y", "x2", "y1"]]
JUNK = [None, True, -1, 1.5, float("nan"), "", "0", "goal", "1/0", "a > 0", [], [[]], {}, 10**400]


def places(value):
    """Each (container, key) inside a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def retyped(text, random):
    tokens = list(TOKEN.finditer(text))
    token = random.choice(tokens)
    if token[0].isdigit():
        others = [str(int(token[0]) + 1), str(int(token[0]) - 1), f"-{token[0]}", "0"]
    else:
        names = [t[0] for t in tokens if t[0].isidentifier()] + ["a", "1"]
        others = next((family for family in FAMILIES if token[0] in family), names)
    return text[: token.start()] + random.choice(others) + text[token.end() :]


def changed(original, random):
    """One token, dropped entry, dropped case or verdict. Two in five are in the claim."""
    file = json.loads(original)
    holder, key = random.choice(list(places(file["claim"] if random.random() < 0.4 else file)))
    value = holder[key]
    if key == "verdict":
        holder[key] = random.choice(["proved", "refuted", "vacuous", "ill-defined"])
    elif isinstance(value, dict) and "split" in value:
        holder[key] = value[random.choice(["true", "false"])]
    elif isinstance(value, int):
        holder[key] = not value if isinstance(value, bool) else value + random.choice([-1, 1])
    elif isinstance(value, str) and random.random() < 0.9:
        holder[key] = retyped(value, random)
    else:
        del holder[key]
    return json.dumps(file)


def damaged(original, random):
    """A value of the wrong type, or bytes that are cut, lost or overwritten."""
    if random.random() < 0.6:
        holder, key = random.choice(list(places(file := json.loads(original))))
        holder[key] = random.choice(JUNK)
        return json.dumps(file)
    data, start = original.encode(), random.randrange(len(original))
    tail = random.choice([b"", data[start + 1 :], data[start + 9 :]])
    return data[:start] + random.choice([b"", random.randbytes(1)]) + tail


def confirm(file):
    """Assert the verdict without the checker: on the witness, or by brute force and by Z3."""
    claim, verdict = file["claim"], file["verdict"]
    given, steps = ([tree_of(text) for text in claim[key]] for key in ("given", "steps"))
    drawn = Drawn("", dict(enumerate(given)), steps, tree_of(claim["show"]), {})
    if verdict in ("refuted", "ill-defined"):
        atoms, constants = file["witness"]["atoms"], file["witness"]["constants"]
        point = Point(
            {name: Fraction(value) for name, value in constants.items()},
            [Fraction(atom["weight"]) for atom in atoms],
            {f: [Fraction(atom["values"][f]) for atom in atoms] for f in atoms[0]["values"]},
        )
        wanted = "counterexample" if verdict == "refuted" else "undefined"
        assert wanted in point.findings(given, steps, drawn.show), file
        return
    if verdict == "vacuous":
        drawn = Drawn("", drawn.given, [], tree_of("False"), {})
        claim = {**claim, "steps": [], "show": "False"}
    assert set(search(drawn)) <= {"example"}, file
    given, steps = (tuple(map(read, claim[key])) for key in ("given", "steps"))
    *_, result = tasks.check(Conjecture(given, steps, read(claim["show"])), 60, 0)
    assert result.verdict in (verdict, "vacuous"), file


def trial(alter, count, stored=STORED, confirm=confirm):
    """How many altered certificates met each fate. Anything but Rejected is a crash."""
    random, fates, confirmed = Random(0), Counter(), set()
    while fates.total() < count:
        original = random.choice(list(stored.values()))
        if (content := alter(original, random)) == original:
            continue
        try:
            recheck(content)
        except Rejected:
            fates["rejected"] += 1
            continue
        before, after = json.loads(original), json.loads(content)
        if all(before[key] == after[key] for key in ("claim", "verdict")):
            fates["accepted for the same claim"] += 1
            continue
        if content not in confirmed:
            confirm(after)
            confirmed.add(content)
        fates["accepted for another claim, and confirmed"] += 1
    return fates


if __name__ == "__main__":
    for alter, count in zip((changed, damaged), sys.argv[1:] or [1000, 10_000], strict=False):
        print(alter.__name__, dict(trial(alter, int(count))), flush=True)
