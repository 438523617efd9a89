"""The parts for writing a certificate of format 5 by hand. Each block closes by logic alone."""

import json

from tests.theorems.kernel import writing_4
from tests.theorems.kernel.writing_4 import by_logic

TAKES = {"near": ["instance"] * 2, "s": ["number", "instance"], "loss": ["class", "number"]}
TABLES = {"classes": {"j": "K", "k": "K", "h": "K"}, "functions": ["phi", *TAKES], "takes": TAKES}
# No finite distribution need share this average, so no other exists for that reason.
TIES = "E(ind(f(x) == f(x2))) >= 0"


def claim(show, *moves, **more):
    return writing_4.claim(show, *moves) | TABLES | {"format": 5} | _rest(show, **more)


def _rest(show, given=(), steps=(), **more):
    return {"claim": {"given": given, "steps": steps, "show": show}, **more}


def certificate(show, *moves, lemmas=(), **more):
    return json.dumps(claim(show, *moves, **more) | {"lemmas": lemmas})


def axiom(name, *of):
    return {"name": "a", "axiom": name, "of": of}


def have(statement, *moves, also=(), name="e"):
    return {"name": name, "have": statement, "proof": by_logic(*moves, also=[name, *also])}


def lifting(whole, op, *at, moves=()):
    return {"name": "l", "lift": [whole], "is": op, "at": at, "proof": by_logic(*moves, also=["l"])}
