"""Random lemmas, and replacements that swap names, set counts, and drop or guard an argument."""

from random import Random

from theorems.kernel import formulas
from theorems.kernel.proof import Citation, Conjecture
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Variable

FUNCTIONS = {"phi": (), "psi": ()}
COUNTS = ["K", "d"]
FOR_A_NUMBER = ["b", "a", "2", "0", "-1", "K", "a + d", "1/b", "f(z)", "q[j]", "E(g(x))"]
FOR_A_FUNCTION = ["g(x)", "0", "a", "f(x)*f(x)", "ind(f(x) > 1)", "f(x) - E(g(x))", "psi(K, g(x))"]
FOR_PHI = ["0", "v", "2**v", "a**v", "v if a > 0 else 0", "v*K", "psi(v, v)", "ind(v > 0)"]
FOR_PSI = ["0", "u", "v", "v if u > 0 else 0", "v if u < 0 else 1", "u**v", "phi(u) + v"]
FOR_AN_ARRAY = ["0", "r[k]", "q[k]*d", "ind(k == k)", "2**q[k]", "sum(q[i] for i in range({0}))"]


def read(text, **classes):
    counts = {name: formulas.read(count, None) for name, count in classes.items()}
    return formulas.read(text, None, {"j": Variable("K"), **counts}, FUNCTIONS)


class Statements:
    """``count`` is that of every loop over classes."""

    def __init__(self, random, count="K"):
        self.random, self.count, self.pick = random, count, random.choice

    def number(self, depth, bound):
        leaves = ["a", "b", "1", "2", self.count, *bound * 3]
        if depth == 0:
            return self.pick(leaves)

        def inner(*more):
            return self.number(self.random.randrange(depth), [*bound, *more])

        k = f"k{len(bound)}"
        return self.pick(
            [
                lambda: f"({inner()} {self.pick('+-*')} {inner()})",
                lambda: f"{self.pick(['2', 'a', '(1/2)'])}**{self.pick(leaves[:2] + leaves[4:])}",
                lambda: f"phi({inner()})",
                lambda: f"psi({inner()}, {inner()})",
                lambda: f"E({self.pick('fg')}(x)*{self.number(0, bound)})",
                lambda: f"E(phi(f(x)) + {self.pick(['0', 'g(x)', 'q[h(x)]'])})",
                lambda: f"({inner()} if {self.condition(depth - 1, bound)} else {inner()})",
                lambda: f"{self.pick(['sum', 'max'])}({inner(f'q[{k}]')} for {self.loop(k)})",
            ]
        )()

    def loop(self, k):
        return f"{k} in range({self.count})"

    def condition(self, depth, bound):
        t, k, y = (f"{letter}{len(bound)}" for letter in "tky")
        kind = self.random.randrange(6 if depth else 1)
        loops = {3: (t, f"{t} in reals"), 4: (f"q[{k}]", self.loop(k))}
        loops[5] = (f"f({y})", f"{y} in instances")
        if kind in loops:
            value, loop = loops[kind]
            inside = self.condition(depth - 1, [*bound, value])
            # A bare E would average over a quantified instance too.
            inside = self.condition(0, [*bound, value]) if kind == 5 else inside
            return f"{self.pick(['all', 'any'])}({inside} for {loop})"
        sides = (self.number(depth, bound) for _ in range(2))
        return self.pick([" < ", " <= ", " == "]).join(sides)

    def statement(self):
        return self.condition(3, self.pick([[], [], ["q[j]"]]))


def replacements(random):
    """Each head is read with the count that the lemma's K becomes."""
    count = random.choice(["K", "d", "1", "2", "3"])
    options = {"a": FOR_A_NUMBER, "b": FOR_A_NUMBER, "f(x)": FOR_A_FUNCTION, "phi(v)": FOR_PHI}
    options |= {"psi(u, v)": FOR_PSI, "q[k]": FOR_AN_ARRAY}
    chosen = {head: random.choice(bodies).format(count) for head, bodies in options.items()}
    pairs = [(head, body) for head, body in chosen.items() if random.random() < 0.6]
    pairs += [("K", count)] * (count != "K") + [("h(x)", "0")] * count.isdigit()
    tables = {"k": count, "h": count}
    return tuple(Replacement(read(head, **tables), read(body, **tables)) for head, body in pairs)


def citations(seed):
    """One lemma, cited three times."""
    random = Random(seed)
    statements = Statements(random)
    given = [statements.statement() for _ in range(random.randrange(2))]
    # The step makes K a count, whatever the other statements say.
    texts = [*given, "sum(1 for k in range(K)) > 0", statements.statement()]
    *given, step, show = (read(text, h="K") for text in texts)
    lemma = Conjecture(tuple(given), (step,), show)
    return [Citation("lemma", lemma, replacements(random)) for _ in range(3)]
