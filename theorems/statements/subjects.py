"""What each entry of the catalogue is about: its noise model, and then its loss."""

NO_LOSS = "none"
ANY_LOSS = "any loss"
SYMMETRIC = "symmetric losses"
ZERO_ONE = "zero-one"
BALANCED = "balanced error"
RANKING = "ranking"
SQUARE = "square"
HINGE = "hinge"
CROSS_ENTROPY = "cross entropy"
EXPONENTIAL = "exponential"
LINEAR_ODD = "linear-odd losses"
LOSSES = (
    ZERO_ONE,
    BALANCED,
    RANKING,
    SYMMETRIC,
    LINEAR_ODD,
    CROSS_ENTROPY,
    SQUARE,
    HINGE,
    EXPONENTIAL,
    ANY_LOSS,
    NO_LOSS,
)

# The names of the entries, with spaces between them.
SUBJECTS = {
    "Class-conditional noise": {
        BALANCED: "balanced-error-ccn",
        RANKING: "theorem-2-ccn auc-matrix",
        LINEAR_ODD: "linear-odd-noise-correction corrected-loss-convex",
        CROSS_ENTROPY: "noise-contracts-divergence",
        HINGE: "corrected-hinge-convex",
        ANY_LOSS: "corrected-loss-lipschitz finite-class-corrected-loss",
        NO_LOSS: """
            example-4 example-6 anchor-points-range anchor-points-identify anchor-points-one-class
        """,
    },
    "Label-independent noise": {
        ZERO_ONE: """
            sharp-bound-zero-one sharp-bound-every-level sharp-bound-example sharp-bound-attained
            hard-margin theorem-3-classification-chain theorem-3-classification-at-n
            finite-class-random-flips noisy-validation-choice
        """,
        BALANCED: "section-3-3-balanced-error",
        SYMMETRIC: """
            theorem-1 theorem-1-any-loss theorem-1-constant-rate theorem-1-restricted-class
            corollary-1 corollary-1-any-loss proposition-4 theorem-4 equation-7 equation-7-ends
            equation-7-no-gain sharp-bound sharp-bound-square
        """,
        CROSS_ENTROPY: "equation-8-logistic",
        SQUARE: "equation-8 equation-8-as-printed theorem-1-square-loss",
        HINGE: "equation-8-hinge",
        EXPONENTIAL: "equation-8-exponential",
        ANY_LOSS: "equation-8-any-calibration",
        NO_LOSS: """
            example-5 example-5-logistic example-7 example-10 example-10-region section-3-3
            section-5-4-1 section-7-1 section-7-2-gaussian wrong-positives margin-condition-noisy
        """,
    },
    "Boundary-consistent noise": {
        RANKING: """
            theorem-2-bcn section-4-3 section-4-3-as-printed theorem-3-ranking-chain
            theorem-3-ranking-at-n
        """,
        NO_LOSS: """
            proposition-1 proposition-1-only-neg proposition-1-only-pos lemma-5 lemma-5-as-printed
            corollary-3 proposition-2 proposition-2-sharp proposition-2-attained
            proposition-2-monotone-link example-1 section-7-2 section-7-2-as-printed
        """,
    },
    "Label- and instance-dependent noise": {
        ZERO_ONE: """
            theorem-1-unequal-rates unequal-rates unequal-rates-regret unequal-rates-favourable
        """,
        RANKING: "theorem-2 theorem-2-best-constant theorem-2-least-constant theorem-2-neighbours",
        ANY_LOSS: "proposition-3 proposition-3-from-definition-1 loss-correction",
        NO_LOSS: """
            lemma-1 lemma-4 lemma-4-bound proposition-5 order-criterion link-slope
            proposition-2-lipschitz-link example-8 example-8-every-height example-9 example-9-link
            example-9-as-printed lemma-1-from-definition-1 noise-rate-sampling-error
            noise-rate-variance
        """,
    },
    "Uniform noise on K classes": {
        ZERO_ONE: "theorem-1-classes-zero-one noisy-accuracy-uniform noisy-labels-agree",
        SYMMETRIC: """
            theorem-1-classes symmetric-loss-affine-risk symmetric-loss-same-order
            symmetric-loss-varying-rate nearly-symmetric-loss
        """,
        ANY_LOSS: """
            peer-loss-invariant label-smoothing-adds-noise negative-smoothing-removes-noise
        """,
        NO_LOSS: "many-classes",
    },
    "A noise matrix": {
        ZERO_ONE: "noisy-accuracy-best noisy-accuracy-gap noisy-accuracy-order",
        BALANCED: "balanced-accuracy-matrix",
        SYMMETRIC: "symmetric-loss-dominant-diagonal",
        CROSS_ENTROPY: "forward-correction",
        ANY_LOSS: "proposition-3-classes backward-correction-unbiased importance-weights-unbiased",
        NO_LOSS: """
            lemma-1-classes forward-correction-identifies anchor-point-row anchor-points-classes
            equation-26 equation-27 equation-28 equation-29 equation-30 equation-31 equation-32
            equation-33 printed-update-sums-to-one printed-update-non-negative safe-update-simplex
            safe-update-fixed-points update-classes-counts update-classes-fixed-point
            update-classes-simplex
        """,
    },
    "Any noise of bounded rate": {
        ZERO_ONE: """
            accuracy-mean-rate accuracy-max-rate accuracy-difference-mean-rate
            accuracy-difference-max-rate
        """,
        BALANCED: "balanced-accuracy-mean-rate balanced-accuracy-max-rate",
        RANKING: "auc-mean-rate auc-max-rate",
    },
    "Any noise with some trusted labels": {ANY_LOSS: "trusted-rows"},
    "Mutual contamination": {
        RANKING: "contamination-auc-risk",
        SYMMETRIC: "contamination-balanced-risk",
        HINGE: "contamination-hinge",
    },
    "Positive and unlabelled examples": {
        SYMMETRIC: "positive-unlabelled-symmetric",
        LINEAR_ODD: "positive-unlabelled-linear-odd",
        ANY_LOSS: "positive-unlabelled-unbiased positive-unlabelled-non-negative",
    },
    "Complementary labels": {
        SYMMETRIC: "complementary-labels-symmetric",
        ANY_LOSS: "complementary-labels-unbiased",
    },
    "No noise": {
        ZERO_ONE: "section-2-1-2 section-2-1-2-as-printed margin-condition",
        BALANCED: "balanced-regret",
        RANKING: "ranking-regret",
        SYMMETRIC: """
            absolute-error-symmetric normalised-loss-symmetric reverse-cross-entropy-symmetric
            convex-symmetric-loss
        """,
        LINEAR_ODD: "linear-odd-factorisation linear-odd-examples",
        CROSS_ENTROPY: "gibbs pinsker pinsker-best-constant gce-class-sum",
        SQUARE: "theorem-3-ranking theorem-3-classification theorem-3-classification-as-printed",
        HINGE: "linear-odd-hinge",
        NO_LOSS: """
            lemma-2 lemma-2-function lemma-2-range corollary-2 lemma-3 logistic-link example-2
            example-3 example-3-sharp geometric-mean jensen jensen-unit-interval markov
            cauchy-schwarz cauchy-schwarz-classes union-bound quadratic-mean power-mean
            hoeffding-lemma donsker-varadhan markov-for-a-mean chebyshev chernoff hoeffding
            chernoff-lower-tail chernoff-upper-tail bernstein-moment bernstein
        """,
    },
}
