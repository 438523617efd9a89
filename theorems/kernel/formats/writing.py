"""Writes a certificate, in the newest format. Nothing here is trusted."""

from collections.abc import Callable, Sequence

from theorems.kernel.binding import applied
from theorems.kernel.formats.contents import Contents, Counterexample
from theorems.kernel.formats.format_1 import Json
from theorems.kernel.proof import (
    Axiom,
    Block,
    ByIdentity,
    BySigns,
    Choose,
    Conjecture,
    Contradicts,
    Factor,
    Generalise,
    Have,
    Identity,
    Instantiate,
    Lift,
    MeanValue,
    Name,
    Pick,
    Product,
    Proof,
    SolverSaidSo,
    Split,
    Summand,
    Support,
    Termwise,
    Use,
)
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import (
    ONE,
    Classifier,
    Term,
    Unknown,
    Variable,
    subterms,
    unknowns,
)

FORMAT = 4
# Spells a term. Nothing bound in it gets a name that these statements have.
Spell = Callable[[Term, Sequence[Term]], str]


class _Speller:
    """Spells the terms about one claim, and notes the names whose role a text does not show."""

    def __init__(self, spell: Spell, claim: Sequence[Term]) -> None:
        self._spell, self._claim = spell, claim
        self.classes: dict[str, str] = {}
        self.functions: dict[str, None] = {}

    def __call__(self, term: Term) -> str:
        for part in subterms(term):
            if isinstance(part, Variable | Classifier) and part.count:
                self.classes[part.name] = self._spell(part.count, ())
            elif isinstance(part, Unknown):
                self.functions[part.name] = None
        return self._spell(term, self._claim)

    @property
    def tables(self) -> Json:
        """The keys that declare those names."""
        return {"classes": self.classes, "functions": list(self.functions)}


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
        uses.append({"number": number, "lemma": list(lemmas).index(lemma), "with": replacements})
    return file | {**speller.tables, "written_out": proof.written_out, "uses": uses}


def _keys(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """The keys of the claim and of its evidence."""
    conjecture, evidence = contents.conjecture, contents.evidence
    file = {
        "format": FORMAT,
        "name": contents.name,
        "verdict": contents.verdict,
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
    for name, arity in unknowns(contents.conjecture.terms).items():
        head, body = named_formula(name, arity, on_reals.functions[name])
        functions[spell(head)] = spell(body)
    reals = []
    for statement in {**on_reals.truths, **on_reals.points}:
        if statement in on_reals.truths:
            why = {"holds": on_reals.truths[statement], **_written_proof(proofs[statement], spell)}
        else:
            why = {"point": str(on_reals.points[statement])}
        reals.append({"statement": spell(statement), **why})
    return {"functions": functions, "reals": reals} if functions or reals else {}


def named_formula(name: str, arity: int, formula: Term) -> tuple[Term, Term]:
    """Such as ``phi(t)``, and the formula with t for its bound variable."""
    letter = "u" if name.startswith("t") else "t"
    names = [letter] if arity == 1 else [f"{letter}{i + 1}" for i in range(arity)]
    parameters = list(map(Variable, names))
    return Unknown(name, *parameters), applied(formula, parameters)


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
    """The keys that the reader of each format reads, for any part of a proof."""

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
            placed = {old.name: spell(new) for old, new in classes.items()}
            keys = {"name": name, "use": str(source), "at": dict(at)}
            return keys | {"classes": placed} if placed else keys
        case Termwise(name, over, body, op, proof):
            total = {"termwise": spell(body), "over": each(over), "is": op}
            return {"name": name, **total, "proof": _written(proof, spell)}
        case Pick(name, of, chosen):
            return {"name": name, "pick": spell(chosen), "of": spell(of)}
        case MeanValue(name, function, point, start, end, proof):
            segment = {"point": spell(point), "from": spell(start), "to": spell(end)}
            keys = {"name": name, "mean value": spell(function), **segment}
            return keys | {"proof": _written(proof, spell)}
        case Name(name, chosen, of):
            return {"name": name, "let": spell(chosen), "be": spell(of)}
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
        case Lift(name, sums, strict, proof):
            lift = [each(one_sum) for one_sum in sums]
            return {"name": name, "lift": lift, "strict": strict, "proof": _written(proof, spell)}
        case Summand(coefficient, factors):
            return {"coefficient": spell(coefficient), "factors": each(factors)}
        case Factor(average, at):
            return {"average": spell(average), "at": list(at)}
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
