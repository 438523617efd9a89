"""Every released name that the manual shows still exists, and takes every call that it took."""

import ast
import re
from importlib import import_module
from inspect import Parameter, Signature, signature
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import learners
import samplers
import theorems
from samplers.multiclass import MatrixNoise
from samplers.synthetic import SingleIndexModel

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
RELEASED = dict(
    re.findall(r"^([\w.:]+)(.*)$", Path(__file__).with_name("names.txt").read_text(), re.MULTILINE)
)


def parsed(text):
    arguments = ast.parse(f"def f{text}: pass").body[0].args
    parameters = []

    def add(kind, names, defaults):
        for name, default in zip(names, defaults, strict=True):
            value = Parameter.empty if default is None else ast.literal_eval(default)
            parameters.append(Parameter(name.arg, kind, default=value))

    required = [None] * (len(arguments.args) - len(arguments.defaults))
    add(Parameter.POSITIONAL_ONLY, arguments.posonlyargs, [None] * len(arguments.posonlyargs))
    add(Parameter.POSITIONAL_OR_KEYWORD, arguments.args, required + arguments.defaults)
    add(Parameter.KEYWORD_ONLY, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        add(Parameter.VAR_KEYWORD, [arguments.kwarg], [None])
    return Signature(parameters)


def breaks(old, new):
    """The parameters because of which a call that fits ``old`` could fail or change its meaning."""
    places = [name for name, now in new.parameters.items() if now.kind in POSITIONAL]

    def kept(place, was):
        if was.kind in VARIADIC:
            return any(now.kind == was.kind for now in new.parameters.values())
        now = new.parameters.get(was.name)
        if now is None or now.kind in {Parameter.POSITIONAL_ONLY, *VARIADIC} - {was.kind}:
            return False
        if was.kind in POSITIONAL and places[place : place + 1] != [was.name]:
            return False
        if was.default is ...:
            return now.default is not Parameter.empty
        return was.default is Parameter.empty or was.default == now.default

    changed = [was.name for i, was in enumerate(old.parameters.values()) if not kept(i, was)]
    return changed + [
        name
        for name, now in new.parameters.items()
        if name not in old.parameters and now.default is now.empty and now.kind not in VARIADIC
    ]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_name_takes_the_same_calls(name):
    module, path = name.split(":")
    if module == "learners.torch":
        pytest.importorskip("torch")
    assert path.split(".")[0] in import_module(module).__all__
    found = resolve_name(name)
    if RELEASED[name]:
        assert not breaks(parsed(RELEASED[name]), signature(found))


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (lambda a, b=1, *, c, d=2, **rest: 0, []),
        (lambda a=0, b=1, new=0, c=0, *more, d=5, newer=0, **others: 0, []),
        (lambda a, *, c, d=2, **rest: 0, ["b"]),
        (lambda z, b=1, *, c, d=2, **rest: 0, ["a", "z"]),
        (lambda a, new=0, b=1, *, c, d=2, **rest: 0, ["b"]),
        (lambda a, *, b=1, c, d=2, **rest: 0, ["b"]),
        (lambda a, /, b=1, *, c, d=2, **rest: 0, ["a"]),
        (lambda a, b=3, *, c, d=2, **rest: 0, ["b"]),
        (lambda a, b, *, c, d, **rest: 0, ["b", "d"]),
        (lambda a, b=1, *, c, new, d=2, **rest: 0, ["new"]),
        (lambda a, b=1, *, c, d=2: 0, ["rest"]),
    ],
)
def test_additions_pass_and_other_changes_fail(now, broken):
    assert breaks(parsed("(a, b=1, *, c, d=..., **rest)"), signature(now)) == broken


X = np.linspace(-2, 2, 40)[:, None]
Y = (X[:, 0] > 0).astype(int)
FALSE = theorems.Claim(given="a >= 0", show="a > 0")
NOISE = samplers.SIN([1], neg=0.1, pos=0.2)
ISOTONIC = "classes_ coef_ link_ n_iter_ noise_rates_ threshold_"
MATRIX = "classes_ noise_matrix_ prior_ wrong_label_proba_"
ANSWERED = (
    "guess theorem converse certificate converse_certificate toml() latex(*,standalone=True) "
    "plot(ax=None)"
)
# How to get each object, and what users read from it.
HANDED_OUT = {
    "Claim": (lambda: FALSE, "name title source comment let given steps show expect"),
    "Bound": (lambda: theorems.Bound(maximize="a"), "name let given"),
    "Result": (
        lambda: theorems.check(FALSE),
        "claim verdict witness hypotheses certificate certified cases atoms notes seconds "
        "as_expected step_witness",
    ),
    "Witness": (lambda: theorems.check(FALSE).witness, "constants atoms at"),
    "Atom": (lambda: theorems.check(FALSE).witness.atoms[0], "weight values"),
    "BoundResult": (
        lambda: theorems.bound(theorems.Bound(given="a <= 1", maximize="a")),
        f"bound lower upper closed witness notes seconds to_dict() formula attained {ANSWERED}",
    ),
    "WhenResult": (
        lambda: theorems.when(theorems.Claim(show="a*a >= c"), "c"),
        f"claim condition exact notes seconds to_dict() {ANSWERED}",
    ),
    "Weakening": (lambda: theorems.weaken(FALSE), "result hypotheses to_dict()"),
    "Need": (
        lambda: theorems.weaken(theorems.Claim(given="a > 0", show="a >= 0")).hypotheses[0],
        "hypothesis name needed result witness needed_for where_defined",
    ),
    "Explanation": (lambda: theorems.explain(FALSE), "result latex(*,standalone=True) to_dict()"),
    "Rechecked": (
        lambda: theorems.recheck(theorems.check(FALSE, certify=True).certificate),
        "name verdict given steps show",
    ),
    "Audit": (
        lambda: theorems.audit(NOISE, X, Y),
        "admissible label_independent boundary_consistent condition_a condition_b condition_c "
        "order_preserving theorems has_own_score best_constant eta noisy_eta neg pos "
        "bound(theorem,noisy_regret) plot(ax=None)",
    ),
    "Case": (lambda: theorems.Case(FALSE, [1], a=1), "claim weights arrays"),
    "Guarantee": (
        lambda: learners.clean_score(Y, Y, max_rate=0.1),
        "low high estimate statement sentence",
    ),
    "Condition": (lambda: theorems.audit(NOISE, X, Y).admissible, "rows witness"),
    "Rates": (lambda: NOISE.rates(X), "neg pos"),
    "MatrixNoise": (lambda: MatrixNoise.pair(0.1, 3), "matrix"),
    "SingleIndexModel": (lambda: SingleIndexModel([1]), "w n_features"),
    "FiniteDistribution": (
        lambda: samplers.FiniteDistribution([0, 1]),
        "X eta weights exact base_rate",
    ),
    "Isotron": (lambda: learners.Isotron().fit(X, Y), ISOTONIC),
    "SLIsotron": (lambda: learners.SLIsotron().fit(X, Y), f"{ISOTONIC} lipschitz_"),
    "Link": (
        lambda: learners.Isotron().fit(X, Y).link_,
        "__call__(scores) flip_probability(scores,clean_link) plot(ax=None,**style)",
    ),
    "NoiseRateEstimate": (
        lambda: learners.estimate_noise_rates(X, Y, n_resamples=20, random_state=0),
        "neg pos neg_interval pos_interval",
    ),
    "RobustLogisticRegression": (
        lambda: learners.RobustLogisticRegression(C=1.0).fit(X, Y),
        f"{MATRIX} C_ coef_ intercept_ n_iter_ class_weight_ noise_model_",
    ),
    "NoisyLabelClassifier": (
        lambda: learners.NoisyLabelClassifier(GaussianNB()).fit(X, Y),
        f"{MATRIX} estimator_ class_weight_",
    ),
    "NoiseMatrixLoss": (
        lambda: pytest.importorskip("learners.torch", exc_type=ImportError).NoiseMatrixLoss(2),
        "noise_matrix",
    ),
}


@pytest.mark.parametrize(("get", "members"), HANDED_OUT.values(), ids=HANDED_OUT)
def test_an_object_keeps_its_members(get, members):
    found = get()
    for name, call in re.findall(r"(\w+)(\S*)", members):
        assert hasattr(found, name), name
        assert not call or not breaks(parsed(call), signature(getattr(found, name))), name
