"""Statements about samples and draws: their words, and that their hypotheses can be met."""

import pytest

from tests.theorems.coq import sampled
from tests.theorems.coq.by_hand import by_logic, given
from tests.theorems.coq.running import complaint, in_one_file, with_coq
from tests.theorems.soundness.in_process import in_process
from theorems import Claim
from theorems.certificates.rechecking import opened
from theorems.coq.files import coq_file
from theorems.kernel.check import check, goals
from theorems.kernel.proof import Proof
from theorems.kernel.terms import Unknown

LABELS = {
    "y(x)": "1 if chance(eta(x)) else -1",
    "y_bar(x)": "-y(x) if chance(pos(x) if y(x) == 1 else neg(x)) else y(x)",
    "c(x)": "choice(post[k](x) for k in range(K))",
}
CLAIMS = {
    "a let of a sample": (
        {"let": {"avg(S)": "mean(f(x) for x in S)"}, "show": "E(avg(S) for S in samples(n)) > 0"},
        [
            "Require Import Spec Sampling.",
            "avg (S : Sample X n) : R := sum n (fun k : class => f (member S k)) / n.",
            "(average_1_exists : integrable_sample P n (fun S : Sample X n => avg S))",
            "E_sample P n (fun S : Sample X n => avg S) > 0.",
        ],
    ),
    "samples of two sizes": (
        {
            "let": {"good(S)": "score(S) > 0", "gap(S, V)": "score(S) - score(V)"},
            "show": "all(good(S) or good(V) or gap(S, V) > 0 "
            "for S in samples(n) for V in samples(3))",
        },
        [
            "(score : Sample X n -> R) (score_ : Sample X 3 -> R)",
            "(some_instance : inhabited X)",
            "forall S : Sample X n, forall V : Sample X 3, good S \\/ good_ V \\/",
        ],
    ),
    "draws": (
        {
            "draw": LABELS,
            "let": {"risk(g)": "E(g(x))", "margin(x)": "y_bar(x)*f(x)"},
            "show": "P(sum(margin(x) + L[c(x)](x) + s(S, x) for x in S) > risk(f) "
            "for S in samples(n)) <= 1",
        },
        [
            "Variables (X : Type) (K : R). (* Label 0 is a choice of c. *)",
            "Notation Instance := (Labelled X [K; 2; 2]).",
            "(s : Sample Instance n -> X -> R)",
            "Definition y (x : Instance) : R := ite (label x 1 = 1) 1 (-1).",
            "Definition margin (x : Instance) : R := y_bar x * f (plain x).",
            "has_chances P 0 (fun x : Instance => (fun k : class => post k (plain x)))",
            "has_chances P 2 (fun x : Instance => coin (ite (y x = 1) (pos (plain x))",
            "risk (fun (x : Instance) => f (plain x))",
        ],
    ),
    "a fixed class": (
        {
            "fix": "star",
            "let": {"fit[k](S)": "sum(L[k](x) for x in S)"},
            "given": ["0 > 1", "all(fit[best(S)](S) <= fit[star](S) for S in samples(n))"],
            "show": "P(p[best(S)] > p[star] for S in samples(n)) <= max(p[k] for k in range(K))",
        },
        ["(forall S : Sample X n, fit (best S) S <= fit k S) -> E_sample P n"],
    ),
    "draws and no samples": (
        {"draw": LABELS, "show": "E(y(x)) <= 1"},
        [
            "Require Import Spec. ",
            "assumes nothing",
            "(* the chances of y are defined *) (forall x : X, ind (0 <= eta x <= 1) <> 0)",
        ],
    ),
    "Coq's words": (
        {
            "draw": {"label(x)": "1 if chance(coin) else 0"},
            "show": "E(prod(label(x)*plain(x)*member*product*Instance for x in S) "
            "for S in samples(Sample)) > 0",
        },
        ["product Sample_ (fun k : class => label_ (member S k) * plain_ (plain (member S k))"],
    ),
}


def exported(case):
    """The first hypothesis is absurd, which makes a proof."""
    claim = Claim(**{"given": "0 > 1"} | CLAIMS[case][0])
    proof = Proof(dict.fromkeys(goals(claim.conjecture), by_logic(given(1), also=())))
    return coq_file("n", claim.conjecture, check(claim.conjecture, proof).proof, claim)


@pytest.mark.parametrize("case", CLAIMS)
def test_it_has_the_claims_own_words(case):
    text = " ".join(exported(case).statement.split())
    assert [phrase for phrase in CLAIMS[case][1] if phrase not in text] == [], text


@with_coq
def test_coq_reads_it_as_the_claim_that_is_proved():
    assert complaint(in_one_file(map(exported, CLAIMS))) is None


@with_coq
def test_coq_accepts_the_provers_own_proof():
    claim = Claim(
        draw={"y(x)": "1 if chance(eta(x)) else 0"},
        given="0 <= eta(x) <= 1",
        show="E(mean(y(x) for x in S) for S in samples(n)) == E(eta(x))",
    )
    reader = opened(in_process(claim, 60, certify=True).certificate)
    file = coq_file("unbiased", reader.conjecture, reader.evidence, claim)
    assert file.theorem == "unbiased" and complaint(file.text) is None
    assert complaint(file.text.replace("coin (eta (plain x))", "coin (1 - eta (plain x))"))


@with_coq
def test_a_replacement_that_may_be_unmeasurable_leaves_the_finite_distributions():
    lemma = sampled.lemma_about("f(x)*E(near(x, x2) for x2 in instances)", "for x in instances")
    unmeasurable = Unknown("f", sampled.term("S")), "ind(all(s(S, x) > 0 for x in instances))"
    conjecture, proof = sampled.idle(
        sampled.axiom("exchange", "E(E(s(S, x) for x in instances) @)", "a"),
        sampled.axiom("exists", "exists(E(score(S) @))"),
        lemmas=[sampled.cited(lemma, unmeasurable, size="n")],
    )
    file = coq_file("n", conjecture, check(conjecture, proof).proof)
    assert file.theorem == "n_for_finite_distributions"
    assert complaint(file.text) is None


# One atom, with a coin of chance 1/3, and one that depends on it.
TWO_COINS = """
From Noiseproof.Support Require Import All.
Notation Instance := (Labelled unit [2; 2]).
Definition bare : Instance.
  refine {| plain := tt; label _ := 0 |}.
  intros [| [| [|]]]; exact (first_class (fixed_count _)).
Defined.
Definition w j (_ : unit) earlier := coin (ite (j = O) (1/3) (ite (nth 0 earlier 0 = 1) 1 (1/2))).
Lemma valid j (x : Instance) :
  (j < 2)%nat -> are_chances (nth j [2; 2] 1) (w j (plain x) (map (label x) (seq 0 j))).
Proof. destruct j as [| [|]]; [| | lia]; intro; apply Labels.coin_chances; each_case; lra. Qed.
Lemma weights : are_weights (Labels.joint [(1, bare)] w 2).
Proof.
  apply (Labels.joint_weights _ _ _ valid). split; [apply Forall_cons |]; cbn; auto with real.
Qed.
Goal exists P : Distribution Instance,
  has_chances P 0 (fun _ => coin (ite (O = O) (1/3) (ite (0 = 1) 1 (1/2)))) /\\
  has_chances P 1 (fun x => coin (ite (1%nat = O) (1/3) (ite (label x 0 = 1) 1 (1/2)))) /\\
  E P (fun x => label x 1) = MEAN.
Proof.
  exists (weighted _ weights). split; [| split].
  - apply (Labels.joint_has_chances _ _ _ valid weights 0). lia.
  - apply (Labels.joint_has_chances _ _ _ valid weights 1). lia.
  - rewrite weighted_E, 2 Labels.one_more. unfold w. cbn [Labels.joint weighted_sum fold_right].
    cbn [nth seq map fst snd]. rewrite !Labels.over_a_coin.
    rewrite !Labels.its_label by now apply (fixed_class _ 2).
    each_case; try discriminate; try easy; lra.
Qed.
"""


@with_coq
@pytest.mark.parametrize(("mean", "is_true"), [("1/3 + 2/3*(1/2)", True), ("1/2", False)])
def test_a_joint_distribution_meets_the_hypotheses_on_its_labels(mean, is_true):
    assert (complaint(TWO_COINS.replace("MEAN", mean)) is None) == is_true
