"""The AUC as a function of means.

The *lead* is the chance that, of two rows, the first is positive and has the higher score, less
the chance that it is positive and has the lower one. If a share pi is positive, the AUC is
``1/2 + (lead/pi + lead/(1 - pi))/2``. The lead is a mean over pairs, and so to first order a mean
over rows.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from learners.guarantees.sampling import Sample
from learners.noise_matrix.checks import Indices
from learners.validation import Floats

# Rows whose values agree to this share of their range go into one cell, which keeps their mean.
_LEVELS = 256


def rank_samples(
    labelings: Sequence[Indices], scores: Sequence[Floats], scale: float = 1.0
) -> list[Sample]:
    """Return a sample for each labeling, with the lead twice and the shares of the two labels.

    With two scorers, it is the difference of their leads. It is multiplied by ``scale``.
    """
    places = [np.unique(each, return_inverse=True)[1] for each in scores]
    leads = []
    for label in labelings:
        first, *others = (_lead_by_row(label, each) for each in places)
        leads.append(first - sum(others))
    cell = _cells(labelings, leads)
    counts = np.bincount(cell)
    # Each label could also turn up at the very top or bottom, and two scorers could disagree on it.
    ends, *unseen_labels = np.array(list(product((-1, 1), *[(0, 1)] * len(labelings)))).T
    samples = []
    for label, lead, unseen in zip(labelings, leads, unseen_labels, strict=True):
        unseen_lead = len(scores) * ends * (unseen - label.mean()) - lead.mean()
        cell_lead = scale * np.append(np.bincount(cell, lead) / counts, unseen_lead)
        positive = np.append(np.bincount(cell, label) / counts, unseen)
        values = np.column_stack([cell_lead, cell_lead, 1 - positive, positive])
        samples.append(Sample(values, np.append(counts, np.zeros(len(ends)))))
    return samples


def _lead_by_row(label: Indices, place: Indices) -> Floats:
    """Each row's influence on the lead, plus the lead. Tied scores share a place."""
    as_first = label * _below_less_above(np.bincount(place))[place] / len(label)
    as_second = -_below_less_above(np.bincount(place, label))[place] / len(label)
    return as_first + as_second - as_first.mean()


def _below_less_above(counts: Floats | Indices) -> Floats:
    return 2.0 * np.cumsum(counts) - counts - counts.sum()


def _cells(labelings: Sequence[Indices], leads: Sequence[Floats]) -> Indices:
    code = np.zeros(len(leads[0]), dtype=np.intp)
    for label, lead in zip(labelings, leads, strict=True):
        level = (lead - lead.min()) * ((_LEVELS - 1) / (np.ptp(lead) or 1))
        code = (2 * code + label) * _LEVELS + level.astype(np.intp)
    return (np.cumsum(np.bincount(code) > 0) - 1)[code]
