"""A mean with its 95% interval."""

from collections.abc import Sequence

import numpy as np
from scipy import stats


def mean_with_interval(values: Sequence[float] | np.ndarray, form: str = ".1%") -> str:
    mean = np.mean(values)
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{mean:{form}} ({mean - margin:{form}} to {mean + margin:{form}})"
