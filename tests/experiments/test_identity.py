import shutil
import sys
from dataclasses import replace
from importlib import invalidate_caches
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import auctive
from auctive.experiments import Dataset, source_code
from auctive.experiments.identity import digest
from auctive.experiments.methods import Active, Passive
from auctive.experiments.store import Store, run_key
from auctive.experiments.yardstick import yardstick_split
from auctive.models.repairs import Bagged

NOTEBOOK = """
STEP = 1
def helper(rows):
    return rows[::STEP]
class Mine:
    skip = 0
    @staticmethod
    def order(rows):
        return helper(rows)
    def pick(self, query, n):
        return self.order(query.available)[self.skip :][:n]
unrelated = 5
"""


def forget_sources():
    invalidate_caches()
    for cached in (source_code.module_digest, source_code._source, source_code._shipped):
        cached.cache_clear()


@pytest.fixture
def fresh_sources():
    forget_sources()
    yield
    forget_sources()


def defined(source):
    cell = {"__name__": "__main__"}
    exec(source, cell)
    return cell["Mine"]()


def test_every_setting_changes_the_key(dataset):
    split, method = yardstick_split(dataset, 0), Active.of("svm", "estauc")
    frame = dataset.table.original()
    others = [
        Dataset.of("blobs", frame.with_columns(frame["a"].clone().scatter(0, 9.0)), dataset.labels),
        Dataset.of("blobs", frame.rename({"a": "z"}), dataset.labels),
        Dataset.of("blobs", frame, dataset.labels, positive=0),
    ]
    splits = [
        yardstick_split(dataset, 1),
        yardstick_split(dataset, 0, budget=50),
        replace(split, singly=True),
        replace(split, answers=1 - dataset.labels[split.pool]),
    ]
    methods = [
        Active.of("svm(C=2)", "estauc"),
        Active.of("svm", "estauc(candidates=5)"),
        Active.of("svm", "estauc", audit_share=0.2),
        Passive.of("svm", "estauc"),
    ]
    keys = [run_key(dataset, split, method)]
    keys += [run_key(other, split, method) for other in others]
    keys += [run_key(dataset, other, method) for other in splits]
    keys += [run_key(dataset, split, other) for other in methods]
    assert len(set(keys)) == len(keys)
    assert run_key(dataset, split, replace(Active.of("svm", "estauc"), name="other")) == keys[0]


def test_functions_and_long_arrays_inside_a_pipeline_count():
    def pipeline(function, weight=0):
        weights = np.zeros(5000)
        weights[2500] = weight
        step = FunctionTransformer(function, kw_args={"weights": weights})
        return digest(make_pipeline(step, LogisticRegression()))

    kinds = [pipeline(np.sin), pipeline(np.cos), pipeline(np.sin, 1)]
    kinds += [pipeline(lambda x: x + 1), pipeline(lambda x: x + 2)]
    assert len(set(kinds)) == 5
    assert pipeline(np.sin) == kinds[0]


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("STEP = 1", "STEP = 2", True),
        ("rows[::STEP]", "rows[STEP:]", True),
        ("skip = 0", "skip = 1", True),
        ("[:n]", "[-n:]", True),
        ("unrelated = 5", "unrelated = 6", False),
        ("class Mine", "\n# A remark.\nclass Mine", False),
    ],
)
def test_a_class_in_a_notebook(old, new, counts):
    assert (digest(defined(NOTEBOOK)) != digest(defined(NOTEBOOK.replace(old, new)))) == counts


def test_a_module_that_a_users_class_imports(tmp_path, monkeypatch, fresh_sources):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_outer.py").write_text("import my_inner")
    source = "class Mine:\n    def pick(self, query, n):\n        import my_outer"
    digests = set()
    for value in (1, 2):
        (tmp_path / "my_inner.py").write_text(f"VALUE = {value}")
        forget_sources()
        digests.add(digest(defined(source)))
    assert len(digests) == 2


def test_only_the_source_that_a_method_uses_counts(tmp_path, monkeypatch, fresh_sources):
    package, copy = Path(auctive.__file__).parent, tmp_path / "auctive"
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("__pycache__"))
    real_file = source_code._file

    def file_in_copy(module):
        file = real_file(module)
        return copy / file.relative_to(package) if file and file.is_relative_to(package) else file

    method = Active.of(Bagged("svm"), "estauc")
    for module in [name for name in sys.modules if name.startswith("auctive")]:
        real_file(module)
    monkeypatch.setattr(source_code, "_file", file_in_copy)

    def changed_by(text, *files):
        before = replace(method).identity()
        for file in files:
            with (copy / file).open("a", encoding="utf-8") as source:
                source.write(text)
        forget_sources()
        return replace(method).identity() != before

    unrelated = ("experiments/report/tables.py", "web/__init__.py", "models/trees/__init__.py")
    assert not changed_by("\nEDIT = 1\n", *unrelated)
    assert not changed_by("\n# A remark.\n", "learner.py")
    for used in ("models/svm/solver.py", "strategies/pairs.py", "models/svm/weights.npy"):
        assert changed_by("\nEDIT = 1\n", used), used


def test_an_empty_file_in_the_store_is_a_run_to_do(tmp_path):
    store = Store(tmp_path)
    store.put("whole", np.array([0.5]))
    (tmp_path / "cut.npy").touch()
    assert (store.get("whole"), store.get("cut"), store.get("absent")) == ([0.5], None, None)
