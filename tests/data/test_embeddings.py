import json
import pickle
import sqlite3
import sys
from contextlib import closing

import numpy as np
import polars as pl
import pytest

from auctive import ActiveLearner, AuctiveError, Project
from auctive.data import embeddings
from auctive.data.embeddings import DEFAULT, GRAPHS, VARIABLE, Embedder

# No word links the first two of each kind to the last two.
ANIMALS = ["dogs bark loudly", "cats chase mice", "a puppy and kitten", "horses eat hay"]
MONEY = ["banks raise rates", "stocks fell sharply", "the mortgage loan", "inflation hurts savers"]
TEXTS = pl.DataFrame({"text": ANIMALS + MONEY})


@pytest.fixture(scope="module")
def folder(absent):
    """The default model's files, from the hub."""
    try:
        embeddings._file(DEFAULT, GRAPHS)
        return embeddings._file(DEFAULT, ("tokenizer.json",)).parent
    except AuctiveError as error:
        absent(str(error))


@pytest.fixture
def embedded(monkeypatch):
    """Stands in for the model, and lists the model and text of each call."""
    calls = []

    def loaded(model):
        def embed(text):
            calls.append((model, text))
            return np.array([len(text), text.count("a"), 1], dtype="<f2").tobytes()

        return embed

    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setattr(embeddings, "_loaded", loaded)
    return calls


def alter(path, query, *values):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(query, values)


def test_meaning_links_texts_that_share_no_word(folder):
    learner = ActiveLearner(TEXTS, embeddings=True, random_state=0)
    learner.tell([0, 1, 4, 5], [1, 1, 0, 0])
    scores = learner.scores()
    assert scores[[2, 3]].min() > scores[[6, 7]].max()
    deployed = pickle.loads(pickle.dumps(learner.model_))
    np.testing.assert_allclose(deployed.predict_proba(TEXTS)[:, 1], scores, atol=1e-5)


def test_a_folder_gives_the_same_vectors_whatever_their_company(folder):
    texts = pl.DataFrame({"text": ["", "word " * 5000, *ANIMALS]})
    vectors = Embedder(folder)(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    np.testing.assert_array_equal(Embedder(DEFAULT)(texts[3:4]), vectors[3:4])


def test_a_folder_cannot_stand_in_for_the_default(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / DEFAULT).mkdir(parents=True)
    (tmp_path / DEFAULT / "tokenizer.json").write_text("{}")
    assert embeddings._file(DEFAULT, ("tokenizer.json",)).parent == folder


def test_mistakes_are_named(tmp_path, monkeypatch):
    for X, options, message in [
        (np.eye(3), {"embeddings": True}, "need a column of text"),
        (TEXTS, {"embeddings": True, "model": "svm"}, "Only the default model"),
        (TEXTS, {"embeddings": np.eye(8)}, "Vectors of your own go in X"),
        (TEXTS, {"embeddings": tmp_path}, "needs a file tokenizer.json"),
    ]:
        with pytest.raises(AuctiveError, match=message):
            ActiveLearner(X, **options)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    with pytest.raises(AuctiveError, match="cannot be used as a sentence model"):
        ActiveLearner(TEXTS, embeddings=tmp_path)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(AuctiveError, match=r"\.\[embeddings\]"):
        Project.create(tmp_path / "p.auctive", TEXTS, embeddings=True)
    assert not (tmp_path / "p.auctive").exists()


def test_a_project_embeds_each_text_once(embedded, tmp_path):
    path = tmp_path / "p.auctive"
    Project.create(path, TEXTS, embeddings=True).close()
    with Project(path) as project:
        project.add(pl.DataFrame({"text": ["one more row"]}))
    for _ in range(2):
        with Project(path) as project:
            project.ask(1)
    assert sorted(text for _, text in embedded) == sorted([*ANIMALS, *MONEY, "one more row"])


@pytest.mark.parametrize("value", [b"", b"\0\0\0\0", b"\0\0\0\x16 cut short", "text", 7])
def test_a_spoilt_cache_is_made_again(embedded, tmp_path, value):
    path = tmp_path / "p.auctive"
    Project.create(path, TEXTS, embeddings=True).close()
    alter(path, "UPDATE cache SET value = ?", value)
    with Project(path) as project:
        project.ask(1)
    assert len(embedded) == 2 * len(TEXTS)


def test_a_project_cannot_name_the_model(embedded, tmp_path):
    path = tmp_path / "p.auctive"
    with Project.create(path, TEXTS, embeddings=True) as project:
        settings = json.loads(project.settings.to_json())
    alter(path, "UPDATE cache SET stamp = 'somebody/else'")
    with Project(path) as project:
        project.ask(1)
    alter(path, "UPDATE settings SET json = ?", json.dumps(settings | {"embeddings": "some/model"}))
    with pytest.raises(AuctiveError), Project(path) as project:
        project.ask(1)
    assert {model for model, _ in embedded} == {DEFAULT}
