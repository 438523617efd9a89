"""The keys under which the product holds a world's values, such as ``best[0:1 1:0]``."""

from theorems.kernel.draws import draws_in


class Entries:
    """The product's samples have only the draws that matter there, in an order of its own."""

    def __init__(self, drawn, conjecture):
        self.draws = draws_in(conjecture.terms)
        self._sites = {}
        for number, site in enumerate(drawn.reading.sites):
            self._sites.setdefault(site.draw, []).append(number)

    def _outcome(self, world, instance, coin):
        name, _, number = coin.name.rpartition("_")
        sites = self._sites.get(name, [])
        if int(number) > len(sites):  # An ``if`` between classes, which it takes for a choice.
            return world.value_of_draw(name, instance)
        return instance.outcomes[sites[int(number) - 1]]

    def _member(self, world, instance):
        outcomes = (self._outcome(world, instance, coin) for coin in self.draws)
        return ":".join(map(str, (instance.atom, *outcomes)))

    def key(self, world, name, *arguments):
        places = [
            " ".join(self._member(world, each) for each in place) if type(place) is tuple else place
            for place in arguments
        ]
        return f"{name}[{','.join(map(str, places))}]" if places else name
