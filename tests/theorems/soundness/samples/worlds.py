"""Random worlds for a claim with draws and samples. A name's spelling steers its values."""

import re
from contextlib import suppress
from fractions import Fraction
from random import Random

from tests.theorems.soundness.brute_force import NoValue, TooClose
from tests.theorems.soundness.samples.meaning import Instance, TooMuchWork, World
from tests.theorems.soundness.samples.reading import INSTANCE

WORK = 150_000  # Nodes evaluated for one claim.
SHARES_OF_A_WORLD = (0.01, 0.05, 0.25)  # The most of that work, in each third of a search.
COST_OF_A_WORLD = 60


def _numbers(text):
    return [Fraction(each) for each in text.split()]


ENDS, UNIT = _numbers("0 1"), _numbers("0 1 0 1 1/2 1/2 1/4 3/4 1/10 9/10 1/3")
POSITIVE = _numbers("1/2 1/2 1/4 3/4 1 1/10 9/10 1/3 2/5 2/3 3/2 2 9")
ANYWHERE = _numbers("0 1 -1 2 -2 1/2 -1/2 3 1/4")
LIKELY = dict.fromkeys(("t", "lam", "eps", "gamma", "delta"), POSITIVE)
LIKELY |= dict.fromkeys(("a", "b", "g", "theta", "u", "A", "L"), ANYWHERE)
LIKELY |= dict.fromkeys(("rho", "rho_pos", "rho_neg"), _numbers("0 1/10 1/4 1/4 1/3 2/5 1/2 1"))
IN_THE_UNIT = ("f", "eta", "p", "q", "s", "loss", "post", "prior", "T")
LIKELY["h"] = _numbers("-1 1")
SIZES = {"n": [1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 7], "m": [1, 1, 2, 2, 3], "K": [1, 2, 2, 2, 3]}
SIZES["H"] = [1, 2, 2, 2, 3, 4]
ATOMS = [1, 2, 2, 2, 2, 3]


def _distribution(random, size):
    shares = [1] * size if random.random() < 0.3 else random.choices((0, 1, 1, 2, 3, 9), k=size)
    shares[random.randrange(size)] += not any(shares)
    return [Fraction(share, sum(shares)) for share in shares]


class Tables:
    """Fills a world's tables as they are read. A wild one heeds no range for one name.

    In one that overfits, each model fits one atom alone, and ``s`` knows its sample's atoms.
    """

    def __init__(self, drawn, random):
        self.drawn, self.random, self.rows = drawn, random, {}
        self.simplices = re.findall(r"(?:simplex|stochastic)\((\w+)\)", drawn.text)
        names = sorted(set(re.findall(r"[A-Za-z]\w*", drawn.text)) & {*LIKELY, *IN_THE_UNIT})
        self.wild = random.choice(names) if names and random.random() < 0.25 else None
        self.is_extreme, self.is_clever = random.random() < 0.4, random.random() < 0.7
        self.overfits = random.random() < 0.2

    def __call__(self, world, name, *arguments):
        random = self.random
        if self.overfits and name == "H":
            return Fraction(len(world.weights))
        if self.overfits and name == "loss":
            return Fraction(arguments[0] != arguments[1])
        if self.overfits and name == "s" and type(arguments[0]) is tuple:
            return Fraction(any(member.atom == arguments[1] for member in arguments[0]))
        if name in SIZES:
            fixed = re.findall(rf"(?:^|; ){name} == (\d+)(?=;|$)", "; ".join(self.drawn.given))
            return Fraction(random.choice(fixed or SIZES[name]))
        if INSTANCE.fullmatch(name):
            return Instance(random.randrange(len(world.weights)))
        if name in self.drawn.counts:
            return self._class(world, range(world.count(self.drawn.counts[name])), arguments)
        if name == self.wild:
            return random.choice(ANYWHERE)
        if name in self.simplices:
            last = 1 if f"stochastic({name})" in self.drawn.text else 0
            row = (name, *arguments[:last], *arguments[last + 1 :])
            if row not in self.rows:
                self.rows[row] = _distribution(random, world.count("K"))
            return self.rows[row][int(arguments[last])]
        return random.choice(LIKELY.get(name, ENDS if self.is_extreme and arguments else UNIT))

    def _class(self, world, classes, arguments):
        classes = self.random.sample(classes, len(classes))
        is_learner = arguments and type(arguments[0]) is tuple
        if is_learner and self.is_clever and self.drawn.minimised:
            with suppress(NoValue):
                return min(
                    classes, key=lambda k: world.of(self.drawn.minimised, k=k, S=arguments[0])
                )
        return classes[0]


def random_world(drawn, random, work):
    weights = _distribution(random, random.choice(ATOMS))
    return World(drawn, weights, Tables(drawn, random), work)


def search(drawn, given=None, work=WORK, enough=()):
    """For each kind of finding, the first world that shows it. One that is ``enough`` ends it."""
    random, found = Random(0), {}
    for share in SHARES_OF_A_WORLD:
        left = work / len(SHARES_OF_A_WORLD)
        while left > 0 and found.keys().isdisjoint(enough):
            world = random_world(drawn, random, share * WORK)
            with suppress(TooClose, TooMuchWork):
                for finding in world.findings(given):
                    found.setdefault(finding, world)
            left -= share * WORK - world.work + COST_OF_A_WORLD
    return found
