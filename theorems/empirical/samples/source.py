"""The samples that a case goes through: all of them, or some that are drawn."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from math import prod
from typing import Any

import numpy as np

from theorems.empirical.case_data import Array
from theorems.empirical.samples.calling import shown
from theorems.empirical.samples.members import Law, Members, require_few
from theorems.empirical.samples.noise import Sampler
from theorems.empirical.samples.options import Sampling


class Pool:
    """Samples of one size. Each array has an axis for the samples, and one for their members."""

    def __init__(self, law: Law, members: Members, chances: Array | None = None) -> None:
        """Drawn samples have no ``chances``."""
        self._law, self.members, self.chances = law, members, chances
        self.length, self.size = members.atoms.shape
        self._labels: dict[str, Array] = {}

    def label(self, name: str) -> Array:
        if name not in self._labels:
            flat = self._law.label(name, self.members.each(np.ravel))
            self._labels[name] = flat.reshape(self.length, self.size)
        return self._labels[name]

    @cached_property
    def keys(self) -> list[bytes]:
        """Equal for equal samples, in any pool."""
        sides, atoms = self._law.sides(self._law.coins), self._law.size(None)
        columns = zip(
            [self.members.atoms, *self.members.outcomes.values()], [atoms, *sides], strict=True
        )
        narrow = [each.astype(np.min_scalar_type(most)).view(np.uint8) for each, most in columns]
        return [blake2b(each, digest_size=16).digest() for each in np.hstack(narrow)]

    def described(self, sample: int) -> str:
        one = self.members.at(sample)
        labels = (f" and {e} = {shown(self._law.label(e, one))}" for e in self._law.labels)
        return f"the sample with rows {shown(one.atoms)}{''.join(labels)}"


class Source:
    def __init__(
        self, law: Law, sampling: Sampling, samplers: Mapping[str, Any], arrays: Mapping[str, Any]
    ) -> None:
        self.law, self.sampling = law, sampling
        self._samplers = {name: Sampler(name, code, law, arrays) for name, code in samplers.items()}
        self._pools: dict[tuple[int, int | None], Pool] = {}

    def require_stated_chances(self, rate: float) -> None:
        """Of each real sampler, at that false-alarm rate."""
        for number, sampler in enumerate(self._samplers.values()):
            rng = np.random.default_rng([self.sampling.seed, 0, number])
            sampler.require_stated_chances(self.sampling, rate, rng)

    @cached_property
    def kinds(self) -> int:
        """The ways that one member can be."""
        return self.law.size(None) * prod(self.law.sides(self.law.coins))

    def are_few(self, sizes: Sequence[int]) -> bool:
        """Whether it goes through all tuples of such samples. A real sampler can only be run."""
        return not self._samplers and self.kinds ** min(sum(sizes), 64) <= self.sampling.repeats

    def every(self, size: int) -> Pool:
        """In the order of the kernel's samples, with those of chance zero."""
        if (size, None) not in self._pools:
            law = self.law
            require_few(self.kinds**size * size, "the samples")
            members, chances = law.continued(Members(np.arange(law.size(None)), {}), law.coins)
            chances *= (law.weights / law.weights.sum())[members.atoms]
            places = self.kinds ** np.arange(size)[::-1]
            chosen = np.arange(self.kinds**size)[:, None] // places % self.kinds
            self._pools[size, None] = Pool(law, members.at(chosen), chances[chosen].prod(axis=1))
        return self._pools[size, None]

    def drawn(self, size: int, layer: int) -> Pool:
        """Those of different layers are independent."""
        if (size, layer) not in self._pools:
            law, repeats = self.law, self.sampling.repeats
            require_few(repeats * size, "the samples")
            rng = np.random.default_rng([self.sampling.seed, size, layer])
            shares = None if np.ptp(law.weights) == 0 else law.weights / law.weights.sum()
            members = Members(rng.choice(len(law.weights), repeats * size, p=shares), {})
            for name, label in law.labels.items():
                if name in self._samplers:
                    members = self._samplers[name].tossed(members, rng)
                    continue
                for coin in label.coins:
                    members = law.tossed(members, coin, rng)
            self._pools[size, layer] = Pool(law, members.each(lambda e: e.reshape(repeats, size)))
        return self._pools[size, layer]
