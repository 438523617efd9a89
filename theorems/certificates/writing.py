"""Writes a certificate, in the newest format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from theorems.certificates.reading import FORMAT
from theorems.kernel.binding import applied
from theorems.kernel.certificate import Counterexample, Json, takes_in, verdict_of
from theorems.kernel.names import classes_in, unknowns
from theorems.kernel.proof import (
    Axiom,
    Block,
    ByIdentity,
    BySigns,
    Choose,
    Conjecture,
    Contradicts,
    Generalise,
    Have,
    Identity,
    Instantiate,
    Lift,
    MeanValue,
    Product,
    Proof,
    SolverSaidSo,
    Split,
    Support,
    Use,
)
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, Sort, Term
from theorems.language.entry_names import array_of
from theorems.language.formulas import parameters


@dataclass(frozen=True)
class Contents:
    """A claim and the evidence for its verdict. The name is only a label."""

    name: str
    conjecture: Conjecture
    evidence: Proof | Counterexample


# Spells a term. Nothing bound in it gets a name that these statements have.
Spell = Callable[[Term, Sequence[Term]], str]


class _Speller:
    """Spells the terms about one claim, and notes the names whose role a text does not show."""

    def __init__(self, spell: Spell, claim: Sequence[Term]) -> None:
        self._spell, self._claim = spell, claim
        self.classes: dict[str, str] = {}
        self.functions: dict[str, tuple[Sort, ...]] = {}

    def __call__(self, term: Term) -> str:
        self.classes |= classes_in([term])
        self.functions |= unknowns([term])
        return self._spell(term, self._claim)

    @property
    def tables(self) -> Json:
        """The keys that declare those names."""
        takes = takes_in(self.functions)
        return {"classes": self.classes, "functions": list(self.functions), "takes": takes}


def write(contents: Contents, spell: Spell) -> Json:
    """The file for these contents. It is read back before it is handed out."""
    lemmas: dict[Conjecture, Json] = {}
    return _with_uses(contents, spell, lemmas) | {"lemmas": list(lemmas.values())}


def _with_uses(contents: Contents, spell: Spell, lemmas: dict[Conjecture, Json]) -> Json:
    """The keys of a file or a lemma. What it cites joins the ``lemmas``, each after its own."""
    speller = _Speller(spell, contents.conjecture.terms)
    file = _keys(contents, speller)
    proof = contents.evidence if isinstance(contents.evidence, Proof) else Proof({})
    uses = []
    for number, (citation, its_proof) in proof.lemmas.items():
        if (lemma := citation.lemma) not in lemmas:
            written = _with_uses(Contents(citation.name, lemma, its_proof), spell, lemmas)
            lemmas[lemma] = written
        replacements = []
        for head, body in citation.replacements:
            own = _Speller(spell, ())  # A head is in the lemma's names.
            replacements.append({"replace": own(head), **own.tables, "by": speller(body)})
        use = {"number": number, "lemma": list(lemmas).index(lemma), "with": replacements}
        uses.append(use | {"samples": speller(citation.size)} if citation.size else use)
    return file | {**speller.tables, "written_out": proof.written_out, "uses": uses}


def _keys(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """The keys of the claim and of its evidence."""
    conjecture, evidence = contents.conjecture, contents.evidence
    file = {
        "format": FORMAT,
        "name": contents.name,
        "verdict": verdict_of(evidence),
        "claim": {
            "given": list(map(spell, conjecture.given)),
            "steps": list(map(spell, conjecture.steps)),
            "show": spell(conjecture.show),
        },
    }
    if isinstance(evidence, Counterexample):
        return file | {"witness": _written_witness(evidence) | _on_reals(contents, spell)}
    return file | _written_proof(evidence, spell)


def _written_proof(proof: Proof, spell: Callable[[Term], str]) -> Json:
    """The keys of a proof."""
    return {
        "proof": [
            {"goal": str(goal), **_written(block, spell)} for goal, block in proof.blocks.items()
        ],
        "identities": {name: _written(each, spell) for name, each in proof.identities.items()},
    }


def _on_reals(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """The keys of a witness for its unknown functions, and for its statements about the reals."""
    assert isinstance(contents.evidence, Counterexample)
    on_reals, proofs = contents.evidence.world.on_reals, contents.evidence.proofs
    functions = {}
    arities = {f: t.count(Sort.NUMBER) for f, t in unknowns(contents.conjecture.terms).items()}
    for key, formula in on_reals.functions.items():
        if (name := array_of(key)) in arities:
            numbers = parameters(name, arities[name])
            inside = ", ".join(each.name for each in numbers)
            functions[f"{key}({inside})" if numbers else key] = spell(applied(formula, numbers))
    reals = []
    for statement in {**on_reals.truths, **on_reals.points}:
        if statement in on_reals.truths:
            why = {"holds": on_reals.truths[statement], **_written_proof(proofs[statement], spell)}
        else:
            why = {"point": str(on_reals.points[statement])}
        reals.append({"statement": spell(statement), **why})
    return {"functions": functions, "reals": reals} if functions or reals else {}


def _written_witness(counterexample: Counterexample) -> Json:
    """The keys of a witness."""
    world = counterexample.world
    witness = {
        "constants": {name: str(value) for name, value in world.constants.items()},
        "atoms": [
            {"weight": str(weight), "values": {f: str(value) for f, value in values.items()}}
            for weight, values in zip(world.weights, world.values, strict=True)
        ],
    }
    return witness | {"at": dict(counterexample.at)} if counterexample.at else witness


def _written(part: object, spell: Callable[[Term], str]) -> Json:
    """The keys for any part of a proof."""

    def each(parts: tuple[object, ...]) -> list[Json]:
        return [_written(inner, spell) for inner in parts]

    match part:
        case Term():
            return spell(part)
        case Block(moves, BySigns(names)):
            return {"moves": each(moves), "signs": list(names)}
        case Block(moves, closing):
            return {"moves": each(moves), "cases": _written(closing, spell)}
        case Use(name, source, at, classes):
            placed = {spell(old): spell(new) for old, new in classes.items()}
            keys = {"name": name, "use": str(source), "at": dict(at)}
            return keys | {"classes": placed} if placed else keys
        case MeanValue(name, function, point, start, end, proof):
            segment = {"point": spell(point), "from": spell(start), "to": spell(end)}
            keys = {"name": name, "mean value": spell(function), **segment}
            return keys | {"proof": _written(proof, spell)}
        case Instantiate(name, of, at):
            return {"name": name, "instantiate": spell(of), "at": spell(at)}
        case Choose(name, of, chosen):
            return {"name": name, "choose": spell(chosen), "of": spell(of)}
        case Support(name, function, point, slope, convex, limits):
            line = {"point": spell(point), "slope": slope, "convex": convex, "limits": each(limits)}
            return {"name": name, "support": spell(function), **line}
        case Generalise(number, statement, proof):
            return {
                "general": number,
                "statement": spell(statement),
                "proof": _written(proof, spell),
            }
        case Axiom(name, axiom, of):
            return {"name": name, "axiom": axiom, "of": each(of)}
        case Have(name, statement, proof):
            return {"name": name, "have": spell(statement), "proof": _written(proof, spell)}
        case Lift(name, sums, op, at, proof):
            places = [None if variables is None else each(variables) for variables in at]
            lifted = {"lift": each(sums), "is": op, "at": places}
            return {"name": name, **lifted, "proof": _written(proof, spell)}
        case Split(comparison, true, false):
            sides = {"true": _written(true, spell), "false": _written(false, spell)}
            return {"split": spell(comparison), **sides}
        case Contradicts(fact):
            return {"contradicts": fact}
        case ByIdentity(identity):
            return {"identity": identity}
        case Identity(facts, products):
            return {"facts": each(facts), "sum": each(products)}
        case Product(weight, facts, square):
            plain = {"weight": spell(weight), "facts": list(facts)}
            return plain if square == ONE else plain | {"square": spell(square)}
        case SolverSaidSo():
            raise Rejected("a certificate cannot rest on a solver's word")
    raise TypeError(f"a {type(part).__name__} is no part of a proof")
