"""An average that the kernel takes to exist does so, in a model where many do not."""

from collections import Counter
from random import Random

import pytest

from tests.theorems.kernel.models import TAILS
from tests.theorems.kernel.random_citations import read
from theorems.derived.existence import Existing
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.check import Checker, check
from theorems.kernel.existence import exists
from theorems.kernel.proof import (
    SHOW,
    SUPPOSITION,
    Block,
    BySigns,
    Citation,
    Conjecture,
    Label,
    Part,
    Proof,
)
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Number
from theorems.kernel.writing_out import write_out

# With this among its hypotheses, a claim is not about finite distributions alone.
TAIL = "all(E(ind(f(x) > t)) > 0 for t in reals)"
PLAIN = ["f(x)", "g(x)", "f(x)*f(x)", "f(x)*1", "ind(f(x) > 2)", "a*f(x)"]
IN_A_NUMBER = ["exp(t*f(x))", "t*f(x)", "ind(f(x) > t)", "f(x)*t"]
GUARDS = ["t < 0", "t > 0", "t*t < 0", "a*t < 0", "t == 0"]
REPLACEMENTS = {
    "phi(v)": ["0", "v", "v if a > 0 else 0", "ind(v > 0)"],
    "psi(u, v)": ["0", "u", "v", "v if u < 0 else 0", "v if u == 0 else 0"],
    "f(x)": ["g(x)", "f(x)*f(x)", "0"],
    "a": ["0", "-1"],
}


def statement(random, *, of_a_lemma=False, with_classes=False):
    pick = random.choice
    if random.random() < 0.4:
        shapes = ["{}", "phi({})", "psi(a, {})"] if of_a_lemma else ["{}"]
        return f"{pick(shapes).format(f'E({pick(PLAIN)})')} > 0"
    integrand = pick(IN_A_NUMBER)
    if with_classes:
        integrand = integrand.replace("t", "(t if k == 0 else 1)")
    shapes = ["{}", "phi({})", "psi(t, {})"] if of_a_lemma else ["{}"]
    body = f"{pick(shapes).format(f'E({integrand})')} > 0"
    body = f"implies({pick(GUARDS)}, {body})" if random.random() < 0.7 else body
    body = f"all({body} for k in range(2))" if with_classes else body
    return f"all({body} for t in reals)"


def is_cited(claim, citation):
    theorem = check(citation.lemma, Proof({SHOW: Block((), BySigns(("goal",)))}))
    checker, waiting = Checker(claim), Label(Part.LEMMA, 1, definedness=True)
    checker.cite(1, citation, theorem)
    if need := checker.open_goals.get(waiting):
        if not (block := Existing(checker.assumptions).block(SUPPOSITION, need)):
            return False
        checker.establish(waiting, block)
    return waiting.subject in checker.known


def judge_citation(seed):
    random = Random(seed)
    given = [TAIL, *(statement(random) for _ in range(random.randrange(4)))]
    lemma = Conjecture((read(statement(random, of_a_lemma=True)),), (), read("exp(a) > 0"))
    claim = Conjecture(tuple(map(read, given)), (), read("a > 0"))
    chosen = [pair for pair in REPLACEMENTS.items() if random.random() < 0.5]
    replacements = tuple(Replacement(read(h), read(random.choice(bodies))) for h, bodies in chosen)
    models = (each for each in TAILS if each.has_averages(claim.terms))
    is_safe = all(each.replacing(replacements).has_averages(lemma.terms) for each in models)
    return is_cited(claim, Citation("lemma", lemma, replacements)), is_safe


def test_a_lemma_is_cited_only_where_its_averages_exist():
    outcomes = Counter(map(judge_citation, range(400)))
    assert not outcomes[True, False]
    assert min(outcomes[True, True], outcomes[False, False]) > 40


@pytest.mark.parametrize("vacuous", [False, True])
@pytest.mark.parametrize("written_out", [False, True])
def test_a_proof_may_name_only_averages_that_exist(vacuous, written_out):
    outcomes = Counter()
    for seed in range(100):
        random = Random(seed)
        texts = [TAIL, *(statement(random, with_classes=written_out) for _ in range(2))]
        *given, show = map(read, texts)
        claim = Conjecture(tuple(given), (), show)
        existing = Existing(Assumptions(claim, vacuous=vacuous, written_out=written_out))
        models = [each for each in TAILS if each.has_averages(given if vacuous else claim.terms)]
        for integrand in PLAIN + [each.replace("t", t) for each in IN_A_NUMBER for t in "1a"]:
            average = write_out(read(f"E({integrand})"))
            reason = existing.reason(exists(average), [Number(1), Number(-1)])
            for model in models:
                is_allowed = bool(reason and model.value(reason.guard, {}))
                outcomes[is_allowed, model.exists(average, {})] += 1
    assert not outcomes[True, False]
    assert min(outcomes[True, True], outcomes[False, False]) > 100
