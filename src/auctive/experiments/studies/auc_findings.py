"""The AUC study's findings, each tested on our runs."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from auctive.experiments.comparison import Comparison
from auctive.experiments.report.grid import number
from auctive.experiments.report.tables import median_utilisation
from auctive.experiments.statistics import median_ratio
from auctive.experiments.studies.auc_study import AHEAD, COUNTS
from auctive.experiments.studies.findings import Finding, best_first, comes_first, listed
from auctive.experiments.studies.parts import merged

NOTE = (
    "An area is the mean area above Random. A marked gain is one that the study's own test finds "
    "significant on more than half of the data sets."
)
SVM, BAYES = "svm", "naive-bayes"


def findings(parts: Mapping[str, Comparison]) -> Iterator[Finding]:
    """Those whose parts were run."""
    for needed, test in TESTS:
        if all(name in parts for name in needed):
            together = merged([parts[name] for name in needed])
            if together.datasets:
                yield from test(together)


def _areas(part: Comparison, model: str) -> dict[str, float]:
    """By strategy, best first."""
    named = {tuple(method.split(", ")): areas.mean() for method, areas in part.areas.items()}
    return best_first({s: a for (m, s), a in named.items() if m == model and s != "random"})


def _wins(part: Comparison) -> dict[str, float]:
    strategies = [method.partition(", ")[2] for method in part.methods]
    return best_first(dict(zip(strategies, part.rank_wins, strict=True)))


def _only(values: Mapping[str, float], *names: str) -> dict[str, float]:
    return {name: values[name] for name in names}


def _no_marked_gain(part: Comparison, claim: str, pairs: Mapping[str, str]) -> Finding:
    """Whether no method in `pairs` clearly beats the one that it is set against."""
    place, total = part.methods.index, len(part.datasets)
    better = {a: int((part.verdicts[:, place(a), place(b)] > 0).sum()) for a, b in pairs.items()}
    ours = "; ".join(f"{name} better on {count} of {total}" for name, count in better.items())
    return Finding(claim, "no marked gain", ours, max(better.values()) <= total / 2)


def _svm(part: Comparison) -> Iterator[Finding]:
    areas, wins = _areas(part, SVM), _wins(part)
    claim = "SVM: estauc-cs beats Random"
    yield Finding(
        claim, "area 1.06", f"area {number(areas['estauc-cs'], 2)}", areas["estauc-cs"] > 0
    )
    claim = "SVM: estauc-cs leads the ranked performance"
    ours = listed(dict(list(wins.items())[:2]) | _only(wins, "estauc-cs"))
    yield Finding(claim, "3.71 wins; the next 1.55", ours, next(iter(wins)) == "estauc-cs")
    simple = _only(areas, "closest", "random-cs", "ers-cs", "rasp")
    claim = "SVM: closest, random-cs, ers-cs and rasp beat Random too"
    yield Finding(claim, "0.90; 1.08; 0.60; 0.41", listed(simple), min(simple.values()) > 0)
    losers = _only(areas, "rar-cs", "ranc")
    claim = "SVM: rar-cs and ranc lose to Random"
    yield Finding(claim, "−0.49; −5.70", listed(losers), max(losers.values()) < 0)


def _bayes(part: Comparison) -> Iterator[Finding]:
    areas = _areas(part, BAYES)
    ahead, simple = _only(areas, *AHEAD), _only(areas, "closest", "rasp")
    claim = "Naive Bayes: every look-ahead loses to Random"
    yield Finding(claim, "−3.92; −3.63; −5.23", listed(ahead), max(ahead.values()) < 0)
    claim = "Naive Bayes: closest and rasp are the best two, and beat Random"
    holds = set(list(areas)[:2]) == set(simple) and min(simple.values()) > 0
    yield Finding(claim, "1.64; 1.59", listed(dict(list(areas.items())[:2]) | simple), holds)


def _candidates(part: Comparison) -> Iterator[Finding]:
    for model, words, published in (
        (SVM, "SVM", "1.06 to 0.10; 0.60 to 0.27; −0.49 to −4.83"),
        (BAYES, "Naive Bayes", "0.36 to −3.92; −0.25 to −3.63; −0.90 to −5.23"),
    ):
        areas = _areas(part, model)
        pairs = {name: (areas[f"{name}-cs"], areas[name]) for name in AHEAD}
        ours = "; ".join(f"{n} {number(a, 2)} to {number(b, 2)}" for n, (a, b) in pairs.items())
        claim = f"{words}: the area falls when random candidates replace the closest"
        yield Finding(claim, published, ours, all(a > b for a, b in pairs.values()))


def _counts(part: Comparison) -> Iterator[Finding]:
    pairs = {f"svm, estauc-cs of {n}": "svm, estauc-cs of 100" for n in COUNTS if n > 100}
    yield _no_marked_gain(part, "More than 100 closest candidates do not help", pairs)


def _truth(part: Comparison) -> Iterator[Finding]:
    names = [f"{model}, true {name}" for model in (SVM, BAYES) for name in ("estauc", "rar")]
    uses = {name: part.utilisation[name] for name in names}
    ours = "; ".join(f"{name} {median_utilisation(each)}" for name, each in uses.items())
    holds = all(exact and ratio < 0.5 for ratio, exact in map(median_ratio, uses.values()))
    claim = "With true probabilities, estauc and rar need under half of Random's labels"
    yield Finding(claim, "0.16 to 0.17", ours, holds)
    pairs = {f"{model}, true ers": f"{model}, ers" for model in (SVM, BAYES)}
    yield _no_marked_gain(part, "True probabilities do not help ers", pairs)


def _repairs(part: Comparison) -> Iterator[Finding]:
    plain = f"{BAYES}, estauc"
    pairs = {name: plain for name in part.methods if name.endswith("estauc") and name != plain}
    yield _no_marked_gain(part, "Bagging and binning do not rescue naive Bayes's look-ahead", pairs)


def _svm_from_100(part: Comparison) -> Iterator[Finding]:
    ratios = {m.partition(", ")[2]: -median_ratio(u)[0] for m, u in part.utilisation.items()}
    tables = {"wins": _wins(part), "area": _areas(part, SVM), "utilisation": best_first(ratios)}
    leaders = {name: next(iter(values)) for name, values in tables.items()}
    ours = "; ".join(f"{leader} on {name}" for name, leader in leaders.items())
    claim = "SVM from 100 labels: estauc-cs leads on every statistic"
    yield Finding(claim, "by a small margin", ours, set(leaders.values()) == {"estauc-cs"})


def _first_labels(part: Comparison) -> Iterator[Finding]:
    ahead = [c[f"{BAYES}, random"][0] > c[f"{SVM}, random"][0] for c in part.results.paired]
    claim = "Naive Bayes starts ahead of the SVM on every data set"
    yield Finding(claim, "9 of 9", f"{sum(ahead)} of {len(ahead)}", all(ahead))


def _later_labels(part: Comparison) -> Iterator[Finding]:
    svm, bayes = (part.scores[:, part.methods.index(f"{m}, random")] for m in (SVM, BAYES))
    claim = "From 100 labels the SVM leads naive Bayes, both with random labels"
    ours = f"{np.sum(svm > bayes)} of {len(svm)}"
    yield Finding(claim, "more often than not", ours, bool(np.mean(svm > bayes) > 0.5))


def _auto(part: Comparison) -> Iterator[Finding]:
    yield comes_first(part, "auto, auto", f"from {part.results.paired[0].sizes[0]} labels")


TESTS: list[tuple[tuple[str, ...], Callable[[Comparison], Iterator[Finding]]]] = [
    ((SVM,), _svm),
    ((BAYES,), _bayes),
    ((SVM, BAYES, "other-candidates"), _candidates),
    (("candidate-counts",), _counts),
    (("true-probabilities",), _truth),
    (("repairs",), _repairs),
    (("svm-100",), _svm_from_100),
    ((SVM, BAYES), _first_labels),
    (("svm-100", "naive-bayes-100"), _later_labels),
    ((SVM, BAYES, "auto"), _auto),
    (("svm-100", "naive-bayes-100", "auto-100"), _auto),
]
