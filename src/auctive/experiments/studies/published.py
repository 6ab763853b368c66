"""Settings and results from Culver, "Active Learning to Maximize Area Under the ROC Curve"."""

from typing import NamedTuple


class Setting(NamedTuple):
    c_per_label: float
    gamma: float
    svm_auc: float
    """Random's final AUC."""
    bayes_auc: float


SETTINGS = {
    "breast-cancer": Setting(10, 8e-10, 0.69, 0.70),
    "colic": Setting(1, 0.05, 0.84, 0.85),
    "credit-a": Setting(10, 1e-5, 0.91, 0.92),
    "credit-g": Setting(3, 1e-5, 0.72, 0.76),
    "diabetes": Setting(1, 0.01, 0.81, 0.83),
    "ionosphere": Setting(1, 0.5, 0.97, 0.97),
    "kr-vs-kp": Setting(10, 0.1, 0.97, 0.92),
    "usps-3v8": Setting(10, 0.01, 0.99, 0.98),
    "vote": Setting(3, 1e-4, 0.99, 0.98),
}
DOUBTFUL_GAMMAS = {"breast-cancer": 8, "credit-a": 1, "credit-g": 1}
"""The leading digit of each γ whose exponent is hard to read."""

AREAS = {
    "svm, closest": (1.50, 0.12, -0.48, 2.35, 1.78, -0.90, 2.63, 0.02, 1.11),
    "svm, estauc-cs": (1.31, 0.25, 0.34, 1.70, 0.75, 1.06, 3.29, 0.82, 0.03),
    "svm, ers-cs": (2.37, -0.41, 0.10, 1.56, 0.34, -1.26, 2.68, 0.32, -0.33),
    "svm, rar-cs": (2.07, -2.28, -1.04, 1.09, -0.90, -1.92, -0.12, -1.18, -0.09),
    "svm, random-cs": (0.75, 1.30, 0.27, 2.04, 1.33, 0.11, 2.63, 0.45, 0.83),
    "svm, rasp": (-0.40, 0.26, -0.33, 1.19, 0.59, -0.43, 1.29, 0.33, 1.21),
    "svm, ranc": (2.18, -7.68, -2.05, 0.74, 0.07, -17.34, -18.71, -8.20, -0.34),
    "naive-bayes, closest": (-0.96, 3.12, 0.71, -2.40, -0.56, 1.09, 8.59, 2.68, 2.45),
    "naive-bayes, estauc": (-0.27, -1.61, -2.09, -8.24, -2.07, -0.68, -23.53, 1.89, 1.36),
    "naive-bayes, ers": (-0.94, -2.58, -1.63, -3.46, -1.81, 0.26, -23.18, 1.17, -0.54),
    "naive-bayes, rar": (-4.37, -3.28, -4.67, -6.85, -4.30, -1.44, -23.41, 0.87, 0.36),
    "naive-bayes, rasp": (-0.83, 2.65, 0.52, -0.46, -1.11, 1.27, 7.33, 2.49, 2.34),
    "naive-bayes, ranc": (-0.58, 2.86, -0.51, -3.94, -3.56, -0.31, 3.46, 2.32, 2.04),
}
"""Area above Random from 15 labels, with the data sets in the order of `SETTINGS`."""
_RATIOS = "0.66 0.71 0.76 1.01 0.70 0.82 >1.11 0.47 >1.11 >1.11 >1.11 0.47 >1.10"
UTILISATION = dict(zip(AREAS, _RATIOS.split(), strict=True))
"""The median ratio."""
OTHER_CANDIDATES = {
    "svm, estauc": 0.10,
    "svm, ers": 0.27,
    "svm, rar": -4.83,
    "naive-bayes, estauc-cs": 0.36,
    "naive-bayes, ers-cs": -0.25,
    "naive-bayes, rar-cs": -0.90,
    "naive-bayes, random-cs": 1.89,
}
"""The mean area above Random."""
