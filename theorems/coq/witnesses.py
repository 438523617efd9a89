"""A witness in Coq: its instances, distribution and values, and what is true of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from theorems.coq.printing import LOOSEST, call, listed, numeral
from theorems.coq.scope import Meaning, Scope, Script, asserted, conjunct, conjunction, key_of
from theorems.coq.unknowns import Symbol, side_condition, symbols_in
from theorems.coq.witness_limits import require_few_steps, require_known_chances
from theorems.coq.witness_tables import Function
from theorems.coq.witness_terms import Data, constant, node, whole
from theorems.kernel.binding import free_variables
from theorems.kernel.certificate import Counterexample
from theorems.kernel.definedness import defined
from theorems.kernel.draws import draws_in
from theorems.kernel.names import free_counts
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.terms import TRUE, Apply, Number, Term, Unknown, Variable
from theorems.kernel.witness import settling

_SPACE = "(X : Type) (P : Distribution X) (someone : X)"
Prove = Callable[[Conjecture, Proof], Script]


def settled_by(claim: Conjecture) -> list[Term]:
    """``prove`` shows the ``and`` of these, for all ``X``, ``P`` and ``someone``."""
    return [each for each in [defined(claim.show)] if each != TRUE] + [claim.show]


class Model:
    """It takes the evidence on trust. If that is forged, Coq rejects what is written.

    Attributes
    ----------
    script
        Adds ``X``, ``someone``, ``P`` and the claim's symbols to the context of any goal.
    scope
        What holds after that. ``P`` is the joint distribution of an atom and its labels.
    placed
        The same, with the conclusion's free instances and classes where it fails.
    """

    def __init__(self, conjecture: Conjecture, evidence: Counterexample, prove: Prove) -> None:
        self._world, self._terms = evidence.world, conjecture.terms
        require_known_chances(conjecture, self._world)
        self._data: dict[Variable | str, str] = {}
        self._functions: dict[Unknown, Function] = {}
        empty, draws = Scope(), draws_in(self._terms)
        names = map(empty.fresh, ("weights", "valid", "laws", "finite"))
        self._weights, self._valid, self._laws, finite = names
        chances = [empty.fresh("chances") for _ in draws]
        self.scope = replace(empty, finite=finite, draws=draws, chances=chances)
        self.script = [f"pose ({self._weights} := {_rationals(self._world.weights)})."]
        symbols = symbols_in(self._terms)
        for symbol in symbols:
            if isinstance(symbol, Variable):
                self._define_constant(symbol)
        self.script += ["pose (X0 := nat)."] * bool(draws)
        self.script.append(f"pose (X := Labelled nat {self.scope.labels}).")
        functions = [each for each in symbols if isinstance(each, Unknown)]
        as_data = list(map(self._define_function, functions))
        self.script += as_data
        self._define_distribution()
        self._settle(evidence.proofs, prove)
        for symbol in symbols:
            self._show_side_condition(symbol)
        self.placed = self.scope.meaning(self._places(conjecture.show, evidence.at))

    def holds(self, statement: Term, scope: Scope | None = None) -> str:
        """A tactic that proves the statement, which may have free variables if they are placed."""
        return self._evaluating(statement, scope or self.scope, "true")

    def fails(self, statement: Term, scope: Scope | None = None) -> str:
        """A tactic that proves its negation."""
        return self._evaluating(statement, scope or self.scope, "false")

    def _evaluating(self, statement: Term, scope: Scope, truth: str) -> str:
        require_few_steps(statement, self._world)
        named = {key: text for key, text in self._data.items() if key in scope.meanings}
        points = _rationals(dict.fromkeys(self._world.on_reals.points.values()))
        model = (self._valid, self._laws, self._facts, self._proved, points)
        data = Data(named, scope.draws)(statement)
        return f"refine {call('Model.evaluated', *model, truth, data, '_')}; computed"

    def _declare(self, symbol: Symbol) -> str:
        name = self.scope.fresh(symbol.name)
        has_proof = symbol.count or symbol in free_counts(self._terms)
        meaning = Meaning(name, self.scope.fresh("known") if has_proof else "")
        self.scope = self.scope.meaning({key_of(symbol): meaning})
        return name

    def _define_constant(self, symbol: Variable) -> None:
        value = Fraction(self._world.constants.get(symbol.name, 0))
        self.script.append(f"pose ({self._declare(symbol)} := {numeral(value).text}).")
        self._data[key_of(symbol)] = constant(value)

    def _define_function(self, symbol: Unknown) -> str:
        """Gives it its value. The line that it returns does so once more, as data."""
        function = Function(symbol, self._terms, self._world, self.scope, self._weights)
        name, data = self._declare(symbol), self.scope.fresh(f"{symbol.name}_data")
        self.script.append(f"pose ({name} := fun {function.parameters} => {function.body.text}).")
        self._functions[symbol], self._data[key_of(symbol)] = function, data
        return f"pose ({data} := {function.body.data})."

    def _define_distribution(self) -> None:
        """And shows that it is finite, and gives each label its chances."""
        scope, valid, laws = self.scope, self._valid, self._laws
        each_law = listed(list(map(Data(self._data, scope.draws).law, scope.draws)))
        self.script += [
            f"pose ({laws} := {each_law} : list Term.Law).",
            f"assert ({valid} : Witness.is_distribution {self._weights} = true) by computed.",
            f"pose (P := Model.distribution {valid} {laws} : Distribution X).",
            f"pose (someone := Model.instance {laws} 0 : X).",
            f"pose proof (Model.is_finite {valid} {laws} : finite P) as {scope.finite}.",
        ]
        for label, (name, draw) in enumerate(zip(scope.chances, scope.draws, strict=True)):
            tactic = f"refine (Model.has_its_chances {valid} {laws} {label} _); computed"
            self.script.append(f"assert ({name} : {scope.has_chances(draw)}) by ({tactic}).")

    def _settle(self, proofs: Mapping[Term, Proof], prove: Prove) -> None:
        """Proves what the witness says of all real numbers, and that it is defined."""
        facts: dict[Term, str] = {}
        for statement, holds in self._world.on_reals.truths.items():
            if statement in proofs:
                claim, name = settling(statement, holds), self.scope.fresh("on_reals")
                parts = settled_by(claim)
                goal = f"forall {_SPACE}, {Scope()(Apply('and', *parts), LOOSEST)}"
                # It comes first, where the names that it introduces are not yet taken.
                self.script[:0] = asserted(name, goal, prove(claim, proofs[statement]))
                proof = call(name, "X", "P", "someone")
                facts |= {part: conjunct(proof, i, len(parts)) for i, part in enumerate(parts)}
        self._facts, self._proved = "[]", "(fun _ => I)"
        if facts:
            self._facts, self._proved = self.scope.fresh("facts"), self.scope.fresh("proved")
            hold = f"forall P : Distribution X, Witness.all_hold {self._weights} _ P {self._facts}"
            each = f"(fun P => {conjunction([*facts.values(), 'I'])})"
            self.script += [
                f"pose ({self._facts} := {listed(list(map(Data(), facts)))}).",
                f"assert ({self._proved} : {hold}) by exact {each}.",
            ]

    def _show_side_condition(self, symbol: Symbol) -> None:
        """That a count is one, or that a function gives a class at all arguments."""
        condition = side_condition(symbol, free_counts(self._terms), self.scope)
        if condition is None:
            return
        proof = self.scope.meanings[key_of(symbol)].proof
        if isinstance(symbol, Unknown) and symbol.count:
            function, size = self._functions[symbol], node("count", Data(self._data)(symbol.count))
            arguments = (
                self._weights,
                "P",
                *function.environment,
                size,
                self._data[key_of(symbol)],
            )
            lemma = call("Witness.classifies", *arguments, "_")
            tactic = f"refine (fun {function.parameters} => {lemma}); computed"
        else:
            tactic = f"exact {self.scope.is_count(self._size(symbol))}"
        self.script.append(f"assert ({proof} : {condition}) by ({tactic}).")

    def _size(self, count: Term) -> Number:
        return Number(self._world.value(count, {}))

    def _places(self, show: Term, at: Mapping[str, int]) -> dict[Variable | str, Meaning]:
        places: dict[Variable | str, Meaning] = {}
        for variable in free_variables(show):
            place = at.get(variable.name, 0)
            self._data[variable] = constant(place)
            if variable.count:
                among = self.scope.is_among(Number(place), self._size(variable.count))
                places[variable] = Meaning(whole(place), among)
            else:
                places[variable] = Meaning(call("Model.instance", self._laws, str(place)))
        return places


def _rationals(values: Iterable[Fraction]) -> str:
    return listed([f"Witness.fraction {whole(q.numerator)} {q.denominator}" for q in values])
