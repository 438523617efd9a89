"""Random draws, and random terms about an instance or a sample, as text.

In a term about an instance, ``@`` stands for the instance. In one about a sample, ``#`` does.
"""

import re
from typing import NamedTuple


class Noise(NamedTuple):
    """The draws; terms from 0 to 1, other numbers, and conditions, all of which mention a draw."""

    draw: dict
    shares: tuple = ()
    numbers: tuple = ()
    conditions: tuple = ()


SIGN = "1 if chance(eta(x)) else -1"
FLIPS = [
    "-y(x) if chance(rho) else y(x)",
    "-y(x) if chance(q(x)) else y(x)",
    "-y(x) if chance(rho if y(x) == 1 else p) else y(x)",
    "(-1 if chance(rho) else 1) if y(x) == 1 else (1 if chance(p) else -1)",
    "-1 if y(x) == 1 and chance(rho) else y(x)",
    "y(x)*(1 - 2*ind(chance(rho*(1 + y(x))/2)))",
    "y(x)",
    SIGN,
]
COINS = ["1 if chance(p) else 0", "ind(chance(eta(x)))", "ind(chance(1/2))", "ind(chance(1/3))"]
COINS += ["ind(not chance(p*eta(x)))", "ind(chance(1))", "ind(chance(0))", "f(x)*ind(chance(p))"]
COINS += ["ind(chance(p) and chance(p))", "ind(chance(p) or chance(eta(x)))"]
COINS += ["(ind(chance(p)) + ind(chance(p)))/2", "ind(chance(p if chance(1/2) else eta(x)))"]
COINS += ["ind(iff(chance(p), chance(1/4)))", "ind(chance(E(eta(x2))))"]
COINS += ["ind(0 <= g(x) <= 1 and chance(g(x)))", "ind(chance(2*p)) if p <= 1/2 else 1"]
COINS += ["ind(chance(min(1, abs(g(x)))))", "ind(chance(p/(1 + p)))"]
DOUBTFUL = ["ind(chance(2*p))", "ind(chance(g(x)))", "ind(chance(p + eta(x)))", "ind(chance(p/p))"]
DOUBTFUL += ["ind(chance(g(x)) and 0 <= g(x) <= 1)", "ind(chance(1) or chance(2*p))"]
CLASSES = ["choice(post[j](x) for j in range(K))", "choice(prior[j] for j in range(K))"]
CLASSES += ["choice(1/K for j in range(K))", "choice((prior[j] + 1/K)/2 for j in range(K))"]
RELABELLED = ["choice(T[c(x), j] for j in range(K))", "choice(ind(j == c(x)) for j in range(K))"]
RELABELLED += ["choice((1 - p)*ind(j == c(x)) + p/K for j in range(K))", *CLASSES[:2]]
RELABELLED += ["choice(1/K for j in range(K)) if chance(p) else c(x)"]
RELABELLED += ["label(x) if chance(eta(x)) else c(x)"]
RELABELLED += ["choice(T[j, c(x)] for j in range(K))"]  # No distribution, as a rule.


def random_noise(random):
    pick = random.choice
    match random.choices(("none", "coin", "coins", "flip", "class", "classes"), (5, 6, 2, 4, 2, 2)):
        case ["coin"]:
            draw = {"z(x)": pick(DOUBTFUL if random.random() < 0.1 else COINS)}
            numbers = ("z(@)*g(@)", "2*z(@) - 1", "z(@) - f(@)")
            return Noise(
                draw, ("z(@)", "1 - z(@)", "z(@)*f(@)"), numbers, ("z(@) == 1", "z(@) > 0")
            )
        case ["coins"]:
            first = pick(COINS[:4])
            second = pick([first, first, "z(x)", "ind(chance(z(x)*p))", "1 - z(x)"])
            shares = ("z(@)", "w(@)", "z(@)*w(@)", "(z(@) + w(@))/2")
            return Noise(
                {"z(x)": first, "w(x)": second}, shares, ("z(@) - w(@)",), ("z(@) == w(@)",)
            )
        case ["flip"]:
            conditions = ("y(@) == 1", "y_bar(@) == 1", "y_bar(@) != y(@)", "y_bar(@)*g(@) <= 0")
            numbers = ("y(@)", "y_bar(@)", "y(@)*y_bar(@)", "y_bar(@)*g(@)")
            return Noise({"y(x)": SIGN, "y_bar(x)": pick(FLIPS)}, (), numbers, conditions)
        case ["class"]:
            conditions = ("c(@) == label(@)", "c(@) < label(@)", "L[c(@)](@) > 0")
            return Noise({"c(x)": pick(CLASSES)}, (), ("L[c(@)](@)",), conditions)
        case ["classes"]:
            draw = {"c(x)": pick(CLASSES), "c_bar(x)": pick(RELABELLED)}
            conditions = ("c(@) == c_bar(@)", "c_bar(@) != label(@)", "c(@) <= c_bar(@)")
            return Noise(draw, (), ("L[c_bar(@)](@)", "L[c(@)](@)"), conditions)
    return Noise({})


class Terms:
    """Each method gives a new term. ``filled`` puts them in the places of a template."""

    def __init__(self, random, noise):
        self.random, self.noise, self.chosen = random, noise, {}

    def _one_of(self, of_draws, plain):
        return self.random.choice(of_draws if of_draws and self.random.random() < 0.7 else plain)

    def _grown(self, simple, forms, chance=0.25):
        return self.random.choice(forms) if self.random.random() < chance else simple

    def condition(self):
        simple = self._one_of(self.noise.conditions, ["f(@) <= 0", "f(@) >= 1/2", "g(@) > a"])
        return self._grown(simple, ["not {C}", "{C} and {C}", "{C} or {C}", "{F} <= {U}"], 0.15)

    def share(self):
        of_draws = [*self.noise.shares, *(f"ind({each})" for each in self.noise.conditions)]
        simple = self._one_of(of_draws, ["f(@)", "f(@)", "f(@)", "eta(@)", "ind({C})"])
        forms = ["1 - {U}", "{U}*{U}", "({U} + {U})/2", "max({U}, {U})", "{U} if {C} else {U}"]
        return self._grown(simple, forms, 0.2)

    def number(self):
        simple = self._one_of(self.noise.numbers, ["g(@)", "g(@)", "{U}", "{U}"])
        return self._grown(simple, ["a*{F}", "{F} + {F}", "{F}*{U}", "abs({F})", "{F} - 1/2"])

    def score(self):
        """A statistic from 0 to 1."""
        word = self.random.choice(("mean", "mean", "prod", "max", "min"))
        simple = self.random.choice(
            [f"{word}({{U:x}} for x in #)"] * 3 + ["ind({Q})", "E(s(#, x))"]
        )
        return self._grown(simple, ["{Y}*{Y}", "1 - {Y}", "mean(s(#, x) for x in #)"], 0.2)

    def statistic(self):
        word = self.random.choice(("sum", "sum", "mean", "mean", "max", "min", "prod"))
        forms = ["{Y}", "theta(#)", "{Z} + {Z}", "{Z}*{Y}", "abs({Z})", "{Z} - E({F:x})"]
        forms += ["sum({F:x} for x in # if {C:x})", "sum({F:x}*{U:x2} for x in # for x2 in #)"]
        forms += ["sum({F:#[i]}*{U:#[i2]} for i in range(n) for i2 in range(n) if i < i2)"]
        forms += ["sum(u[i]*{F:#[i]} for i in range(n))"]
        return self._grown(f"{word}({{F:x}} for x in #)", forms, 0.45)

    def event(self):
        forms = ["all({C:x} for x in #)", "any({C:x} for x in #)", "{Z} >= b", "{Y} > 1/2"]
        return self._grown(
            self.random.choice(forms), ["not {Q}", "{Q} or {Q}", "theta(#) > 0"], 0.2
        )

    def _expanded(self, letter):
        makers = {"C": self.condition, "U": self.share, "F": self.number}
        makers |= {"Y": self.score, "Z": self.statistic, "Q": self.event}

        def inner(match):
            return self._placed(self._expanded(match[1]), match[1], match[2])

        return re.sub(r"\{(\w)(?::(.*?))?\}", inner, makers[letter]())

    @staticmethod
    def _placed(text, letter, argument):
        text = text.replace("@" if letter in "CUF" else "#", argument) if argument else text
        is_one_call = re.fullmatch(r"\w+\([^()]*\)", text)
        return text if is_one_call else f"({text})"

    def filled(self, template):
        """``F1(x)`` is one number throughout a claim, and ``F2(x)`` another.

        Likewise ``U`` is from 0 to 1, and ``C`` a condition. ``Z``, ``Y`` and ``Q`` are the same
        for a sample.
        """

        def term(match):
            name = match[1]
            if name not in self.chosen:
                self.chosen[name] = self._expanded(name[0])
            return self._placed(self.chosen[name], name[0], match[2])

        return re.sub(r"\b([CUFYZQ]\d)\((.*?)\)", term, template)
