"""Pearson's test of fit."""

from statistics import NormalDist

SIGNIFICANCE = 0.001


def fits(seen, chances):
    """Whether counts by category agree with the chances. Categories expected under five times are pooled."""
    if not set(seen) <= set(chances):
        return False
    size = sum(seen.values())
    cells = sorted((size * chance, seen.get(category, 0)) for category, chance in chances.items())
    while cells[0][0] < 5:
        (expected, count), (more_expected, more), *rest = cells
        cells = sorted([(expected + more_expected, count + more), *rest])
    return sum((count - expected) ** 2 / expected for expected, count in cells) < _critical_value(len(cells) - 1)


def _critical_value(freedom):
    """Wilson and Hilferty's approximation, which spares the tests a dependency on SciPy."""
    spread = 2 / (9 * freedom)
    return freedom * (1 - spread + NormalDist().inv_cdf(1 - SIGNIFICANCE) * spread**0.5) ** 3
