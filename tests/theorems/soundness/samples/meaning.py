"""What a claim with draws and samples means, by going through every sample and every outcome.

Nothing here imports the product. A class is an int, and a sample is a tuple of instances.
"""

from fractions import Fraction
from functools import partial, reduce
from itertools import product
from typing import NamedTuple

from tests.theorems.soundness.brute_force import COMPARE, MP, ONE, ZERO, NoValue, Point, findings
from tests.theorems.soundness.samples.reading import FREE_CLASS, INSTANCE, TRUE

LEAST_WORK = 4  # For each instance of each sample.
FOLDS = {"sum": ("+", ZERO), "prod": ("*", ONE)}


class TooMuchWork(Exception):
    pass


class Instance(NamedTuple):
    """``outcomes`` has one for each ``chance`` and ``choice``, or is None if none can matter."""

    atom: int
    outcomes: tuple | None = None


class World(Point):
    """A finite distribution, and a value for each name, which ``look_up`` gives when first asked.

    Its key is the name and the arguments, with the atom in the place of an instance.
    """

    def __init__(self, drawn, weights, look_up, work=10**6):
        super().__init__({}, weights, {}, ties_are_equal=True)
        self.drawn, self.reading, self.look_up, self.work = drawn, drawn.reading, look_up, work
        self._values_of_draws, self._chances, self._reached = {}, {}, {}
        self._has_summed_out = False

    def __repr__(self):
        values = ", ".join(f"{key}: {value}" for key, value in list(self.constants.items())[:60])
        return f"World(weights {', '.join(map(str, self.weights))}; {values})"

    def given(self, *key):
        if key not in self.constants:
            self.constants[key] = self.look_up(self, *key)
        return self.constants[key]

    def count(self, name):
        return int(name if name.isdigit() else self.given(name))

    def compare(self, op, a, b=ZERO):
        is_exact = MP.mpf not in (type(a), type(b))
        return COMPARE[op](a, b) if is_exact else super().compare(op, a, b)

    def power(self, base, exponent, literal):
        """A whole power of a positive number stays exact."""
        is_whole = type(exponent) is Fraction and exponent.denominator == 1
        return super().power(base, exponent, literal or (is_whole and base > 0))

    def value(self, tree, at):
        self.work -= 1
        if type(tree) is not tuple:
            return tree
        match tree[0]:
            case "apply":
                return self._applied(tree[1], [self.value(each, at) for each in tree[2:]], at)
            case "loop":
                key = (id(tree), *map(at.get, self.reading.free(tree)))
                if key not in self.averages:
                    self.averages[key] = self._loop(*tree[1:], at)
                return self.averages[key]
            case "chance":
                p = self.value(tree[2], at)
                return bool(self._drawn(tree[1], [self.arithmetic("-", ONE, p), p], at))
            case "choice":
                classes = range(int(self.value(tree[3], at)))
                chances = [self.value(tree[4], at | {tree[2]: k}) for k in classes]
                return self._drawn(tree[1], chances, at)
        return super().value(tree, at)

    def _applied(self, name, arguments, at):
        if name in at:
            return at[name][int(arguments[0])] if arguments else at[name]
        if name in self.reading.lets:
            parameters, body = self.reading.lets[name]
            return self.value(body, dict(zip(parameters, arguments, strict=True)))
        if name in self.reading.draws:
            return self._value_of_draw(name, *arguments)
        return self.given(name, *(a.atom if type(a) is Instance else a for a in arguments))

    def _value_of_draw(self, name, instance):
        if (name, instance) not in self._values_of_draws:
            (parameter,), body = self.reading.draws[name]
            at = {parameter: instance, "the instance": instance}
            self._values_of_draws[name, instance] = self.value(body, at)
        return self._values_of_draws[name, instance]

    def _drawn(self, site, chances, at):
        instance = at["the instance"]
        self._reached[instance, site] = chances
        return instance.outcomes[site]

    def total(self, values, op="+", start=ZERO):
        return reduce(partial(self.arithmetic, op), values, start)

    def instances(self):
        sizes = [range(int(self.value(site.count or 2, {}))) for site in self.reading.sites]
        atoms = range(len(self.weights))
        return [Instance(atom, outcomes) for atom in atoms for outcomes in product(*sizes)]

    def chances(self):
        """That of each instance."""
        if not self._chances:
            self._chances = {instance: self._chance(instance) for instance in self.instances()}
        return self._chances

    def _chance(self, instance):
        for name in self.reading.draws:
            self._value_of_draw(name, instance)
        factors = []
        for site, outcome in enumerate(instance.outcomes):
            chances = self._reached.get((instance, site)) or self._unreached(site)
            is_negative = any(self.compare("<", each) for each in chances)
            if is_negative or self.compare("!=", self.total(chances), ONE):
                raise NoValue
            factors.append(chances[outcome])
        return self.total(factors, "*", self.weights[instance.atom])

    def _unreached(self, site):
        """Only a learner can see it. A coin does not come up, and a choice is uniform."""
        size = int(self.value(self.reading.sites[site].count or 0, {}))
        return [Fraction(1, size)] * size if size else [ONE, ZERO]

    def _members(self, domain, size, is_weighed, is_random):
        """Each with its chance, if that is asked for."""
        if domain == "instances" and not is_random:
            return [(Instance(atom), weight) for atom, weight in enumerate(self.weights)]
        if domain in ("range", "members"):
            return [(each, ONE) for each in (range(int(size)) if domain == "range" else size)]
        self._has_summed_out |= domain == "instances" and is_weighed
        chances = self.chances() if is_weighed else dict.fromkeys(self.instances(), ONE)
        if domain == "instances":
            return chances.items()
        if (key := (size, is_weighed)) not in self.averages:
            self.averages[key] = self.samples(chances, int(size))
        return self.averages[key]

    def samples(self, chances, size):
        """Every one, with its chance."""
        if len(chances) ** size * size * LEAST_WORK > self.work:
            raise TooMuchWork
        self.work -= len(chances) ** size * size
        samples = product(chances, repeat=size)
        return [(sample, self.total(map(chances.get, sample), "*", ONE)) for sample in samples]

    def _terms(self, clauses, body, at, is_weighed, weight=ONE):
        """The body's value and its weight wherever the guards let it be reached."""
        if self.work < 0:
            raise TooMuchWork
        if not clauses:
            yield self.value(body, at), weight
            return
        (variable, domain, size, guard), *rest = clauses
        inside = [body, *(each[3] for each in clauses)]
        is_random = domain == "instances" and any(map(self.reading.is_random, inside))
        for member, chance in self._members(domain, self.value(size, at), is_weighed, is_random):
            here = at | {variable: member}
            if guard is TRUE or self.value(guard, here):
                share = self.arithmetic("*", weight, chance) if is_weighed else weight
                yield from self._terms(rest, body, here, is_weighed, share)

    def _loop(self, word, clauses, body, at):
        terms = list(self._terms(clauses, body, at, is_weighed=word == "E"))
        values = [value for value, _ in terms]
        if word in ("all", "any"):
            return all(values) if word == "all" else any(values)
        if word == "E":
            total = self.total(self.arithmetic("*", *term) for term in terms)
            return self.arithmetic("/", total, self.total(weight for _, weight in terms))
        if word in ("sum", "prod"):
            return self.total(values, *FOLDS[word])
        if not values:
            raise NoValue
        if word == "mean":
            return self.arithmetic("/", self.total(values), Fraction(len(values)))
        return self.total(values, word, values[0])

    def placements(self, tree):
        """Every way to place the free instances and classes."""
        places = {}
        for name in self.reading.free(tree):
            if name in self.drawn.fix:
                continue
            if INSTANCE.fullmatch(name):
                places[name] = map(Instance, range(len(self.weights)))
            elif FREE_CLASS.fullmatch(name):
                places[name] = range(self.count(self.drawn.counts[name]))
        return [dict(zip(places, each, strict=True)) for each in product(*places.values())]

    def of(self, text, **at):
        return self.value(self.reading.tree_of(text), at)

    def findings(self, given=None):
        """What this world shows about the claim, or about some of its hypotheses."""
        given = [*map(self.reading.tree_of, self.drawn.given if given is None else given)]
        show = self.reading.tree_of(self.drawn.show)
        try:
            self.chances()
        except NoValue:
            # Outside samples, an average with draws is a weighted sum whatever the chances are.
            # A hypothesis with one may so rule this world out, which is not followed here.
            self._has_summed_out = False
            if not findings(self, given, [], TRUE):
                return set()
            return {"perhaps undefined" if self._has_summed_out else "undefined"}
        return findings(self, given, [], show)
