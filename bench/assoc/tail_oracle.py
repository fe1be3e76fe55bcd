"""Prints the far-tail probabilities that tests/assoc/tails_test.cpp expects, computed at 80 digits.

The methods share nothing with metarnn's contour integral: Ruben's series for mixtures of chi-squares, and
for SKAT-O an integral over the directions of the score vector.
"""

from collections.abc import Sequence
from typing import Any

import mpmath as mp
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.stats import chi2

mp.mp.dps = 80
RHOS = (0, 0.01, 0.04, 0.09, 0.16, 0.25, 0.5, 1)


def ruben_tail(variances: Sequence[float], means: Sequence[float], q: float) -> Any:
    """P(sum of X^2 > q) for independent normal X, as a positive series of chi-square tails."""
    base = mp.mpf(min(variances))
    gaps = [1 - base / v for v in variances]
    shifts = [mp.mpf(m) ** 2 / v for m, v in zip(means, variances, strict=True)]
    weight = mp.exp(-mp.fsum(shifts) / 2) * mp.fprod(mp.sqrt(base / v) for v in variances)
    shape, x = mp.mpf(len(variances)) / 2, q / base / 2
    tail = mp.gammainc(shape, x, regularized=True)
    step = mp.exp(shape * mp.log(x) - x - mp.loggamma(shape + 1))
    # Sums over the earlier weights, discounted by each gap: once, and once more by their age.
    plain, aged = [mp.mpf(0)] * len(gaps), [mp.mpf(0)] * len(gaps)
    total, unseen, k = weight * tail, 1 - weight, 0
    while unseen > total * mp.mpf(10) ** -15:
        k += 1
        plain = [weight + g * p for g, p in zip(gaps, plain, strict=True)]
        aged = [p + g * a for g, p, a in zip(gaps, plain, aged, strict=True)]
        terms = zip(gaps, shifts, plain, aged, strict=True)
        weight = mp.fsum(g * p + s * (1 - g) * a for g, s, p, a in terms) / (2 * k)
        tail += step
        step *= x / (shape + k)
        total += weight * tail
        unseen -= weight
    return total


def three_variant_tests(v: NDArray[np.float64], u: NDArray[np.float64]) -> list[float]:
    """Burden, SKAT, SKAT-O and E. The integrals over directions are of positive terms, so doubles suffice."""
    heights, height_weights = np.polynomial.legendre.leggauss(300)
    angles = np.linspace(0, np.pi, 300, endpoint=False)
    ring = np.sqrt(1 - heights**2)[:, None]
    sphere = np.stack(np.broadcast_arrays(ring * np.cos(angles), ring * np.sin(angles), heights[:, None]), -1)
    directions = sphere @ np.linalg.cholesky(v).T

    def statistic(scores: NDArray[np.float64], rho: float) -> Any:
        return (1 - rho) * (scores**2).sum(-1) + rho * scores.sum(-1) ** 2

    def beyond(squared_radii: Any) -> float:
        return float(height_weights @ chi2.sf(squared_radii, 3).mean(1) / 2)

    def quantile(unit: Any, p: float) -> float:
        return float(brentq(lambda q: np.log(beyond(q / unit) / p), unit.max() / 10, unit.max() * 400))

    units = [statistic(directions, rho) for rho in RHOS]
    tails = [beyond(statistic(u, rho) / unit) for rho, unit in zip(RHOS, units, strict=True)]
    optimal = beyond(np.min([quantile(unit, min(tails)) / unit for unit in units], axis=0))

    burden = mp.erfc(abs(u.sum()) / mp.sqrt(2 * v.sum()))
    skat = ruben_tail(list(np.linalg.eigvalsh(v)), [0] * 3, float(u @ u))
    rest = u - v.sum(0) * u.sum() / v.sum()
    rest_variances = np.linalg.eigvalsh(v - np.outer(v.sum(0), v.sum(0)) / v.sum())[1:]
    both = burden * ruben_tail(list(rest_variances), [0] * 2, rest @ rest)
    return [float(burden), float(skat), optimal, float(both * (1 - mp.log(both)))]


def main() -> None:
    forms: list[tuple[list[float], list[float], list[float]]] = [
        ([1, 0.3], [0, 0], [0.01, 1.3, 10, 45, 130, 228]),
        ([5, 4.9, 1, 0.5, 0.1], [0] * 5, [2, 11.5, 60, 250, 700, 1170]),
        ([1 / j for j in range(1, 61)], [0] * 60, [3, 4.7, 12, 50, 140, 232]),
        ([2, 1, 0.25], [1, -3, 5], [15, 38, 80, 170, 340, 530]),
    ]
    for variances, means, points in forms:
        print(", ".join(f"{{{q}, {mp.nstr(ruben_tail(variances, means, q), 11)}}}" for q in points))
    v = np.array([[4, 0.6, -0.3], [0.6, 1, 0.2], [-0.3, 0.2, 2.0]])
    for u in ([6, 2, 3], [-12, 1, 5], [12, 8, 11], [25, -3, 2], [20, 9, 14]):
        p_values = ", ".join(f"{p:.7e}" for p in three_variant_tests(v, np.array(u, float)))
        print(u, p_values)


if __name__ == "__main__":
    main()
