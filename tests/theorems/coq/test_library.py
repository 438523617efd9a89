"""The library assumes nothing but classical logic and the real numbers."""

import re

import pytest

from tests.theorems.coq.running import LIBRARY, coqc, in_one_file, with_coq
from tests.theorems.coq.test_every_rule import examples, stored, with_axioms, with_liftings
from theorems.coq.files import coq_file, library

UNPROVED = re.compile(
    r"\b(Admitted|admit|give_up|Axioms?|Parameters?|Conjecture|bypass_check|Declare)\b"
    r"|Unset \w+ Checking"
)
CLASSICAL = {
    *("sig_forall_dec", "sig_not_dec"),  # Those of the real numbers.
    *("classic", "constructive_indefinite_description", "epsilon_statement"),
    *("functional_extensionality_dep", "propositional_extensionality"),
}
ABOUT_SAMPLES = [
    "Samples.independent",
    "Samples.members",
    "Samples.total",
    "Samples.exchange",
    "product_bounds",
    "Blocks.is_finite",
    "Labels.tossed",
    "Labels.joint_has_chances",
    "Measurability.averaged_over_samples",
    "Measurability.chosen_member",
]


def assumptions(text, theorems):
    both = " ".join(f"let _ := @{each} in" for each in theorems)
    run = coqc(f"{text}\nDefinition together := {both} I.\nPrint Assumptions together.\n")
    assert run.returncode == 0, run.stderr
    names = re.findall(r"(?m)^(\S+)(?: :|$)", run.stdout.partition("Axioms:\n")[2])
    return {name.rpartition(".")[2] for name in names}


def test_no_file_leaves_anything_unproved():
    assert [path for path, text in library() if UNPROVED.search(text)] == []
    assert UNPROVED.search("Proof. Admitted.")


def test_a_statement_rests_on_one_short_file():
    spec = dict(library())["Spec.v"]
    assert "Noiseproof" not in spec and len(spec.splitlines()) < 130


def test_one_about_samples_rests_on_one_more():
    sampling = dict(library())["Sampling.v"]
    assert re.findall("From Noiseproof.*", sampling) == ["From Noiseproof Require Export Spec."]
    assert len(sampling.splitlines()) < 80


@with_coq
def test_an_exported_theorem_has_only_the_classical_axioms():
    pairs = [*examples(with_axioms), *examples(with_liftings), *stored()[::3]]
    files = [coq_file("example", *each) for each in pairs]
    theorems = [f"File{i}.{each.theorem}" for i, each in enumerate(files)]
    found = assumptions(
        in_one_file(files) + "Axiom forged : False.", [*theorems, *ABOUT_SAMPLES, "forged"]
    )
    assert found - CLASSICAL == {"forged"}


@with_coq
@pytest.mark.skipif(not (LIBRARY / "Bridge.vo").exists(), reason="needs `make coq-bridge`")
def test_so_has_the_bridge():
    theorems = re.findall(r"(?m)^ *(?:Theorem|Corollary) (\w+)", dict(library())["Bridge.v"])
    found = assumptions("From Noiseproof Require Import Bridge.", theorems)
    assert len(theorems) > 5 and set() < found <= CLASSICAL
