"""Every limit on the engine's searches. None bears on soundness, as the kernel checks each find.

Tolerances of floating point stay with the code that rounds.
"""

from fractions import Fraction

# The schedule.
# For each round: Z3's effort, and the most atoms, walks and steps in floating point.
ROUNDS = ((1, 3, 20, 80), (6, 5, 60, 300), (40, 7, 0, 0))
ATOMS_AT_FIRST = 2  # Atoms in a first look for an example or a witness.
STEPS_FOR_A_PART = 80  # Steps in floating point, for a counterexample to a part of the proof.
SECONDS_FOR_A_REMAINDER = 3  # The most spent, once the time is up, on where the proof is stuck.
WALKS_FOR_AN_EXAMPLE = 10  # Walks towards an example of the hypotheses, if Z3 has none.

# The driver.
DEPTHS = ((2, 60), (4, 300), (8, 1000))  # For each Depth: the budget, and the work at effort 1.
SURCHARGE = 2  # What a rule costs more on a goal that it does not suit.
WORK_OF_A_STALL = 40  # Work of a question with no answer. Any other question counts 1.
FEW_UNASKED = 2  # Unconfirmed consequences in one closing, above which Z3 is asked for a core.
DRAWS_OF_A_REMAINDER = 2  # Instances in the report of where a proof stopped.

# Z3.
UNITS_PER_EFFORT = 100_000  # Z3's resource units, which do not depend on the machine's load.
SECONDS_PER_EFFORT = 1.5  # The backstop, as Z3 counts some work too cheaply.
HARDER = 6  # The factor by which the effort grows, when Z3 is asked again.
EFFORT_IN_A_HURRY = 0.1  # For the look at a counterexample that comes before any proof.
SHARE_UNPREPARED = 0.1  # Of the effort, for a first try at a question as it is.
SHARE_FOR_A_CORE = 0.15  # Of the effort. A core that is not found at once seldom is.
LAYERS_TO_HIDE = 3  # Rounds of hiding shared terms from a stalled solver.
MOST_EXPONENTS = 12  # Exponents of which each pair gets its axioms.
REFINEMENTS_OF_EXP = 6  # Rounds of pinning exp down where a model has it wrong.
MOST_CONGRUENCES = 40  # Pairs of a function's values that get Ackermann's axiom.
MOST_USES = 256  # Ways to place one known statement on a goal's instances.
POINTS_FOR_FACTORING = 10  # At which SymPy counts the factors. Its own 3 often all mislead it.

# Averages.
MOST_SPLITS = 8  # Case splits inside one another.
MOST_DRAWS = 4  # Fresh instances of one lifting.
MOST_NULL_ROWS = 8  # Constraints that are tested for being zero almost surely.
MOST_ENDS = 8  # Numbers by which each average is tried to be bounded.
MOST_CORNERS = 4  # Corners of a box at which a term's range is guessed.
MOST_DOMINATING = 4  # Averages that together dominate one that must exist.
HIGHEST_EXPANDED_POWER = 12  # A higher power is left as a variable.
HIGHEST_CLEARED_ROOT = 4  # A higher root stays in a constraint.

# Multipliers.
MOST_ANCHORS = 3  # Constraints that take their turn at the multiplier 1.
MOST_CUTS = 25  # Proposals of multipliers, for one of those.
MOST_SCALES = 6  # Formulas that a multiplier may be a multiple of.
DENOMINATORS = (1, 2, 4, 10, 30, 100, 1000, 10**4, 10**6)  # To which a multiplier is rounded.
DEPTHS_OF_A_CUT = (Fraction(1, 2), Fraction(1, 16), Fraction(1, 256))  # Failures asked of Z3.
CUTS_BEFORE_A_LEAP = 4  # Proposals after which their trend is followed ahead.
LEAP = 100  # How far: so many times their last change.
PRICE_OF_A_MULTIPLIER = Fraction(1, 10**20)  # In margin, so that small ones are preferred.

# Linear relations and the library.
MOST_RELATED = 30  # Totals among which relations are sought.
MOST_RELATED_VARIABLES = 2  # Instances and classes that such a total runs over.
MOST_CELLS = 64  # Ways in which the comparisons inside those totals can fall out.
MOST_CITATIONS = 2  # Standard lemmas on one branch of a proof.
MOST_MATCHES = 4  # Instances of one standard lemma, for one goal.

# Sums over classes.
ROUNDS_OF_LAWS = 3  # Rounds of putting the laws at what the last has brought in.
MOST_PICKS = 8  # Maxima and minima whose classes get names.
PLACEMENTS_OF_A_LAW = 125  # Ways to place one law on the classes at hand.
FEW_PLACEMENTS = 3  # Placements of a law that are all kept, relevant or not.
ROUNDS_OF_REDUCING = 8  # Rounds of replacing sums of known value.
PAIRS_OF_ENTRIES = 150  # Pairs of values that are equal if their classes are.
MOST_HYPOTHESES = 4  # Hypotheses of which a multiple is taken from the goal.
MOST_SHIFTED = 2  # Liftings to which a term with the total zero is added.
MOST_SUBSCRIPTS = 4  # Choices of the class at which a double sum is opened.
MOST_WEIGHTS = 2  # Known weights by which a constant is spread over the classes.
LARGEST_SUMMING = 1500  # Nodes of the facts whose bounds are summed, at effort 1.
NODES_PER_WORK = 100  # For so many of those, each question counts once more: it is slow to prepare.
WORK_ON_BOUNDS = 80  # Questions on the bounds of their factors, at effort 1.
MOST_GROUPS = 24  # Totals for whose factors bounds are sought.
MOST_PRODUCTS = 36  # Products of those bounds, for one total.
MOST_LEFT_OUT = 3  # Classes whose terms may be left out of a sum.
MOST_OVERLAPS = 24  # Double sums that are done in both orders.

# Quantifiers.
MOST_PARTS = 8  # Parts of a conclusion that are proved one by one.
MOST_GUESSES = 24  # Guessed numbers that are tried, one at a time.
PASSES_OF_MATCHING = 5  # Each takes the quantifiers that the last has laid bare.
MOST_SKOLEM_NAMES = 12  # Names for what is said to exist.
MOST_STATEMENTS = 90  # Consequences that one instantiation draws.
WIDEST_CONSEQUENCE = 2  # Instances, or classes of one count, that one is about.
PLACEMENTS_OF_A_STATEMENT = 16  # Ways to place a quantified one.
MOST_CHOICES = 40  # Tuples of numbers at which one statement is taken.
MOST_SIMPLE_POINTS = 64  # Points at which a formula is tried before Z3's.
MOST_CONSTANTS = 4  # Constants of the goal at which a statement is taken.
MOST_SIDES = 6  # Sides of comparisons from which numbers are guessed.
MOST_SLACKS = 3  # Strict hypotheses whose slack is a guess at a positive constant.
PAIRS_OF_COMPARISONS = 40  # Pairs that may change their truth together.
HIGHEST_POWER_IN_AN_ARGUMENT = 4  # A higher one is not multiplied out.

# Logarithms and powers.
STEPS_OF_ANALYSIS = 60  # Inequalities that one search may attack, at effort 1.
DEPTH_OF_ANALYSIS = 4  # Methods that it uses inside one another.
MOST_TARGETS = 3  # Facts that it tries to contradict.
SMALLEST_CHANGE_OF_UNITS = 100  # A smaller factor on an unknown is left as it is.
SAMPLE_POINTS = 400  # Points that guide it.
FEWEST_POINTS = 30  # With fewer left in a case, it draws anew.
REACH_OF_A_SAMPLE = 1.4  # The power of ten up to which they are drawn.
STEPS_BY_CHANCE = 20  # Steps that each point takes towards the hypotheses.
SMALL_QUESTION = 40  # Nodes of a polynomial whose sign Z3 is asked for at once.
MOST_SUSPECTS = 2  # Facts that it tries to contradict, where no point is left.
MOST_COMPARED = 6  # Exps, or logs, of which Z3 is told the order.
LARGEST_EXPONENT = 100  # A number whose exp Z3 is given the digits of.
HIGHEST_POWER_OF_AN_ATOM = 12  # That splitting an exp or joining logs may give.
LARGEST_PRIME = 1000  # Factors that are split off a number in a log.
MOST_WEIGHTS_OF_LOGS = 12  # Signed weights under which logs are gathered.
WEIGHTS_OF_ONE_LOG = 3  # Those that share one log.
MOST_BASES = 40  # Choices of such weights.
MOST_VARIABLES = 6  # Variables along which the mean-value theorem is tried.
MONOMIALS_OF_A_SLOPE = 1500  # A longer slope is not followed.
MOST_MEAN_VALUES = 3  # Promising routes that are followed.
SIDES_OF_A_BOX = 3  # Variables in interval arithmetic.
GRIDS_OF_A_BOX = (10, 1000)  # Denominators of its ends.
TURNS_OF_A_SLOPE = 5  # Changes of sign at which a range is cut.
MOST_ROUTES = 2  # Slopes by which it is cut.
MOST_NESTED_CUTS = 3  # Cuts inside one another.
LARGEST_DENOMINATOR = 1000  # Of a value that all the points seem to share.

# Witnesses by Z3.
MOST_PLACEMENTS = 300  # Ways to put a statement's instances on atoms.
MOST_ATOMS_ON_A_GRID = 3  # Atoms whose values are sought on a grid, once Z3 has stalled.

# Witnesses in floating point.
FLOAT_POINTS = 512  # Points that move at once.
FLOAT_REACH = 2.5  # The power of ten up to which values are drawn.
STEPS_TO_GET_IN = 80  # Steps of a point towards the hypotheses.
STEPS_TO_A_SELECTION = 2  # Steps after which the points that lag join the leaders.
STEPS_TO_MIX = 12  # Further steps, which spread the points that have got there.
TRIAL_POINTS = 16  # Points on which a solved equation is tried.
LARGEST_FORMULA = 20_000  # Nodes of an equation that is solved for a variable.
LEAST_FLOAT_STEPS = 25  # Steps of each point, for a claim with exp or log.
ROUNDING_GRIDS = (1, 2, 4, 10, 20, 100, 1000)  # Denominators to which a find is rounded.
GRIDS_WITH_ALGEBRA = 3  # Of those grids, the first on which SymPy may decide a tie.
SIGNIFICANT_DIGITS = (2, 4, 8, 16)  # Digits to which a find is rounded, if no grid will do.
TRIES_FOR_A_ROUNDING = 3  # Finds that are evaluated exactly, for each rounding.
ROUNDED_EXAMPLES = 5  # Examples that are evaluated exactly, on each number of atoms.

# Exact cases.
ENOUGH_CASES = 100  # Distinct valid cases for the verdict `tested`.
KINDS_OF_CASE = 3  # Counts or templates over which the cases are spread.
ATOMS_OF_A_CASE = 3  # Atoms of a drawn case, unless the hypotheses need more.
# The most atoms of a random case, by the instances of the widest statement. Otherwise it is 1.
ATOMS_BY_INSTANCES = {1: 6, 2: 5, 3: 3, 4: 3, 5: 2, 6: 2, 7: 2, 8: 2}
STEPS_IN_A_WALK = 30  # Values that one of Hypothesis's walks changes.
MOST_MOVED = 200  # Values of one case that move on the way to general position.
MOST_ASKED = 24  # Questions to Z3 on the way to general position.

# Shrinking.
SHRINKING_GRIDS = (1, 2, 3, 4, 5, 6, 8)  # Denominators that all of a witness's values may share.
# Denominators to which one value of a witness is rounded.
SIMPLER_DENOMINATORS = (*range(1, 11), *(10**k for k in (2, 3, 4, 6, 9, 12, 15, 20, 30)))
MOST_HALVINGS = 40  # Halvings of a large value that are tried in its place.
MOST_PINS = 14  # Simpler numbers at which Z3 is asked to keep one value.
MOST_PASSES = 4  # Passes over a witness's values.

# Witnesses with classes.
MOST_ATOMS_WITH_CLASSES = 4  # Atoms of a witness that has classes.
MOST_CLASSES_FOR_WALKS = 4  # Classes at which walks and floating point are tried.
MOST_PROVED_ONE_BY_ONE = 5  # Classes of a witness below which each count gets its own proof.
MOST_NODES_WRITTEN_OUT = 40_000  # Size of a claim with its classes written out.
FEW_CLASSES = 8  # A fixed count above this is written out only as a last resort.
LARGEST_COUNT = 120  # The largest count that is tried, if the claim does not fix it.
MOST_ENTRIES = 10**6  # Entries of one array of an example.
MOST_NAMED_CLASSES = 8  # Classes that keep their own entries in a symmetric example.

# Witnesses with samples. Extents are tried by the sum of the ranks of their sizes.
# For each rank, sample sizes by their place among those allowed. The hundredth needs one atom.
SAMPLE_SIZES = ((1,), (2,), (3, 100), (4,), (6,), (8,), (12,), (5, 24), (10,), (7,))
RANKS_OF_ATOMS = ((0, 2), (2, 1), (2, 3), (5, 4), (9, 5))  # Each rank, with its atoms.
CLASSES_BESIDE_SAMPLES = 5  # Sizes that are tried for each other count.
RANK_OF_A_CLASS = 2  # By which each of those comes after the last.
RANK_OF_A_HINT = 3  # Of a size that a number in the claim suggests.
LARGEST_HINT = 10**4  # That such a number may suggest.
LARGE_SAMPLES = (1000, 10**6)  # They come last, and mostly serve as examples.
MOST_EXTENTS = 300  # That are ranked.
SIZES_ONE_BY_ONE = 12  # The least sizes, all of which are tried below that of a witness.
FEW_SAMPLES = 9  # With more, only learners that are blind to a sample's order are sought.
MOST_STEPS_OF_A_JUDGEMENT = 1_000_000  # Of the kernel, as it goes through every sample.
MOST_NODES_GROUNDED = 30_000  # Of a claim with its samples written out.
FEW_NODES_GROUNDED = 150  # Distinct ones, up to which the solver gets its full effort.
MOST_NODES_CLIMBED = 150_000  # Distinct ones, times the steps in floating point.
NODES_OF_AN_EXTENT = 100  # What trying one costs, beside its distinct nodes.
PRICE_OF_FORMULAS = 4  # The factor on that cost, where one template after another is tried.
NODES_FOR_AN_EXAMPLE = 500  # The budget of that search, for each atom of its effort.
NODES_AT_FIRST = (300, 1200)  # That for a witness, before the first look for a proof and after it.
NODES_PER_ATOM = 2000  # That of a search that persists, for each atom of its effort, squared.
NODES_OF_A_DESCENT = 1500  # That of a look at smaller samples with more atoms or classes.
SAMPLES_PROVED_ONE_BY_ONE = 2  # Sizes below a witness's, up to which each gets its own proof.
SECONDS_FOR_A_CAVEAT = 1.5  # The backstop of a proof that no witness is smaller.
NODES_FOR_CASES = 5000  # That for the extents on which exact cases are sought.
STEPS_OF_A_CASE = 20_000  # The most that the kernel takes to judge one of those.
STEPS_BESIDE_SAMPLES = (15, 60)  # In floating point: at first, and when the search persists.

# Witnesses with unknown functions.
MOST_ATOMS_WITH_FORMULAS = 4  # Atoms of a witness that has formulas.
TEMPLATES_AT_FIRST = 3  # Templates that a search tries unless it persists.
REFINEMENTS = 4  # Rounds of CEGIS on one template, for each unit of Z3's effort.
MOST_REFINEMENTS = 12  # Rounds of CEGIS on one template, at any effort.
MOST_CRITICAL_POINTS = 6  # Numbers at which a comparison changes, for one quantifier.
MOST_OWN_KNOTS = 4  # Hinges of a template at numbers that the claim mentions.
MOST_MISSES_WITH_FORMULAS = 6  # Candidates in a row that are no new case, from one source.

# Building cases for tests of real code.
MOST_TUPLES = 10**8  # Tuples of two rows or more, over which an average is taken.
ENOUGH_VALUES = 12  # Values on offer for one variable, below which more are made.
MOST_TRIES = 12  # Values tried for one variable, before an earlier one is changed.
MOST_CHANGES = 6  # Changes of earlier variables, before a case is given up.
MOST_COMBINATIONS = 40  # Constraints that come of eliminating one variable.

# Certificates.
FEWEST_NAMED_TERMS = 2  # With fewer, restating the facts takes more than it saves.
MOST_EXTRA_SPLITS = 8  # Splits that no fact calls for, inside one another.
MOST_MONOMIALS_OF_A_PRODUCT = 30  # A longer one is split by its factors' signs.
SECONDS_FOR_A_PROGRAM = 2.0  # For one linear or semidefinite program.
MOST_EXTRA_DEGREE = 3  # Of an identity, above that of its facts.
ROUNDS_OF_SCALING = 3  # Of the rows and columns of a linear program.
MOST_EXACT_COLUMNS = 50  # Of a larger linear program, floating point first chooses some.
MOST_MONOMIALS_PUT_IN = 2000  # For a variable that an equation fixes, times their degree.
MOST_CANDIDATES = 6000  # Products of facts among which the linear program chooses.
MOST_GRAM_ENTRIES = 12_000  # Of all Gram matrices, with those that must be zero.
MOST_GRAM_ENTRIES_KEPT = 2_500  # The same, without those.
MOST_REDUCTIONS = 5  # Rounds of facial reduction.

# Worst cases and conditions.
MOST_FIRST_ATOMS = 100  # Corners of the hypotheses that start column generation.
ROUNDS_OF_PRICING = 12  # Rounds of column generation.
DENOMINATORS_OF_A_PRICE = (1, 2, 3, 4, 6, 12, 60, 1000)  # To which atoms and prices are rounded.
EFFORTS_FOR_A_BOUND = (1, 6)  # Z3's, in each round.
MOST_LEVELS = 80  # Values that are tried in one round.
LEVELS_BEFORE_CLIMBING = 8  # Climbing loads SciPy and SymPy, so it waits.
WALKS_FOR_A_LEVEL = 10  # Hypothesis's walks towards one of those values.
ATOMS_OF_A_PEAK = 3  # Atoms of a distribution that is climbed from.
STARTS = 4  # Such distributions, for each number of atoms.
MOST_LEAPS = 4  # Moves from one local maximum to a better cell.
RESTARTS = 3  # Climbs within one cell.
MOST_ITERATIONS = 150  # Of one climb.
MOST_OPERATIONS = 25  # In an equation for SymPy that is no polynomial.
MOST_WALLS = 4  # Formulas that are tried for a value which is left free.
DENOMINATORS_OF_A_FREE_VALUE = (1, 2, 4, 10, 100, 10**4, 10**7)  # Its roundings.
MOST_ANSWERS = 24  # Rounds of guessing an answer and proving it.
TURNS_BEFORE_RETREAT = 3  # Rounds after which a weaker answer is tried.
MOST_IN_ONE_FORMULA = 4  # Families whose values share one max or min.
COUNTED_ONE_BY_ONE = 12  # Counts below this are known to be whole.
MOST_ALTERNATIVES = 6  # Parts of a condition that are joined by or.
GUESSES_AT_A_MAXIMUM = 3  # Exact values that are tried for a worst case.
MOST_TRIALS = 200  # Values of the constants at which a guess is tested.

# Proofs about samples.
MOST_GROUND_INSTANCES = 36  # Ways to place one fact on a goal's classes, instances and samples.
ROUNDS_OF_INSTANCES = 2  # Rounds of opening the quantifiers that the last round has brought.
MOST_GROUND_QUANTIFIERS = 8  # Quantifiers and extremes that are opened for one question.
ROUNDS_OF_RELEVANCE = 3  # Rounds in which facts join the hypotheses of a lemma.
MOST_CORNERS_OF_A_TERM = 64  # Corners at which a term's range, or its slope in another, is guessed.
MOST_MONOMIALS_OF_MEMBERS = 60  # Of an integrand whose average over samples is worked out.
LARGEST_WRITTEN_SAMPLE = 6  # A fixed size up to which a sample's members are taken one by one.
MOST_UNIONS = 4  # Union bounds inside one another.
MOST_TAIL_BOUNDS = (1, 4, 8)  # For each Depth: bounds of one kind that are held against a goal.
