"""The SVM's dual, solved exactly by an active-set method that gains much from a warm start.

With shares s = αy / C and Q = C·K, it minimises ½ sᵀQs − yᵀs, where Σs = 0 and each share lies
between 0 and its y. The shares strictly inside their bounds are free. A step takes the free ones
to their joint optimum, or as far as the first bound; then the worst-placed row is set free. A new
label takes some ten such steps, where SMO takes hundreds, and more as C grows.

Since Σs = 0, adding a_i + a_j to Q_ij changes nothing. So K is kept as K − 1, which holds its
precision however small γ is, and is factorised as UᵀU after centring on the first row.
"""

import math
from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import vector_kernel
from auctive.errors import AuctiveError

TOLERANCE = 1e-7
"""On the outputs, and relative to their spread where a small Cγ makes that less than 1."""
LEAST_PIVOT = 1e-12
"""A copy of a free row has no curvature. With this little, its step runs to a bound."""
ON_BOUND = 1e-11
"""A share this near its bound, relative to the largest share, is on it but for rounding."""


def solve(Q: Floats, y: Floats, start: Floats, extra: Floats) -> tuple[Floats, Floats]:
    """The shares and bias for these rows, and then with each row of `extra` as −1 and as +1.

    `extra` holds Q between those rows and these. Every solution has one more share than `y` has
    rows, for its extra row. `start` must be feasible, as zeros are.
    """
    n = len(y)
    padded, signs = np.zeros((n + 1, n + 1)), np.append(y, 0.0)
    padded[:n, :n] = Q
    shares, biases = np.zeros((1 + 2 * len(extra), n + 1)), np.empty(1 + 2 * len(extra))
    shares[0, :n] = start
    _solve(padded, signs, np.ascontiguousarray(extra), _scale(Q), tolerance(Q), shares, biases)
    if not np.isfinite(biases).all():
        raise AuctiveError("The SVM did not converge. Lower its C, or choose another model.")
    return shares, biases


def tolerance(Q: Floats) -> float:
    """How near to optimal the outputs are brought, allowing for what rounding permits."""
    scale = _scale(Q)
    return TOLERANCE * min(1, scale) + 1e-13 * scale + 1e-14


def _scale(Q: Floats) -> float:
    return max(-float(Q.sum()) / Q.size, 1e-30)


@vector_kernel
def _solve(
    Q: Floats, y: Floats, extra: Floats, scale: float, tol: float, shares: Floats, biases: Floats
) -> None:
    size = len(y)
    n = size - 1
    U, U0 = np.empty((size, size)), np.empty((size, size))
    # The gradient; U⁻ᵀ1; U⁻ᵀ of what the free rows' gradients lack; and two rows of scratch.
    work, work0 = np.zeros((5, size)), np.zeros((5, size))
    free, free0 = np.zeros(size, np.int64), np.zeros(size, np.int64)
    count: Any = np.int64(0)  # A plain 0 would have each callee compiled twice.
    for i in range(n):
        work0[0, i] -= y[i]
        _add(work0[0], shares[0, i], Q[i])
    for i in range(n):
        if 0 < abs(shares[0, i]) < 1 or (i == n - 1 and count == 0):
            _set_free(Q, scale, U0, work0, free0, count, i)
            count += 1
    count = _descend(Q, y, scale, tol, shares[0], U0, work0, free0, count)
    biases[0] = _bias(y, shares[0], work0[0]) if count else np.nan
    for k in range(1, len(shares) if count else 0):
        for i in range(n):
            Q[n, i] = Q[i, n] = extra[(k - 1) // 2, i]
            shares[k, i], free[i] = shares[0, i], free0[i]
            work[0, i], work[1, i], work[2, i] = work0[0, i], work0[1, i], work0[2, i]
        for i in range(count):
            for j in range(count):
                U[i, j] = U0[i, j]
        y[n] = -1.0 if k % 2 else 1.0
        work[0, n] = _dot(Q[n], shares[k]) - y[n]
        solved = _descend(Q, y, scale, tol, shares[k], U, work, free, count)
        biases[k] = _bias(y, shares[k], work[0]) if solved else np.nan


@vector_kernel
def _descend(
    Q: Floats,
    y: Floats,
    scale: float,
    tol: float,
    shares: Floats,
    U: Floats,
    work: Floats,
    free: Ints,
    count: int,
) -> int:
    """Step to the optimum. Returns how many rows are then free, or 0 if it was not reached."""
    gradient, lack, moved = work[0], work[2], work[4]
    refined = False
    for _ in range(1000 + 100 * len(y)):
        blocked = _step(y, shares, U, work, free, count)
        if blocked >= 0:
            _set_bound(U, work, free, count, blocked)
            count -= 1
            continue
        for i in range(len(y)):
            if moved[i] != 0:
                _add(gradient, moved[i], Q[i])
                moved[i] = 0
        level, error = gradient[free[0]], 0.0
        for a in range(count):
            error = max(error, abs(gradient[free[a]] - level))
        refined = error > tol and not refined
        if refined:  # Rounding has built up, so take the same step again from the true gradient.
            for a in range(count):
                lack[a] = level - gradient[free[a]]
            _forward(U, count, lack)
            continue
        worst, most = -1, tol + error
        for i in range(len(y)):
            pull = (level - gradient[i]) * y[i] * (1 - 2 * abs(shares[i]))
            if pull > most:
                worst, most = i, pull
        if worst < 0:
            return count
        _set_free(Q, scale, U, work, free, count, worst)
        count += 1
    return 0


@vector_kernel
def _step(y: Floats, shares: Floats, U: Floats, work: Floats, free: Ints, count: int) -> int:
    """Move the free shares towards their optimum. Returns the place of any that met its bound."""
    ones, lack, step, moved = work[1, :count], work[2, :count], work[3, :count], work[4]
    _add(lack, -_dot(ones, lack) / _dot(ones, ones), ones)
    total = 0.0
    for a in range(count - 1, 0, -1):
        step[a] = (lack[a] - _dot(step[a + 1 :], U[a, a + 1 : count])) / U[a, a]
        total += step[a]
    step[0] = -total
    blocked, length, bound = -1, 1.0, 0.0
    for a in range(count):
        i = free[a]
        limit = max(y[i], 0.0) if step[a] > 0 else min(y[i], 0.0)
        if abs(limit - shares[i]) < length * abs(step[a]):
            blocked, length, bound = a, abs((limit - shares[i]) / step[a]), limit
    for a in range(count):
        shares[free[a]] += length * step[a]
        moved[free[a]] += length * step[a]
        lack[a] *= 1 - length
    if blocked >= 0:
        shares[free[blocked]] = bound
    return blocked


@vector_kernel
def _set_free(
    Q: Floats, scale: float, U: Floats, work: Floats, free: Ints, count: int, i: int
) -> None:
    """Give the factor a column for row `i`."""
    gradient, ones, lack, column = work[0], work[1], work[2], work[3, :count]
    free[count] = i
    for a in range(count):
        column[a] = Q[i, free[a]] - Q[0, free[a]] - Q[0, i] + scale
    _forward(U, count, column)
    for a in range(count):
        U[a, count] = column[a]
    pivot = math.sqrt(max(scale - 2 * Q[0, i] - _dot(column, column), LEAST_PIVOT * scale))
    U[count, count] = pivot
    ones[count] = (1 - _dot(column, ones)) / pivot
    lack[count] = (gradient[free[0]] - gradient[i] - _dot(column, lack)) / pivot


@vector_kernel
def _set_bound(U: Floats, work: Floats, free: Ints, count: int, place: int) -> None:
    """Take a column out of the factor, and rotate it back to a triangle."""
    for a in range(count):
        row = U[a, max(place, a - 1) : count]
        for b in range(len(row) - 1):
            row[b] = row[b + 1]
    for a in range(place, count - 1):
        free[a] = free[a + 1]
        upper, lower = U[a, a : count - 1], U[a + 1, a : count - 1]
        length = math.sqrt(upper[0] ** 2 + lower[0] ** 2)
        cos, sin = upper[0] / length, lower[0] / length
        for b in range(len(upper)):
            upper[b], lower[b] = cos * upper[b] + sin * lower[b], cos * lower[b] - sin * upper[b]
        for r in range(1, 3):
            first, second = work[r, a], work[r, a + 1]
            work[r, a], work[r, a + 1] = cos * first + sin * second, cos * second - sin * first


@vector_kernel
def _bias(y: Floats, shares: Floats, gradient: Floats) -> float:
    """The middle of the range that is optimal, as in LIBSVM. A free row makes that one point."""
    low, high, near = -np.inf, np.inf, 0.0
    for share in shares:
        near = max(near, ON_BOUND * abs(share))
    for i in range(len(y)):
        if shares[i] < max(y[i], 0.0) - near:
            low = max(low, -gradient[i])
        if shares[i] > min(y[i], 0.0) + near:
            high = min(high, -gradient[i])
    return high if low == -np.inf else low if high == np.inf else (low + high) / 2


@vector_kernel
def _forward(U: Floats, count: int, x: Floats) -> None:
    """x ← U⁻ᵀx."""
    for a in range(count):
        x[a] /= U[a, a]
        _add(x[a + 1 : count], -x[a], U[a, a + 1 : count])


@vector_kernel
def _add(to: Floats, times: float, x: Floats) -> None:
    for i in range(len(to)):
        to[i] += times * x[i]


@vector_kernel
def _dot(x: Floats, z: Floats) -> float:
    total = 0.0
    for i in range(len(x)):
        total += x[i] * z[i]
    return total
