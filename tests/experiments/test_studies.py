from types import SimpleNamespace
from urllib.error import URLError

import numpy as np
import pandas as pd
import pytest

from auctive import AuctiveError
from auctive.experiments.runner import Failure, Runner
from auctive.experiments.studies import published, sources
from auctive.experiments.studies.reproduction import SMALLER, reproduce
from auctive.models.names import FEW_LABELS_STUDY


@pytest.fixture
def openml(monkeypatch):
    """A stand-in for OpenML, with the kinds of frame and the class names that it gives."""
    asked = []

    def fetch(*, as_frame, return_X_y, **which):
        asked.append(which)
        known = {**sources.AUC_STUDY, **sources.CHALLENGE}.values()
        source = next(source for source in known if source.openml == which)
        names = ["other", source.positive] if source.positive else ["-1", "1"]
        names = [*source.openml_classes, "10"] if source.openml_classes else names
        rng, codes = np.random.default_rng(0), np.arange(300) % len(names)
        X = pd.DataFrame({"x": rng.normal(codes), "c": pd.Categorical(rng.choice(["p", "q"], 300))})
        return X, pd.Series(pd.Categorical.from_codes(codes, names))

    monkeypatch.setattr(sources, "fetch_openml", fetch)
    return SimpleNamespace(asked=asked)


def planted(level):
    """A runner that gives each run a flat curve at a chosen level."""
    return lambda runs: {run: np.full(len(run.trial.split.sizes), level(run)) for run in runs}


def holds(summary, claim):
    (line,) = [line for line in summary.splitlines() if claim in line]
    return line.endswith("| yes |")


def test_the_studys_positive_classes(shared):
    ratios = {"breast-cancer": 0.42, "colic": 0.59, "credit-a": 0.80, "credit-g": 2.33}
    ratios |= {"diabetes": 1.87, "ionosphere": 1.79, "kr-vs-kp": 1.09}
    for name, ratio in ratios.items():
        negatives, positives = np.bincount(
            sources.AUC_STUDY[name].load(name, shared / "data").labels
        )
        assert round(positives / negatives, 2) == ratio, name


def test_the_challenges_own_files(shared):
    alex = sources.CHALLENGE["alex"].load("alex", shared / "data")
    assert (alex.table.shape, round(alex.labels.mean(), 2)) == ((10_000, 11), 0.73)


def test_openmls_digits_are_cut_down_to_threes_and_eights(openml):
    usps = sources.AUC_STUDY["usps-3v8"].load("usps", None)
    assert (len(usps.labels), usps.classes) == (200, ("4", "9"))


def test_data_that_cannot_be_had(monkeypatch, tmp_path):
    def offline(**_):
        raise URLError("no network")

    monkeypatch.setattr(sources, "fetch_openml", offline)
    for folder, message in [(None, "Could not fetch"), (tmp_path, "has no thesis/breast-cancer")]:
        with pytest.raises(AuctiveError, match=message):
            reproduce("auc-study", folder, Runner(jobs=1))


def test_every_part_of_the_auc_study_runs(openml):
    datasets = ["credit-a", "gaussian-0-5"]
    done = reproduce(
        "auc-study", None, Runner(jobs=1), repeats=1, folds=1, queries=1, datasets=datasets
    )
    assert openml.asked == [{"data_id": 29}]
    assert len(done.parts) == 12
    assert all(part.results.has_every_method for part in done.parts.values())
    assert SMALLER in done.summary
    assert done.summary.count("| yes |") + done.summary.count("| **no** |") == 17


def test_every_learner_of_the_few_labels_study_runs(openml):
    done = reproduce("few-labels", None, Runner(jobs=1), repeats=1, queries=8, datasets=["ada"])
    assert done.parts["challenge"].methods == (*FEW_LABELS_STUDY, "auto")
    assert "| snb-modl-modl |" in done.summary


@pytest.mark.parametrize("sign", [1, -1])
def test_the_published_areas_bear_out_the_findings_and_their_opposites_do_not(openml, sign):
    def level(run):
        areas = published.AREAS.get(run.method.name, [0] * 9)
        return 0.7 + sign * areas[list(published.SETTINGS).index(run.trial.dataset.name)] / 150

    done = reproduce(
        "auc-study", None, planted(level), parts=["svm", "naive-bayes"], repeats=1, folds=2
    )
    for claim in ("estauc-cs beats", "Random too", "ranc lose", "every look-ahead", "the best two"):
        assert holds(done.summary, claim) == (sign == 1), claim
    assert f"The signs agree in {63 if sign == 1 else 0} of 63 cells" in done.summary
    assert ("| Mean | 0.90 (0.90) | 1.06 (1.06) |" in done.summary) == (sign == 1)


def test_few_labels_findings_follow_the_runs(openml):
    order = {"auto": 0.8, "forest-40": 0.9, "adtree": 0.85, "c45": 0.7}
    runner = planted(lambda run: order.get(run.method.name, 0.6))
    summary = reproduce("few-labels", None, runner, parts=["challenge"], repeats=2).summary
    assert holds(summary, "forest is best")
    assert holds(summary, "ADTree is in")
    assert not holds(summary, "beats C4.5")
    assert "place 3 of 24; 0.600 against 0.800 for forest-40" in summary


def test_a_part_with_a_method_that_failed_gives_no_findings(openml):
    def runner(runs):
        curves = planted(lambda run: 0.7)(runs)
        return curves | {run: Failure("no", "") for run in runs if "ranc" in run.method.name}

    summary = reproduce("auc-study", None, runner, parts=["svm"], quick=True).summary
    assert "not every method finished: svm" in summary
    assert "Holds" not in summary


def test_when_time_is_up_no_run_starts(openml, tmp_path):
    done = reproduce("few-labels", None, Runner(jobs=1, minutes=0), quick=True)
    done.save(tmp_path)
    assert "| challenge | 0 |" in (tmp_path / "summary.md").read_text(encoding="utf-8")


def test_a_smaller_size_is_part_of_a_larger_one(openml):
    def rows(**size):
        done = reproduce(
            "auc-study", None, planted(lambda run: 0.7), parts=["auto"], datasets=["vote"], **size
        )
        splits = (run.trial.split for run in done.parts["auto"].results.outcomes)
        return {(split.seed, split.pool.tobytes()) for split in splits}

    assert rows(repeats=1, folds=3) < rows(repeats=2)
