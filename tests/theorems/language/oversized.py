"""Claims beyond each limit, with the limit that must be named."""

import json

NODES, DIGITS = "100,000 nodes", "1,000 digits"
TWICE = {"d(t)": "t + t"}
LARGE = "d(" * 15 + "f(x)" + ")" * 15  # 65,535 nodes from 49 characters.


def lets(formula, how_many):
    chain = {f"k{i + 1}": formula.format(f"k{i}") for i in range(how_many)}
    return {"let": {"k0": "a", **chain}, "show": f"k{how_many} > 0"}


OVERSIZED = {
    "1 MB": ({"show": "a > 0" + " " * 1_000_000}, "1 MB"),
    "brackets": ({"show": "(" * 101 + "a" + ")" * 101 + " > 0"}, "100"),
    "open brackets": ({"show": "(" * 90_000}, "100"),
    "signs": ({"show": "-" * 90_000 + "a > 0"}, "100"),
    "tower": ({"show": "a**" * 20_000 + "a > 0"}, "100"),
    "nested lets": (lets("abs({})", 2000), "100"),
    "self-application": ({"let": {"k(h)": "h(h)"}, "show": "k(k) > 0"}, "100"),
    "exponent": ({"show": "a**1001 > 0"}, "1,000"),
    "nested exponents": ({"show": "((a**100)**100)**100 > 0"}, "1,000"),
    "squaring lets": (lets("{0}*{0}", 15), "2,000"),
    "9**9**9": ({"show": "9**9**9 > 0"}, "1,000"),
    "digits": ({"show": "1e999999 > 0"}, DIGITS),
    "small number": ({"show": "1e-999999 > 0"}, DIGITS),
    "long number": ({"show": "9" * 900_000 + " > 0"}, DIGITS),
    "power's digits": ({"show": "(9**999)**999 > 0"}, "1,000"),
    "product's digits": ({"show": "1e999*1e999 > 0"}, DIGITS),
    "tokens": ({"show": "a+" * 400_000 + "a > 0"}, NODES),
    "doubling lets": (lets("{0} + {0}", 40), NODES),
    "doubling arguments": ({"let": TWICE, "show": f"d({LARGE}) > 0"}, NODES),
    "many averages": ({"let": TWICE, "show": " and ".join([f"E({LARGE}) > 0"] * 500)}, NODES),
    "many hypotheses": ({"let": TWICE, "given": [f"{LARGE} > 0"] * 500, "show": "True"}, NODES),
    "nested chains": ({"show": "0 < " + "ind(0 < " * 40 + "a" + " < 1)" * 40}, NODES),
    "a let that is only passed": (
        {"let": {"k(t)": "ind(0 < " * 40 + "t" + " < 1)" * 40, "m(g)": "1"}, "show": "m(k) > 0"},
        NODES,
    ),
}


def as_toml(keys):
    def spelt(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{spelt(k)} = {spelt(v)}" for k, v in value.items()) + "}"
        return json.dumps(value, ensure_ascii=False)

    return "[[claim]]\n" + "".join(f"{key} = {spelt(value)}\n" for key, value in keys.items())
