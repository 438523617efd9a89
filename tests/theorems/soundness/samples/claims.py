"""Random claims with draws and samples. Nothing here imports the product.

Most come from a valid template with random terms in it, and about half of those are then spoilt.
Three shapes are made otherwise:

noise model
    A template with its own draws, against their chances in closed form.
exact
    A random average over a few coins with known chances, against its value or one that is near.
late
    A claim that holds for every small sample, and is known to fail for a larger one.
"""

import re
from contextlib import suppress
from fractions import Fraction
from random import Random

from tests.theorems.soundness.brute_force import NoValue
from tests.theorems.soundness.samples.meaning import TooMuchWork, World
from tests.theorems.soundness.samples.noise_models import LATE, LATE_TAILS, NOISE_MODELS
from tests.theorems.soundness.samples.reading import Drawn
from tests.theorems.soundness.samples.templates import SHAPES
from tests.theorems.soundness.samples.terms import Noise, Terms, random_noise

SHARES = {name: share for name, (share, _) in SHAPES.items()}
SHARES |= {"noise model": 9, "exact": 4, "late": 2}
LETS = {"R[k]": "E({})", "emp[k](S)": "mean({} for x in S)"}
LOSSES = ["loss[k](x)"] * 3 + ["loss[k](x)*U1(x)", "abs(loss[k](x) - U1(x))"]
# What is assumed of each name that a claim has.
RANGES = {name: f"0 <= {name}(x) <= 1" for name in ("f", "eta", "q")}
RANGES |= {"p": "0 <= p <= 1", "rho": "0 <= rho <= 1/2", "T": "stochastic(T)"}
RANGES |= {"post": "simplex(post)", "prior": "simplex(prior)"}
RANGES["loss"] = "all(0 <= loss[k](x) <= 1 for k in range(H))"
RANGES["s"] = "all(0 <= s(S, x) <= 1 for S in samples(n))"
# An order alone does not make a name a class.
ORDERED = {r"[<>]=? label": "any(label(x) == j for j in range(K))"}
ORDERED[r"best\(S\) [<>]=? k"] = "all(any(best(S) == k for k in range(H)) for S in samples(n))"
SWAPS = [("<=", "<"), (">=", ">"), ("==", "<="), ("<=", ">="), ("sum", "mean"), ("max", "min")]
SWAPS += [("all", "any"), ("and", "or"), ("prod", "min"), ("+", "-"), ("y_bar", "y"), ("f", "eta")]
SPOILT, SWAPPED, FORGOTTEN, FIXED_SIZE = 0.55, 0.08, 0.02, 0.15


def _has(name, text):
    return re.search(rf"\b{name}\b", text) is not None


def _with_alternatives(template, random, is_spoilt):
    """If it is spoilt, one ``<<...>>`` takes another of its alternatives than the first."""
    pieces = re.split(r"<<(.*?)>>(?!>)", template)
    wrong = random.randrange(1, len(pieces), 2) if is_spoilt and len(pieces) > 1 else None
    for place in range(1, len(pieces), 2):
        first, *others = re.split(r" \|(?= )", pieces[place])
        pieces[place] = random.choice(others).removeprefix(" ") if place == wrong else first
    return "".join(pieces)


def _swapped(text, random):
    places = [
        (match, new)
        for pair in SWAPS
        for old, new in (pair, pair[::-1])
        for match in re.finditer(rf"(?<![\w<>=!]){re.escape(old)}(?![\w=])", text)
    ]
    if not places:
        return text
    match, new = random.choice(places)
    return text[: match.start()] + new + text[match.end() :]


def _needed(table, text):
    """The definitions that the text mentions, directly or through later ones."""
    needed = {}
    for head, body in reversed(table.items()):
        if _has(re.match(r"\w+", head)[0], text):
            needed, text = {head: body} | needed, f"{text}; {body}"
    return needed


def assembled(text, draw=(), let=(), shape="", forgets=lambda: False):
    """The claim ``"hypothesis; hypothesis => conclusion"``, with the ranges of its names."""
    *given, show = re.split("; | => ", text.replace("~", "for S in samples(n)"))
    let = _needed(dict(let), text)
    draw = _needed(dict(draw), "; ".join([text, *let.values()]))
    everything = "; ".join([text, *let.values(), *draw.values()])
    # That of the losses also says how many models there are.
    names = [name for name in RANGES if _has(name, everything)]
    ranges = [RANGES[name] for name in names if name == "loss" or not forgets()]
    ranges += [sort for pattern, sort in ORDERED.items() if re.search(pattern, everything)]
    minimised = "emp[k](S)" if "emp[k](S)" in let else None
    return Drawn(show, ranges + given, draw, let, minimised=minimised, shape=shape)


def _exact(random):
    chances = [random.choice(("1/2", "1/3", "3/4", "1/5", "1")) for _ in range(3)]
    second = random.choice(["{1}", "{1} if z(x) == 1 else {2}", "z(x)*{2}"]).format(*chances)
    draw = {"z(x)": f"ind(chance({chances[0]}))", "w(x)": f"2 if chance({second}) else -1"}
    size = random.choice("1223")
    noise = Noise(draw, ("z(@)",), ("w(@)", "z(@)*w(@)"), ("w(@) < 0", "z(@) == 1"))
    while True:
        body = Terms(random, noise).filled(random.choice(("E(Z1(S) ~)", "P(Q1(S) ~)")))
        body = body.replace("~", f"for S in samples({size})").replace("range(n)", f"range({size})")
        body = re.sub(r"\b[ab]\b", "(1/2)", body)
        drawn = assembled(f"{body} == 0", draw)
        with suppress(KeyError, NoValue, TooMuchWork):  # It is drawn again if it has an unknown.
            value = World(drawn, [Fraction(1)], lambda _, *key: {}[key]).of(body)
            value += random.choice((0, 0, 0, Fraction(1, 1000), Fraction(-1, 1000)))
            relation = random.choice(("==", "==", "<=", ">=", "<"))
            return assembled(f"{body} {relation} {value}", draw, shape="exact")


def late(template, limit):
    return assembled(template.replace("N", str(limit)), {"z(x)": "ind(chance(1/2))"}, shape="late")


def _of_one_size(text, random):
    """``n`` is fixed by a hypothesis, or is bounded."""
    bound = random.choice(("n == 1", "n == 2", "n == 2", "n == 3", "n <= 2", "n >= 2"))
    return f"{bound}; {text}" if " => " in text else f"{bound} => {text}"


def draw(seed):
    random = Random(f"samples {seed}")
    (shape,) = random.choices(list(SHARES), SHARES.values())
    if shape == "exact":
        return _exact(random)
    if shape == "late":
        return late(random.choice([*LATE, *LATE_TAILS]), random.choice((8, 20, 20, 50)))
    is_spoilt = random.random() < SPOILT
    if shape == "noise model":
        draws, template = random.choice(NOISE_MODELS)
        noise = Noise({h: _with_alternatives(b, random, is_spoilt) for h, b in draws.items()})
    else:
        noise, template = random_noise(random), random.choice(SHAPES[shape][1])
    terms = Terms(random, noise)
    text = terms.filled(_with_alternatives(template, random, is_spoilt))
    loss = terms.filled(random.choice(LOSSES))
    if random.random() < SWAPPED:
        text = _swapped(text, random)
    if "~" in text and "n ==" not in text and random.random() < FIXED_SIZE:
        text = _of_one_size(text, random)
    let = {head: body.format(loss) for head, body in LETS.items()}
    return assembled(text, noise.draw, let, shape, lambda: random.random() < FORGOTTEN)
