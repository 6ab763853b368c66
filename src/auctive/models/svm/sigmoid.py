"""Platt's sigmoid, from an SVM's outputs to probabilities."""

import math

import numpy as np

from auctive.arrays import Floats
from auctive.compiled import kernel


@kernel
def fit_sigmoids(outputs: Floats, signs: Floats, tolerance: float) -> Floats:
    """The slope and intercept of the log-odds, for each row of outputs and of their labels, ±1.

    It maximises the likelihood of the targets (N₊ + 1) / (N₊ + 2) and 1 / (N₋ + 2), since the
    labels themselves have no best fit when they are separable. Each fit starts from the last.
    Outputs that differ by little more than the solver's `tolerance` say nothing, and get no slope.
    """
    n = outputs.shape[1]
    fitted, x = np.empty((len(outputs), 2)), np.empty(n)
    slope = intercept = 0.0
    for k in range(len(outputs)):
        mean = positives = reach = 0.0
        for i in range(n):
            mean += (outputs[k, i] - outputs[k, 0]) / n
            positives += signs[k, i] > 0
        mean += outputs[k, 0]
        for i in range(n):
            reach = max(reach, abs(outputs[k, i] - mean))
        unit = 1 / reach if reach > 10 * tolerance else 0.0
        for i in range(n):
            x[i] = (outputs[k, i] - mean) * unit
        high, low = (positives + 1) / (positives + 2), 1 / (n - positives + 2)
        for _ in range(200):
            g0 = g1 = h01 = 0.0
            h00 = h11 = 1e-12
            for i in range(n):
                p = 1 / (1 + math.exp(-slope * x[i] - intercept))
                error, weight = (high if signs[k, i] > 0 else low) - p, p * (1 - p)
                g0, g1 = g0 + error, g1 + error * x[i]
                h00, h01, h11 = h00 + weight, h01 + weight * x[i], h11 + weight * x[i] ** 2
            determinant = h00 * h11 - h01**2
            d0, d1 = (h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant
            # Newton's step, shortened just enough that the likelihood is sure to rise.
            change = abs(d0) + abs(d1)
            length = math.log1p(change) / change if change > 0.5 else 1.0
            intercept, slope = intercept + length * d0, slope + length * d1
            if change < 1e-4:
                break
        # An optimal SVM gives its positives the higher mean, so only rounding can make this fall.
        fitted[k, 0] = max(slope, 0.0) * unit
        fitted[k, 1] = intercept - fitted[k, 0] * mean
    return fitted
