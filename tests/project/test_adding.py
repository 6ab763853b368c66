import polars as pl
import pytest

from auctive import AuctiveError, Project


@pytest.mark.parametrize("id", [None, "claim"])
def test_known_rows_are_recognised_and_their_new_labels_taken(make, claims, id):
    blank = claims.with_columns(fraud=pl.when(pl.int_range(300) < 50).then("fraud"))
    project = make(blank[:200], label="fraud", id=id)
    added = project.add(claims[150:].reverse().rename(str.upper))
    assert (added.rows, added.known, added.told.labelled) == (range(200, 300), 50, 150)
    with Project(project.path) as reopened:
        export = reopened.export(only="labelled").join(claims, on="claim")
    assert len(export) == 200
    assert (export["auctive_label"] == export["fraud_right"]).all()
    before = project.history()
    assert (project.add(claims[150:]).rows, project.history()) == (range(300, 300), before)


def test_the_label_in_the_data_does_not_overrule_a_correction(make, claims):
    project = make(claims[:200], label="fraud")
    project.label(0, other := "no" if claims["fraud"][0] == "yes" else "yes")
    project.add(claims)
    assert project.labels[0] == other


def test_copies_pair_off_one_by_one(make):
    project = make(pl.DataFrame({"size": ["1", "1", "2"]}))
    assert len(project.add(pl.DataFrame({"size": ["1", "1", "1", "2"]})).rows) == 1
    assert len(project.add(pl.DataFrame({"size": ["2"]}), recognise=False).rows) == 1


@pytest.mark.parametrize("id", [None, "code"])
def test_ids_that_are_nearly_alike_are_different_rows(make, id):
    old = pl.DataFrame({"code": ["123456789012345678901", "aB", "10E1"], "size": ["1", "2", "3"]})
    new = old.with_columns(code=pl.Series(["123456789012345678902", "Ab", "1E2"]))
    assert len(make(old, id=id).add(new).rows) == 3


def test_another_spelling_gives_the_clean_files_scores(make, claims):
    respelt = claims.with_columns(
        pl.col("amount").str.replace(".", ",", literal=True),
        pl.col("opened").str.to_date().dt.strftime("%d/%m/%Y"),
        pl.col("claim", "age").cast(int),
    )
    clean, other = (make(claims[:200], label="fraud") for _ in range(2))
    assert clean.add(claims).rows == other.add(respelt).rows == range(200, 300)
    assert other.scores() == pytest.approx(clean.scores())


def test_rows_that_would_be_misread_beside_the_old_ones_are_refused(make):
    project = make(pl.DataFrame({"day": ["13/01/2024", "02/03/2024"]}))
    with pytest.raises(AuctiveError, match="'day'"):
        project.add(pl.DataFrame({"day": ["01/14/2024", "04/05/2024"]}))
    assert len(project) == 2


def test_a_known_id_keeps_its_cells_and_a_new_column_is_left_out(make, claims):
    project = make(claims[:200], label="fraud", id="claim")
    added = project.add(claims.with_columns(age=claims["age"].scatter(3, "99"), desk=pl.col("age")))
    assert (added.known, added.edited, project.rows([3])["age"][0]) == (200, 1, claims["age"][3])
    assert (project.columns["desk"], project.export()["desk"].null_count()) == ("ignored", 200)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda new, old: new.with_columns(old["claim"][:100]), "started again"),
        (lambda new, old: new.drop("amount"), "no column 'amount'"),
        (lambda new, old: new.drop("claim"), "no column 'claim'"),
        (lambda new, old: pl.concat([new, new[:1]]), "on two rows"),
        (lambda new, old: new.with_columns(new["fraud"].scatter(9, "maybe")), "'maybe'"),
        (lambda new, old: new.with_columns(amount=pl.col("region")), "should hold numbers"),
    ],
)
def test_adding_is_all_or_nothing(make, claims, spoil, message):
    project = make(claims[:200], label="fraud", id="claim")
    with pytest.raises(AuctiveError, match=message):
        project.add(spoil(claims[200:], claims))
    assert (len(project), len(project.history())) == (200, 200)


def test_an_open_project_follows_rows_that_another_added(make, claims):
    project = make(claims[:100], label="fraud")
    assert project.ask(5) == []
    with Project(project.path) as other:
        other.add(claims[100:103].drop("fraud"))
    assert sorted(project.ask(5)) == [100, 101, 102]


def test_a_column_filled_in_with_the_label_is_left_out_when_past_cases_are_added(make, claims):
    waiting = claims[:200].drop("fraud").with_columns(state=pl.lit("pending"))
    project = make(waiting)
    project.add(claims[200:].with_columns(state="fraud"), label="fraud")
    assert project.columns["state"] == "ignored"
    assert project.columns["amount"] == "number"
