import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

import auctive
from auctive.experiments.comparing import FailedRunsWarning
from auctive.experiments.yardstick import mean_auc

SMALL = {"repeats": 3, "budget": 17, "jobs": 1}
ODD_NAME = "<script>$\\frac{$ & 5%_|/../x"


def compare(data, models=None, strategies="closest", **options):
    return auctive.compare(data, models or GaussianNB(), strategies, **SMALL | options)


class Breaks:
    """Fails when the pool's first row has a high serial number, so in some trials only."""

    def __init__(self, above=60):
        self.above = above

    def pick(self, query, n):
        if query.pool.values[0, -1] > self.above:
            raise RuntimeError("out of <luck>")
        return query.available[:n]


def test_the_summary_follows_from_the_curves(dataset):
    result = compare(dataset)
    assert result.methods == ("GaussianNB, closest", "GaussianNB, random")
    assert result.curves.columns == ["dataset", "method", "fold", "repeat", "seed", "labels", "auc"]
    runs = result.curves.sort("method", "repeat", "labels")["auc"].to_numpy().reshape(2, 3, 4)
    assert (runs[0, :, 0] == runs[1, :, 0]).all(), "both start from the same labels"
    by_method = mean_auc([10, 12, 14, 17], runs).mean(axis=1)
    closest = result.summary.row(0, named=True)
    assert closest["low"] < closest["score"] == pytest.approx(by_method[0])
    assert closest["area_above_random"] == pytest.approx(8 * (by_method[0] - by_method[1]))
    assert "GaussianNB, closest" in repr(result)


def test_every_kind_of_data_and_model(dataset, tmp_path):
    X, y = dataset.table.original(), dataset.labels
    X.with_columns(outcome=pl.Series(np.array(["bad", "good"])[y])).write_csv(tmp_path / "f.csv")
    data = [tmp_path / "f.csv", (X.to_pandas(), y), (sparse.csr_array(X.to_numpy()), list(y))]
    models = [LogisticRegression(), LogisticRegression(C=9), make_pipeline(LogisticRegression())]
    result = compare(data, models, "random", positive=["good", 1, 1], repeats=1, budget=12)
    assert result.datasets == ["f", "data (1)", "data (2)"]
    assert [name.removeprefix("LogisticRegression") for name in result.methods] == [
        " (1), random",
        " (2), random",
        " pipeline, random",
    ]
    assert result.scores[0] == pytest.approx(result.scores[1])


def test_few_labels_gives_every_learner_the_same_training_sets(dataset):
    result = compare(
        dataset, {"a": GaussianNB(), "b": GaussianNB()}, None, protocol="few-labels", budget=None
    )
    assert result.methods == ("a", "b")
    assert result.scores[0, 0] == result.scores[0, 1] > 0


def test_processes_give_the_serial_results(dataset):
    assert_frame_equal(compare(dataset, jobs=2).curves, compare(dataset).curves, check_exact=True)


def test_a_dask_cluster_of_two_processes_gives_the_serial_results(dataset, absent):
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        absent("Dask is not installed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(processes=True, dashboard_address=None, **options) as cluster:
        remote = compare(dataset, scheduler=cluster.scheduler_address)
        with Client(cluster) as client:
            executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) >= 6
    assert_frame_equal(remote.curves, compare(dataset).curves, check_exact=True)


def test_a_run_has_one_blas_thread(dataset):
    threads = set()

    class Looks:
        def pick(self, query, n):
            threads.update(pool["num_threads"] for pool in threadpool_info())
            return query.available[:n]

    with threadpool_limits(2):
        compare(dataset, strategies=Looks(), repeats=1, budget=12)
    assert threads == {1}


def test_a_failed_run_is_reported_and_its_trial_left_out_for_all(dataset):
    with pytest.warns(FailedRunsWarning, match="RuntimeError: out of <luck>"):
        result = compare(dataset, strategies={"some": Breaks(), "all": Breaks(0)}, repeats=6)
    failed = result.failures.filter(method="GaussianNB, some")
    assert 0 < len(failed) < 6
    assert "in pick" in failed["traceback"][0]
    assert result.methods == ("GaussianNB, some", "GaussianNB, random")
    assert result.summary["runs"].to_list() == [6 - len(failed)] * 2
    assert result.curves.filter(method="GaussianNB, random")["repeat"].n_unique() == 6


def test_it_is_an_error_when_every_run_fails(dataset):
    with pytest.raises(auctive.AuctiveError, match=r"failed on blobs: .*'C' parameter"):
        compare(dataset, LogisticRegression(C=-1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"more": (np.eye(30), [1] + [0] * 29)}, "2 or more rows of each class"),
        ({"more": (np.eye(30), ["a", "b"] * 15)}, "in data are 'a' and 'b'"),
        ({"more": (np.eye(30), [0, 1])}, "30 rows but 2 labels"),
        ({"more": np.eye(30)}, r"path or an \(X, y\) pair"),
        ({"models": "naive-byes"}, "Did you mean 'naive-bayes'"),
        ({"models": "svm(10)"}, "Cannot read the settings"),
        ({"models": "svm(cost=1)"}, "no svm option .cost."),
        ({"models": "sklearn.svm:SVC(cost=1)"}, "Cannot make"),
        ({"jobs": "2"}, "number of jobs"),
        ({"models": GaussianNB}, "A model is a name"),
        ({"strategies": "no_such_module:Mine"}, "No module named"),
        ({"strategies": []}, "at least one strategy"),
        ({"peers": "forest"}, "There is no peer"),
        ({"positive": [1, 1, 1]}, "3 values of positive"),
        ({"scheduler": "nonsense://"}, "No Dask scheduler"),
    ],
)
def test_bad_input_is_refused_before_any_run(dataset, change, message):
    change, done = dict(change), []
    with pytest.raises(auctive.AuctiveError, match=message):
        compare(
            [dataset, change.pop("more", dataset)], progress=lambda n, _: done.append(n), **change
        )
    assert not any(done)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_whole_and_keeps_names_as_text(make_dataset, tmp_path):
    data = {ODD_NAME: make_dataset(), "plain": make_dataset(seed=1)}
    strategies = {ODD_NAME: "closest", "broken": Breaks(0)}
    with pytest.warns(FailedRunsWarning):
        result = compare(data, None, strategies, peers="logistic-margin", output=tmp_path)
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    for words in (ODD_NAME, "out of <luck>", "Labels saved", "Data utilisation", "Friedman"):
        assert words in page.text
    figures = [ElementTree.parse(path) for path in (tmp_path / "figures").glob("*.svg")]
    assert len(figures) == 3
    assert all(ODD_NAME in "".join(figure.getroot().itertext()) for figure in figures)
    latex = (tmp_path / "tables" / "scores.tex").read_text(encoding="utf-8")
    assert r"$<$script$>$\$\textbackslash{}frac\{\$ \& 5\%\_\textbar{}" in latex
    assert all(path.read_bytes().isascii() for path in (tmp_path / "tables").iterdir())
    saved = pl.read_parquet(tmp_path / "curves.parquet")
    assert_frame_equal(saved.drop("auctive_version"), result.curves)
    settings = json.loads((tmp_path / "settings.json").read_text(encoding="utf-8"))
    assert settings["versions"]["numpy"] == np.__version__
    assert len(pl.read_csv(tmp_path / "failures.csv")) == 6
