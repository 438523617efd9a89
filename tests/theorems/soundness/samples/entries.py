"""The keys under which the product holds a world's values, such as ``best[0:1 1:0]``."""

from theorems.kernel.draws import draws_in


class Entries:
    """The product's samples have only the draws that matter there, in an order of its own."""

    def __init__(self, drawn, conjecture):
        self.draws = draws_in(conjecture.terms)
        self._sites = {}
        for number, site in enumerate(drawn.reading.sites):
            self._sites.setdefault(site.draw, []).append(number)

    def _site(self, coin):
        name, _, number = coin.name.rpartition("_")
        return self._sites[name][int(number) - 1]

    def _member(self, instance):
        outcomes = (instance.outcomes[self._site(coin)] for coin in self.draws)
        return ":".join(map(str, (instance.atom, *outcomes)))

    def key(self, name, *arguments):
        places = [
            " ".join(map(self._member, place)) if type(place) is tuple else place
            for place in arguments
        ]
        return f"{name}[{','.join(map(str, places))}]" if places else name
