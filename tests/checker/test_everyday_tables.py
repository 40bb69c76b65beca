import math
import random

import pytest
from scipy import stats

from quizgen.checker.distribution_functions import _TABLES, _value


@pytest.mark.parametrize(("law", "method"), _TABLES)
def test_an_everyday_table_gives_just_what_scipy_stats_does(law, method):
    rng = random.Random(1)
    points = [-3, 0, 1e-12, 0.5, 1, 40, math.inf, *(rng.random() for _ in range(8))]
    for x in points:
        for size in (-1, 0, 1, 2.5, rng.randrange(3, 200)):
            first = {"norm": (0, -2.5), "f": (-1, 0, 1, 4, 17.5)}.get(law)
            arguments = (rng.choice(first), size) if first else (size,)
            wanted = getattr(getattr(stats, law), method)(x, *arguments)
            assert repr(float(_value(law, method, x, *arguments))) == repr(float(wanted))
