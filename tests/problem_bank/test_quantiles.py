import pytest
from scipy import stats

from problem_bank._shared.quantiles import TAILS, points_table


@pytest.mark.parametrize("degrees", range(3, 13))
def test_every_printed_point_matches_scipy(degrees):
    header, t_row, normal_row = points_table(degrees)
    tails = [float(tail) for tail in TAILS]
    assert list(map(float, header[1:])) == tails
    assert t_row[1:] == [f"{point:.3f}" for point in stats.t.isf(tails, degrees)]
    assert normal_row[1:] == [f"{point:.3f}" for point in stats.norm.isf(tails)]
