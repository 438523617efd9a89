"""A real noise sampler in the place of a draw, and the test that it has the draw's chances."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from theorems.empirical.case_data import Array, floats
from theorems.empirical.samples.calling import Inputs, by_names, corrupting
from theorems.empirical.samples.confidence import least_chance
from theorems.empirical.samples.members import Law, Members, blocks, picked
from theorems.empirical.samples.options import Noisy, Sampling

LABELS_A_REPEAT = 100
FEWEST_LABELS = 100_000  # A slow learner asks for few repeats, and a sampler is quick.
MOST_GROUPS = 32  # Of rows, for each outcome of the earlier draws.
MOST_ROWS = 4096  # That are tested.
MOST_LABELS = 1000  # Distinct ones.
SAME_LABEL = 1e-9


class WrongLabels(ValueError):
    """The sampler does not have the chances that the claim states."""


class _Count(NamedTuple):
    """How often a group of rows got one label."""

    label: float
    group: Array  # Its places among the contexts.
    hits: int
    tries: int
    stated: float


class Sampler:
    def __init__(self, name: str, code: Any, law: Law, arrays: Mapping[str, Any]) -> None:
        self._name, self._law, self._label = name, law, law.labels[name]
        earlier, atoms = self._label.earlier, law.size(None)
        if isinstance(code, Noisy):
            inputs = Inputs(name, code, earlier, atoms)
            self._call = corrupting(code, inputs, atoms)
            self._asked = [*inputs.asked, "rng", "labels"]
        else:
            self._call, self._asked = by_names(name, code, 1, [*earlier, "rng"], arrays)

    def tossed(self, members: Members, rng: np.random.Generator) -> Members:
        """With outcomes of the draw's coins that give the sampler's labels, by their chances."""
        coins, sides = self._label.coins, self._law.sides(self._label.coins)
        ways = np.empty(len(members.atoms), np.intp)
        for block in blocks(len(ways)):
            some = members.at(block)
            values, chances = self._stated(some)
            given = self._labels(some, np.unique(values), rng)
            chances = chances * np.isclose(values, given, SAME_LABEL, 0)
            for place in np.flatnonzero(chances.sum(axis=0) == 0)[:1]:
                raise WrongLabels(self._impossible(given[place], some, place))
            ways[block] = picked(chances, rng)
        outcomes = np.unravel_index(ways, sides) if coins else ()
        return members.having({c.name: each for c, each in zip(coins, outcomes, strict=True)})

    def require_stated_chances(
        self, sampling: Sampling, rate: float, rng: np.random.Generator
    ) -> None:
        """Each label's frequency is held against its chance, by exact binomial bounds.

        A context is a row with outcomes of the earlier draws. They are drawn alike, so that a rare
        one is tested too. Given the size of a group of them, its count is then binomial.
        """
        law, atoms = self._law, self._law.size(None)
        earlier = [name for name in law.labels if name in self._label.earlier]
        coins = [coin for name in earlier for coin in law.labels[name].coins]
        rows = np.sort(rng.choice(atoms, min(atoms, MOST_ROWS), replace=False))
        contexts, _ = law.continued(Members(rows, {}), coins)
        values, chances = self._stated(contexts)
        if len(labels := np.unique(values)) > MOST_LABELS:
            raise ValueError(
                f"{self._name} has over {MOST_LABELS:,} values, which is too many to test a "
                "sampler on; give the random part a draw of its own"
            )
        tested = max(FEWEST_LABELS, LABELS_A_REPEAT * sampling.repeats)
        drawn = rng.integers(len(contexts.atoms), size=tested)
        given = self._labels(contexts.at(drawn), labels, rng)
        nearest = np.searchsorted((labels[1:] + labels[:-1]) / 2, given)
        stated = np.array([(chances * (values == each)).sum(axis=0) for each in labels])
        is_possible = np.isclose(labels[nearest], given, SAME_LABEL, 0) & (
            stated[nearest, drawn] > 0
        )
        for place in np.flatnonzero(~is_possible)[:1]:
            raise WrongLabels(self._impossible(given[place], contexts, drawn[place]))
        hits = np.bincount(nearest * stated.shape[1] + drawn, minlength=stated.size)
        counts = list(_counts(labels, stated, hits.reshape(stated.shape), prod(law.sides(coins))))
        hit, tries, chance = np.array([each[2:] for each in counts]).T
        each_end = rate / (2 * len(counts))
        low = least_chance(hit, tries, each_end)
        high = 1 - least_chance(tries - hit, tries, each_end)
        worst = int(np.argmax(gaps := np.maximum(low - chance, chance - high)))
        if gaps[worst] > 1e-9:
            count = counts[worst]
            others = f" and {len(count.group) - 1:,} more like it" * (len(count.group) > 1)
            raise WrongLabels(
                f"the sampler for {self._name} gives {count.label:g} with chance "
                f"{count.hits / count.tries:.4g} ({low[worst]:.4g} to {high[worst]:.4g}) "
                f"{self._where(contexts, count.group[0], others)}, and the claim says "
                f"{count.stated:.4g}; that is by {count.tries:,} labels, at a false-alarm rate of "
                f"{sampling.false_alarm:g}"
            )

    def _stated(self, members: Members) -> tuple[Array, Array]:
        """The label and the chance of each way that its coins can fall, on the first axis."""
        ways, chances = self._law.continued(members, self._label.coins)
        values = self._law.label(self._name, ways)
        return values.reshape(len(members.atoms), -1).T, chances.reshape(len(members.atoms), -1).T

    def _labels(self, members: Members, labels: Array, rng: np.random.Generator) -> Array:
        values: dict[str, Any] = {"rng": rng, "labels": labels}
        values |= {e: self._law.label(e, members) for e in self._asked if e in self._label.earlier}
        try:
            given = self._call([members.atoms.copy()], {e: values[e] for e in self._asked})
        except Exception as error:
            error.add_note(
                f"The sampler for {self._name} got {len(members.atoms):,} drawn rows. Rates that "
                "vary must be functions of the features, and not arrays."
            )
            raise
        given = floats(given, f"what {self._name} returns")
        if given.shape != members.atoms.shape:
            raise ValueError(
                f"{self._name} returns shape {given.shape}; return one label for each of the "
                f"{len(members.atoms):,} rows that it gets"
            )
        return given

    def _impossible(self, label: float, members: Members, place: int) -> str:
        where = self._where(members, place)
        return f"the sampler for {self._name} gives {label:g} {where}, where that has no chance"

    def _where(self, members: Members, place: int, others: str = "") -> str:
        one = members.at(slice(place, place + 1))
        earlier = (f" and {e} = {self._law.label(e, one)[0]:g}" for e in self._label.earlier)
        return f"at atom {one.atoms[0]}{others}{''.join(earlier)}"


def _counts(labels: Array, stated: Array, hits: Array, ways: int) -> Iterator[_Count]:
    """Rows with like chances go together, where there are many. ``ways`` contexts share a row."""
    tries = hits.sum(axis=0)
    for label, chances, own in zip(labels, stated, hits, strict=True):
        for way in range(ways):
            alike = np.arange(way, len(tries), ways)
            ranked = alike[np.argsort(chances[alike], kind="stable")]
            for group in np.array_split(ranked, min(len(ranked), MOST_GROUPS)):
                counted = int(own[group].sum()), int(tries[group].sum())
                yield _Count(label, group, *counted, chances[group].mean())
