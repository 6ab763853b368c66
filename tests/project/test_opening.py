import polars as pl
import pytest

from auctive import AuctiveError
from auctive.project import cards, opening


def test_a_file_gets_a_project_beside_it_which_only_that_file_resumes(tmp_path, claims):
    claims.write_csv(data := tmp_path / "claims.csv")
    claims.write_parquet(other := tmp_path / "claims.parquet")
    made = []
    for path in (data, data, tmp_path / "claims.auctive"):
        project, new = opening.open_or_make(path, None, None)
        with project:
            made.append((new, project.settings.identity))
    assert made == [(new, made[0][1]) for new in (True, False, False)]
    with pytest.raises(AuctiveError, match=r"made from claims\.csv"):
        opening.open_or_make(other, None, None)


def test_a_column_named_like_labels_is_left_out_and_offered(make, claims):
    some = pl.when(pl.int_range(300) < 30).then("fraud")
    project = make(claims.with_columns(Label=some).drop("fraud"))
    asked = opening.questions(project)
    assert (asked["label"], asked["ignore"], asked["classes"]) == (
        "Label",
        ["Label"],
        ["yes", "no"],
    )
    with pytest.raises(AuctiveError, match="Add it to the classes"):
        opening.set_up(project, ["good", "bad"], label="Label")
    with pytest.raises(AuctiveError, match="at least one column"):
        opening.set_up(project, ["yes", "no"], ignore=list(project.columns))
    assert not opening.is_set_up(project)
    opening.set_up(project, ["yes", "no"], ignore=[], label="Label")
    assert project.labels == dict(enumerate(claims["fraud"][:30]))
    assert cards.roles(project)["Label"] == "aside"
    assert not project.undo()


def test_the_column_of_labels_is_never_shown(make, claims):
    project = make(claims, label="fraud")
    assert "fraud" not in {*cards.roles(project), *cards.cards(project, [0])[0]["cells"]}


def test_papers_lead_with_title_and_abstract_and_are_screened_for_all(make):
    words = [f"a study of topic {i} among many others like it" for i in range(30)]
    project = make(pl.DataFrame({"notes": words, "Title": words, "Abstract": words}))
    assert cards.roles(project) == {"notes": "aside", "Title": "title", "Abstract": "prose"}
    asked = opening.questions(project)
    assert (asked["goal"], asked["ignore"]) == ("find-all", ["notes"])


@pytest.mark.parametrize(
    ("classes", "keys"),
    [(["spam", "ham"], "yn"), (["no", "yes"], "12"), (["0", "1", "x", "2"], "0132")],
)
def test_no_key_suggests_another_class(classes, keys):
    assert cards.keys(classes) == dict(zip(classes, keys, strict=True))


def test_a_column_filled_in_with_the_labels_so_far_is_left_out(make, claims):
    some = pl.when(pl.int_range(300) < 30).then("fraud")
    project = make(claims.with_columns(fraud=some, paid=some))
    opening.set_up(project, ["yes", "no"], ignore=[], label="fraud")
    assert (project.columns["paid"], project.columns["amount"]) == ("ignored", "number")
