"""The parts for writing a certificate of format 4 by hand. Each block closes by logic alone."""

import json

FUNCTIONS = ["phi", "psi", "g"]


def by_logic(*moves, also=()):
    facts = [move["name"] for move in moves if "name" in move]
    return {"moves": moves, "signs": [*also, *facts]}


def claim(show, *moves, given=(), steps=(), classes=(), **more):
    shown = {"goal": "show", **by_logic(*moves, also=["goal"])}
    functions = [name for name in FUNCTIONS if f"{name}(x)" not in str([show, given, steps, moves])]
    return {
        "format": 4,
        "name": "n",
        "verdict": "proved",
        "claim": {"given": given, "steps": steps, "show": show},
        "classes": dict(classes),
        "functions": functions,
        "written_out": False,
        "proof": [shown],
        "identities": {},
        **more,
    }


def certificate(show, *moves, lemmas=(), **more):
    return json.dumps(claim(show, *moves, **more) | {"lemmas": lemmas})


def use(label, name=None, **at):
    return {"name": name or label, "use": label, "at": at}


def instantiate(statement, value, name="i"):
    return {"name": name, "instantiate": statement, "at": value}


def choose(statement, value, name="c"):
    return {"name": name, "choose": value, "of": statement}


def general(number, statement, *moves, also=()):
    proof = by_logic(*moves, also=[f"general {number}", *also])
    return {"general": number, "statement": statement, "proof": proof}
