"""For tests of how a text is read or decided, even if a user would have to respell it."""

from theorems import Claim, Engine


class TolerantClaim(Claim):
    """Takes Python's reading of each slip, where ``Claim`` refuses it."""

    def heed(self, slips):
        pass


class TolerantEngine(Engine):
    """Gives ``proved`` even if the hypotheses make a function constant."""

    def _unless_collapsed(self, problem, result, seconds):
        return result


def tolerant_check(claim, **settings):
    with TolerantEngine() as engine:
        return engine.check(claim, **settings)
