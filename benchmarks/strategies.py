"""Which strategy suits which model: mean AUC on the yardstick, against random labels."""

import numpy as np

from auctive import compare
from benchmarks import SHARED, print_header, print_row

TABLES = ("breast-cancer", "colic", "credit-a", "credit-g", "diabetes", "ionosphere", "kc1")
TABLES += ("kr-vs-kp", "phoneme", "sick")
STRATEGIES = ("closest", "random-cs", "rasp", "ranc", "relevance", "committee")
STRATEGIES += ("ers-cs", "estauc-cs", "rar-cs", "estauc")


def main(
    models: tuple[str, ...] = ("svm", "naive-bayes"),
    strategies: tuple[str, ...] = STRATEGIES,
    tables: tuple[str, ...] = TABLES,
    repeats: int = 4,
    budget: int = 100,
    jobs: int = -1,
) -> None:
    """Print each strategy's gain in mean AUC, its standard error over tables, and tables won."""
    files = [SHARED / "data" / "tables" / f"{name}.csv.gz" for name in tables]
    rows = {name: [f"`{name}`"] for name in ("random", *strategies)}
    for model in models:
        found = compare(files, model, strategies, repeats=repeats, budget=budget, jobs=jobs)
        scores = {m.split()[-1]: s for m, s in zip(found.methods, found.scores.T, strict=True)}
        rows["random"] += [f"{scores['random'].mean():.3f}", ""]
        for name in strategies:
            gains = scores[name] - scores["random"]
            error = gains.std(ddof=1) / np.sqrt(len(gains))
            rows[name] += [f"{gains.mean():+.3f} ± {error:.3f}", str((gains > 0).sum())]
    print_header("Strategy", *(name for model in models for name in (f"`{model}`", "Tables won")))
    for cells in rows.values():
        print_row(*cells)
