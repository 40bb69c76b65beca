"""Upper points of the normal and t laws, to the three decimals that a printed table gives."""

from fractions import Fraction
from statistics import NormalDist

TAILS = tuple(map(Fraction, ("0.1", "0.05", "0.025", "0.01", "0.005")))
LEVELS = (TAILS[0], TAILS[1], TAILS[3])
"""The usual sizes of a test. Each of them, and its half, is among the `TAILS`."""

_T_THOUSANDTHS = {
    3: (1638, 2353, 3182, 4541, 5841),
    4: (1533, 2132, 2776, 3747, 4604),
    5: (1476, 2015, 2571, 3365, 4032),
    6: (1440, 1943, 2447, 3143, 3707),
    7: (1415, 1895, 2365, 2998, 3499),
    8: (1397, 1860, 2306, 2896, 3355),
    9: (1383, 1833, 2262, 2821, 3250),
    10: (1372, 1812, 2228, 2764, 3169),
    11: (1363, 1796, 2201, 2718, 3106),
    12: (1356, 1782, 2179, 2681, 3055),
}


def unrounded_normal_point(tail: Fraction) -> float:
    """What a student gets from software."""
    return NormalDist().inv_cdf(float(1 - tail))


def normal_point(tail: Fraction) -> Fraction:
    return round(Fraction(unrounded_normal_point(tail)), 3)


def t_point(tail: Fraction, degrees: int) -> Fraction:
    return Fraction(_T_THOUSANDTHS[degrees][TAILS.index(tail)], 1000)


def points_table(*degrees: int) -> list[list[str]]:
    """Rows for `table`: the tails, a row for each of these t laws, and one for the normal."""
    laws = {f"$t_{{{each}}}$": [t_point(tail, each) for tail in TAILS] for each in degrees}
    laws["$N(0, 1)$"] = [normal_point(tail) for tail in TAILS]
    return [
        ["Area to the right", *(str(float(tail)) for tail in TAILS)],
        *([law, *(f"{float(point):.3f}" for point in row)] for law, row in laws.items()),
    ]
