"""Tests of an assumption against the data.

Each refuses a true assumption with a chance of at most `FALSE_ALARM`, at any number of rows. A
limit on the rate of noise cannot be contradicted, as it allows that every label is right.
"""

import numpy as np
from scipy.special import rel_entr

from learners.guarantees.rows import Rows
from learners.noise_matrix.checks import Indices
from learners.validation import Floats

FALSE_ALARM = 1e-4
_STAKES = 0.9 / 2.0 ** np.arange(12)


def refuse_impossible_labels(rows: Rows, inverse: Floats) -> None:
    """Refuse a noise matrix under which, for some prediction, a true class has a negative share.

    If the matrix is right, ``inverse[label, j]`` has a mean of at least 0 in any group of rows. A
    bet against that is at best fair, so by Markov's inequality it seldom multiplies its money much.
    """
    n_classes = len(inverse)
    n_groups, groupings = rows.groups(for_scores=5)
    tables = [
        np.bincount(group * n_classes + rows.given, minlength=n_groups * n_classes)
        for group in groupings
    ]
    counts = np.reshape(tables, (-1, n_classes)).astype(np.float64)
    counts = np.vstack([counts, counts[:n_groups].sum(axis=0)])
    losses = inverse / inverse.max(axis=0)
    log_wealth = np.max([counts @ np.log1p(-stake * losses) for stake in _STAKES], axis=0)
    if log_wealth.max() <= np.log(log_wealth.size * len(_STAKES) / FALSE_ALARM):
        return
    group, j = np.unravel_index(log_wealth.argmax(), log_wealth.shape)
    if group == len(counts) - 1:
        which = "rows"
    elif rows.metric == "roc_auc":
        which = f"rows in fifth {group % n_groups + 1} of the scores, from the lowest"
    else:
        which = f"rows predicted as {rows.classes[group % n_groups]!r}"
    total = counts[group].sum()
    raise ValueError(
        f"the data contradict noise_matrix: of the {total:,.0f} {which}, a share of "
        f"{counts[group] @ inverse[:, j] / total:.2g} would truly be {rows.classes[j]!r}. The "
        "noise is lower than stated or depends on the row, or the model was trained on these rows; "
        "check the order of labels=, or pass max_rate=, mean_rate= or trusted= instead"
    )


def refuse_chosen_rows(rows: Rows, positions: Indices) -> None:
    """Refuse trusted rows whose noisy labels are unlike the rest, as when suspects were picked.

    Chernoff's bound on a share holds for drawing without replacement too.
    """
    n_classes = len(rows.classes)
    agreements = [group == rows.given for group in rows.groups(for_scores=2)[1]]

    def shares(which: Indices | slice) -> Floats:
        given = rows.given[which]
        agreeing = [np.count_nonzero(each[which]) for each in agreements]
        return np.append(agreeing, np.bincount(given, minlength=n_classes)) / len(given)

    trusted, overall = shares(positions), shares(slice(None))
    surprise = len(positions) * (rel_entr(trusted, overall) + rel_entr(1 - trusted, 1 - overall))
    worst = surprise.argmax()
    if surprise[worst] <= np.log(2 * len(surprise) / FALSE_ALARM):
        return
    what = "agrees with the model"
    if worst >= len(agreements):
        what = f"is {rows.classes[worst - len(agreements)]!r}"
    raise ValueError(
        f"the data contradict trusted: y_noisy {what} in {trusted[worst]:.1%} of the trusted rows "
        f"and {overall[worst]:.1%} of all, so they are no random subset; draw them at random, and "
        "leave y_noisy as it was given"
    )
