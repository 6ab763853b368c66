import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

from auctive import AuctiveError, Project


def test_it_says_how_each_column_is_read_and_can_be_corrected(make, claims):
    project = make(claims.with_columns(country=pl.lit("UK")), label="Fraud ", ignore=["REGION"])
    assert project.columns == {
        "claim": "id",
        "amount": "number",
        "age": "number",
        "region": "ignored",
        "opened": "date",
        "fraud": "label",
        "country": "constant",
    }
    before = project.scores()
    project.configure(columns={"amount": "ignored", "age": "category"})
    assert [project.columns[c] for c in ("amount", "age", "region")] == [
        "ignored",
        *["category"] * 2,
    ]
    assert not np.allclose(project.scores(), before)


def test_an_existing_file_is_never_overwritten(started, claims):
    before = started.path.read_bytes()
    with pytest.raises(AuctiveError, match="exists already"):
        Project.create(started.path, claims)
    assert started.path.read_bytes() == before


def test_the_project_outlives_its_source(make, claims, tmp_path):
    claims.write_csv(source := tmp_path / "claims.csv")
    path = make(source, label="fraud").path
    source.unlink()
    with Project(path) as project:
        assert project.export().select(claims.columns).equals(claims)


def test_rows_go_by_position_whatever_a_frames_index(make):
    frame = pd.DataFrame({"size": [3.5, 1.5, 2.5], "y": [1, None, 0]}, index=[90, 0, 7])
    project = make(frame, label="y")
    assert project.rows([2, 0])["size"].to_list() == [2.5, 3.5]
    assert project.labels == {0: "1.0", 2: "0.0"}


@pytest.mark.parametrize(
    ("cells", "options", "counts"),
    [
        (["Yes", "", "no ", "TRUE", "NA", "?"], {}, {"Yes": 2, "no": 1}),
        (["-1", "1", "-1", None], {}, {"1": 1, "-1": 2}),
        (["ham", "Spam", "ham"], {"positive": "spam"}, {"spam": 1, "ham": 2}),
        (["0", "2", "1", "2.0"], {}, {"0": 1, "1": 1, "2": 2}),
        (["cat", "dog", "Cat", "owl", "N/A"], {}, {"Cat": 2, "dog": 1, "owl": 1}),
        (["NA", "EU", None], {"classes": ["EU", "NA", "Asia"]}, {"EU": 1, "NA": 1, "Asia": 0}),
    ],
)
def test_labels_already_in_the_data_are_taken(make, claims, cells, options, counts):
    data = claims[: len(cells), 1:3].with_columns(y=pl.Series(cells))
    progress = make(data, label="y", **options).progress()
    assert (progress["classes"], progress["skipped"]) == (counts, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "frawd"}, "Did you mean 'fraud'"),
        ({"label": "region", "positive": "north"}, "Row .* has the label"),
        ({"label": "slip"}, "has the label 'yse'"),
        ({"classes": ["ham", "spam"]}, "--positive"),
        ({"classes": ["a", "b", "c"], "goal": "find-all"}, "two classes"),
        ({"classes": ["a", "a", "b"]}, "different names"),
        ({"columns": {"age": "integer"}}, "no kind of column"),
        ({"model": LogisticRegression()}, "by name"),
        ({"audit_share": 2}, "from 0 to 1"),
        ({"ignore": ["claim", "amount", "age", "region", "opened", "fraud", "slip"]}, "No column"),
    ],
)
def test_a_refused_start_leaves_no_file(make, claims, tmp_path, options, message):
    with pytest.raises(AuctiveError, match=message):
        make(claims.with_columns(slip=claims["fraud"].scatter(5, "yse")), **options)
    assert not list(tmp_path.iterdir())


def test_a_column_called_label_is_never_learnt_from_by_default(make, claims):
    project = make(data := claims.rename({"fraud": "Label"}))
    assert (project.columns["Label"], project.labels) == ("ignored", {})
    assert project.add(data, label="label").told.labelled == len(data)


def test_a_ranked_file_starts_a_new_project_without_its_scores(make, started):
    again = make(started.rank())
    assert (again.rows().columns, len(again.labels)) == (started.rows().columns, 60)


def test_classes_can_change_as_long_as_those_in_use_stay(project):
    project.configure(classes=["honest", "fraud"], positive="fraud")
    assert project.classes == ["fraud", "honest"]
    project.label(0, "FRAUD")
    with pytest.raises(AuctiveError, match="in use: fraud"):
        project.configure(classes=["yes", "no"])
    project.configure(classes=["fraud", "honest", "error"])
    project.label(1, "error")
    assert project.scores().shape == (300, 3)


def test_columns_that_give_the_label_away_are_pointed_out(make, claims):
    rng, fraud = np.random.default_rng(0), (claims["fraud"] == "yes").to_numpy()
    data = claims.with_columns(
        verdict=np.where(fraud, rng.choice(["court", "police"], 300), "paid"),
        fine=fraud * 10 + rng.random(300),
        report=pl.Series([f"seen by the desk {rng.random()}" if f else None for f in fraud]),
        noise=rng.integers(100, size=300).astype(str),
        rare=pl.Series(["x", "y", "x"] + [None] * 297),
    )
    assert make(data, label="fraud", columns={"noise": "category"}).giveaways() == [
        "verdict",
        "fine",
        "report",
    ]
    assert make(data[:8], label="fraud").giveaways() == []


def test_columns_filled_in_with_the_label_are_left_out_and_good_ones_stay(make, claims):
    done, fraud = pl.int_range(300) < 80, pl.col("fraud") == "yes"
    data = claims.with_columns(
        fraud=pl.when(done).then("fraud"),
        comment=pl.when(done).then(pl.format("looked at claim {} with care", "claim")),
        state=pl.when(pl.int_range(300) > 82).then(pl.lit("pending")).otherwise("fraud"),
        refund=(done & fraud).cast(pl.Int8),
        alarm=fraud,
    )
    project = make(data, label="fraud")
    left_out = [name for name, kind in project.columns.items() if kind == "ignored"]
    assert (left_out, project.giveaways()) == (["comment", "state", "refund"], ["alarm"])
    assert make(data, label="fraud", columns={"state": "category"}).columns["state"] == "category"


def test_of_references_only_the_topic_is_learnt_from(make):
    titles = [f"a study of topic {i} among many others like it" for i in range(30)]
    data = {"type_of_reference": ["JOUR", "BOOK"] * 15, "title": titles, "year": [1999, 2004] * 15}
    assert list(make(data).columns.values()) == ["ignored", "text", "ignored"]
    assert make(data, columns={"Year": "number"}).columns["year"] == "number"


def test_a_column_of_measurements_is_not_taken_for_classes(make):
    with pytest.raises(AuctiveError, match="does not hold classes"):
        make(label="amount")
