"""Writes a certificate, in the oldest format that can hold it. Nothing here is trusted."""

from collections.abc import Callable

from theorems.kernel.analysis_rules import ANALYSIS_AXIOMS
from theorems.kernel.class_rules import CLASS_AXIOMS
from theorems.kernel.existence import Existing
from theorems.kernel.formats.contents import Contents, Counterexample
from theorems.kernel.formats.format_1 import Json
from theorems.kernel.proof import (
    Axiom,
    Block,
    ByIdentity,
    BySigns,
    Conjecture,
    Contradicts,
    Factor,
    Have,
    Identity,
    Lift,
    MeanValue,
    Name,
    Pick,
    Product,
    Proof,
    SolverSaidSo,
    Split,
    Summand,
    Termwise,
    Use,
    WithProof,
)
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, Classifier, Term, Variable, has_classes, subterms


def write(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """The file for these contents. It is read back before it is handed out."""
    classes: dict[str, str] = {}

    def noted(term: Term) -> str:
        for part in subterms(term):
            if isinstance(part, Variable | Classifier) and part.count:
                classes[part.name] = spell(part.count)
        return spell(term)

    file = _keys(contents, noted)
    proof = contents.evidence if isinstance(contents.evidence, Proof) else Proof({})
    blocks = _every_block(proof)
    if any(map(_needs_format_3, blocks)):
        oldest = 3
    elif has_classes(contents.conjecture.terms) or _needs_format_2(blocks, contents.conjecture):
        oldest = 2
    else:
        return file
    return file | {"format": oldest, "classes": classes, "written_out": proof.written_out}


def _every_block(proof: Proof) -> list[Block]:
    """At any depth."""
    blocks = list(proof.blocks.values())
    for block in blocks:  # The list grows as it is read.
        blocks += [move.proof for move in block.moves if isinstance(move, WithProof)]
    return blocks


def _needs_format_3(block: Block) -> bool:
    """Whether it takes a step of analysis."""
    return isinstance(block.closing, BySigns) or any(
        isinstance(move, MeanValue | Name)
        or (isinstance(move, Axiom) and move.axiom in ANALYSIS_AXIOMS)
        for move in block.moves
    )


def _needs_format_2(blocks: list[Block], conjecture: Conjecture) -> bool:
    """Whether they make a move that the first release did not have."""
    own = Existing(conjecture.terms).own
    for move in (move for block in blocks for move in block.moves):
        if isinstance(move, Termwise) or (isinstance(move, Axiom) and move.axiom in CLASS_AXIOMS):
            return True
        if isinstance(move, Lift):
            factors = (f for one_sum in move.sums for each in one_sum for f in each.factors)
            if any(factor.average not in own for factor in factors):
                return True
    return False


def _keys(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """Those that every format has."""
    conjecture, evidence = contents.conjecture, contents.evidence
    file = {
        "format": 1,
        "name": contents.name,
        "verdict": contents.verdict,
        "claim": {
            "given": list(map(spell, conjecture.given)),
            "steps": list(map(spell, conjecture.steps)),
            "show": spell(conjecture.show),
        },
    }
    if isinstance(evidence, Counterexample):
        return file | {"witness": _written_witness(evidence)}
    return file | {
        "proof": [
            {"goal": str(goal), **_written(block, spell)} for goal, block in evidence.blocks.items()
        ],
        "identities": {name: _written(each, spell) for name, each in evidence.identities.items()},
    }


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
