"""A normal mean that is known to lie in a range, fitted numerically for audits."""

from collections.abc import Sequence
from math import inf
from typing import SupportsFloat


def fitted_mean(data: Sequence[SupportsFloat], low: float = -inf, high: float = inf) -> float:
    """The point of the range with the least sum of squared distances to the data."""
    import numpy as np
    from scipy.optimize import lsq_linear

    values = np.array(data, dtype=float)
    fit = lsq_linear(np.ones((len(values), 1)), values, (low, high), method="bvls")
    return round(float(fit.x[0]), 12)
