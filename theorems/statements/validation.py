"""What accuracy on noisy labels says about a classifier, with any number of classes.

``y(x)`` is the true class, and ``h`` and ``g`` are classifiers.
"""

from theorems.statements.class_setting import SEVERAL, UNIFORM, entry

CHEN = "Chen, Ye, Chen, Zhao and Heng, 2021"
ACCURACY = {"noisy_accuracy(c)": "E(T[y(x), c(x)])"}
DOMINANT = {"noise matrix": "stochastic(T)", "dominant diagonal": "T[j, k] <= T[j, j]"}
EVEN = {"T[j, k]": UNIFORM.let["T[j, k]"]} | ACCURACY

ENTRIES = (
    entry(
        "noisy-accuracy-best",
        "If the diagonal dominates, no classifier beats the true labels on noisy ones",
        after=CHEN,
        given=DOMINANT,
        let=ACCURACY,
        show="noisy_accuracy(h) <= noisy_accuracy(y)",
    ),
    entry(
        "noisy-accuracy-gap",
        "A classifier that is nearly best on noisy labels is nearly always right",
        after=CHEN,
        given={"margin": "m > 0 and implies(j != k, T[j, k] + m <= T[j, j])"},
        let=ACCURACY,
        show="P(h(x) != y(x)) <= (noisy_accuracy(y) - noisy_accuracy(h))/m",
    ),
    entry(
        "noisy-accuracy-order",
        "A dominant diagonal keeps the order of two classifiers",
        given=DOMINANT,
        let=ACCURACY,
        show="implies(P(h(x) == y(x)) > P(g(x) == y(x)), noisy_accuracy(h) >= noisy_accuracy(g))",
        expect="refuted",
        comment="Only the best classifier is sure to stay the best. Uniform noise keeps the order.",
    ),
    entry(
        "noisy-accuracy-uniform",
        "Under uniform noise, noisy accuracy is affine in clean accuracy",
        given=SEVERAL,
        let=EVEN,
        show="noisy_accuracy(h) == r/(K - 1) + (1 - r*K/(K - 1))*P(h(x) == y(x))",
    ),
    entry(
        "noisy-labels-agree",
        "A classifier that has learnt the noise too agrees with fresh noisy labels this often",
        after="Chen, Liao, Chen and Zhang, 2019",
        given=SEVERAL,
        let=EVEN,
        show="E(sum(T[y(x), k]**2 for k in range(K))) == (1 - r)**2 + r**2/(K - 1)",
    ),
)
