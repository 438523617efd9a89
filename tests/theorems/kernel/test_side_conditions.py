"""Side conditions that no honest proof comes near, and that few files can break."""

import json
from types import SimpleNamespace

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_5 import TABLES, TIES, axiom, certificate, claim
from theorems import recheck
from theorems.kernel import formulas
from theorems.kernel.binding import body_at, instance, with_values
from theorems.kernel.certificate import confirm, tables_in
from theorems.kernel.check import Checker, any_axiom, check
from theorems.kernel.citing import cited, require_whole_counts
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.finiteness import finite_is_enough
from theorems.kernel.logic import normal
from theorems.kernel.names import names_in, symbols, unknowns
from theorems.kernel.proof import (
    SHOW,
    Block,
    BySigns,
    Citation,
    Conjecture,
    Fact,
    Have,
    Label,
    Lemma,
    Part,
    Proof,
    SolverSaidSo,
    Support,
    Use,
)
from theorems.kernel.quantifier_rules import support
from theorems.kernel.rejection import Rejected
from theorems.kernel.specialising import specialised
from theorems.kernel.substitution import Replacement, instantiated
from theorems.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    BoundVariable,
    Number,
    Sort,
    Unknown,
    entry,
)
from theorems.kernel.witness import check_witness
from theorems.kernel.writing_out import write_out

LOOSE = BoundVariable(0, Sort.NUMBER)
BY_SIGNS = Block((), BySigns(("goal",)))


def term(text):
    return formulas.read(text, None, *tables_in(TABLES))


def trivial(*given):
    return Conjecture(tuple(map(term, given)), (), term("exp(a) > 0"))


def test_a_lemma_needs_all_its_hypotheses_and_all_its_averages():
    assert cited(Citation("n", trivial("a > 0", "b > 0"))) == term(
        "implies(a > 0 and b > 0, exp(a) > 0)"
    )
    lemma, checker = trivial("E(f(x)) > E(g(x))"), Checker(trivial(TIES))
    checker.cite(1, Citation("n", lemma), check(lemma, Proof({SHOW: BY_SIGNS})))
    need = checker.open_goals[Label(Part.LEMMA, 1, definedness=True)]
    assert need == term("exists(E(f(x))) and exists(E(g(x)))")


def test_a_lemma_needs_the_averages_of_its_conclusion():
    lemma, checker = Conjecture((), (), term("exp(E(f(x))) > 0")), Checker(trivial(TIES))
    checker.cite(1, Citation("n", lemma), check(lemma, Proof({SHOW: BY_SIGNS})))
    need = checker.open_goals[Label(Part.LEMMA, 1, definedness=True)]
    assert term("exists(E(f(x)))") in need.parts


def test_what_only_looks_like_a_theorem_is_no_lemma():
    lemma = Conjecture((), (), term("1 <= 0"))
    lookalike = SimpleNamespace(conjecture=lemma, proof=Proof({}))
    with pytest.raises(Rejected, match="not proved"):
        Checker(trivial()).cite(1, Citation("n", lemma), lookalike)


def test_an_average_that_is_dropped_brings_no_count():
    lemma = trivial("phi(E(f(x))) > 0")
    pairs = [("phi(t)", "0"), ("f(x)", "sum(g(x) for i in range(d))")]
    citation = Citation("n", lemma, tuple(Replacement(*map(term, pair)) for pair in pairs))
    with pytest.raises(Rejected, match="not one of the claim's"):
        Checker(trivial(TIES)).cite(1, citation, check(lemma, Proof({SHOW: BY_SIGNS})))


def test_a_count_may_become_one():
    require_whole_counts(Citation("n", trivial("p[k] > 0"), (Replacement(term("K"), ONE),)), ())
    with pytest.raises(Rejected):
        require_whole_counts(
            Citation("n", trivial("p[k] > 0"), (Replacement(term("K"), ZERO),)), ()
        )


def test_a_theorem_rests_on_the_solver_if_a_lemma_does():
    by_solver = Block((), SolverSaidSo((Fact("goal", term("exp(a) <= 0")),)))
    lemmas = {1: Lemma(Citation("n", trivial("a > 0")), Proof({SHOW: by_solver}))}
    assert check(trivial(), Proof({SHOW: BY_SIGNS}, lemmas=lemmas), lambda _: True).rests_on_solver


def test_no_piece_of_a_binder_is_a_fact_a_value_or_a_replacement():
    loose = Apply(">", Apply("exp", LOOSE), ZERO)
    have = Have("h", loose, Block((), BySigns(("h",))))
    with pytest.raises(Rejected, match="not a whole"):
        check(trivial(), Proof({SHOW: BY_SIGNS.after(have)}))
    with pytest.raises(Rejected, match="does not range over"):
        body_at(term("all(t > 0 for t in reals)"), LOOSE)
    with pytest.raises(Rejected, match="another sort"):
        instantiated(term("a > 0"), [Replacement(term("a"), LOOSE)])
    with pytest.raises(Rejected, match="piece of a binder"):
        support(Support("s", term("w") + LOOSE, term("w"), "g", True, (term("w > 0"),)), ())


def test_a_hypothesis_is_not_used_at_a_class_of_an_unknown_count():
    """The class itself has the right count, but what it depends on has not."""
    chosen = Unknown("swap", term("sum(1 for i in range(d))"), count=term("K"))
    use = Use("h", Label(Part.GIVEN, 1), {}, {term("k"): chosen})
    with pytest.raises(Rejected, match="not one of the claim's"):
        check(trivial("p[k] > 0"), Proof({SHOW: BY_SIGNS.after(use)}))


@pytest.mark.parametrize("point", [term("k"), instance("w"), term("phi(w)")])
def test_a_supporting_line_is_for_a_function_of_a_named_number(point):
    with pytest.raises(Rejected, match="not a number"):
        support(Support("s", term("phi(w)"), point, "g", True), ())


def test_lines_at_inner_points_do_not_make_a_function_convex():
    assert support(Support("s", term("phi(w)"), term("w"), "g", True), ()).op == "implies"


def test_a_value_keeps_its_own_binders_wherever_it_is_put():
    """It may also point at a binder around the place where it is put."""
    inner = term("all(any(ind(any(v > t for v in reals)) + a > u for u in reals) for t in reals)")
    value = term("all(ind(any(v > t for v in reals)) > 0 for t in reals)").body.operands[0]
    body = term("all(any(b + a > u for u in reals) for t in reals)").body
    assert inner.with_operands([with_values(body, {term("b"): value})]) == inner


def test_a_quantifier_says_that_its_indicator_is_positive():
    statement = "all(phi(t) > 0 for t in reals)"
    assert normal(term(statement)) == term(f"ind({statement}) > 0")
    assert normal(term("any(p[k] > 0 for k in range(K))")) == term(
        "max(ind(p[k] > 0) for k in range(K)) > 0"
    )


def test_each_name_is_found_in_its_role():
    terms = [term("sum(s(a, x)*p[k] for k in range(K)) > f(x)")]
    assert symbols(terms) == (["K", "a", "p"], ["f"])
    assert unknowns(terms) == {"s": (Sort.NUMBER, Sort.INSTANCE)}
    assert names_in(terms) == {"K", "a", "p", "f", "s", "x"}
    assert entry("p", ZERO) != Unknown("p", ZERO)
    assert Number(Number(1).value, 2) == Number(1, 2)


@pytest.mark.parametrize("of", [("a", "b"), ("f(x)", "f(y)"), ("exp(c**2)", "exp(c**a)", "2", "a")])
def test_two_names_are_not_alike_and_nor_are_two_kinds_of_exponent(of):
    assert_rejected(certificate("exp(a) > 0", axiom("congruence", *of)), "differ in more")


def test_a_number_may_be_put_in_for_a_base():
    assert any_axiom("congruence", list(map(term, ["phi(a**b)", "phi(2**b)", "a", "2"])))


def test_each_part_has_its_own_bound():
    of = [
        "exists(E(f(x)*g(x)))",
        "E(f(x))",
        "E(a for x in instances)",
        "E(g(x))",
        "E(b for x in instances)",
    ]
    within = "all(-{1} <= {0}(x) <= {1} for x in instances)".format
    premises = any_axiom("exists", list(map(term, of))).operands[0]
    assert premises == term(f"{within('f', 'a')} and {within('g', 'b')}")


def test_a_quantifier_inside_an_inner_average_may_not_be_measurable():
    inner = "E(ind(all(s(t, y) > 0 for t in reals))*near(x, y) for y in instances)"
    forged = axiom("exists", f"exists(E(sign({inner}) for x in instances))")
    assert_rejected(certificate("exp(a) > 0", forged), "a quantifier")


def test_one_subscript_that_compares_two_instances_is_too_many():
    pair = Unknown(
        "pair", BoundVariable(0, Sort.INSTANCE), BoundVariable(1, Sort.INSTANCE), count=term("K")
    )
    average = term("E(near(x, y))").with_operands([entry("T", term("k"), pair)])
    assert not finite_is_enough([average])


def test_a_subscript_is_written_out_only_if_it_is_known():
    with pytest.raises(Rejected, match="not fixed"):
        write_out(entry("p", BoundVariable(0, Sort.CLASS, Number(2))))


def test_the_evidence_is_for_the_verdict_in_the_file():
    file = claim("exp(a) > 0")
    assert confirm(file, Proof({SHOW: BY_SIGNS}), (), repr).verdict == "proved"
    with pytest.raises(Rejected, match="another verdict"):
        confirm(file | {"verdict": "vacuous"}, Proof({SHOW: BY_SIGNS}), (), repr)


def test_a_proof_keeps_an_exponent_as_it_stands():
    content = claim("a**(2 + 0) >= 0") | {"lemmas": []}
    assert_rejected(json.dumps(content), "no contradiction|is defined")
    assert recheck(certificate("a**2 >= 0")).verdict == "proved"


def test_a_truth_about_the_reals_needs_a_proof_that_is_not_vacuous():
    statement = term("all(t > 0 for t in reals)")
    world = World({}, [1], [{}], OnReals(truths={statement: False}))
    conjecture = Conjecture((), (), statement)
    with pytest.raises(Rejected, match="has no proof"):
        check_witness(conjecture, world, {}, ill_defined=False)
    with pytest.raises(Rejected, match="is not proved"):
        proofs = {statement: Proof({}, vacuous=True)}
        check_witness(conjecture, world, {}, ill_defined=False, proofs=proofs)


@pytest.mark.parametrize(
    ("show", "formulas", "message"),
    [
        (term("phi(0) > 0"), {"phi": TRUE}, "not one of its arguments"),
        (term("0 > 0 and loss(k, 0) > 0"), {"loss[0]": ZERO}, "has no formula"),
        (
            Apply(">", Unknown("h", ZERO, takes=(Sort.CLASS,), count=Number(2)), ONE),
            {},
            "takes more",
        ),
    ],
)
def test_a_witness_holds_all_of_each_function(show, formulas, message):
    world = World({"K": 2}, [1], [{}], OnReals(formulas))
    with pytest.raises(Rejected, match=message):
        check_witness(Conjecture((), (), show), world, {"k": 0}, ill_defined=False)


def test_an_outer_number_stays_one_beside_an_atom():
    world = World({}, [1], [{"f": 5}])
    found = specialised(
        term("all(all(any(f(x) > t + u for x in instances) for u in reals) for t in reals)"),
        world,
        {},
        (),
    )
    assert found == term("all(all(5 > t + u for u in reals) for t in reals)")
