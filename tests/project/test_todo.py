import shutil

import polars as pl
import pytest

from auctive import AuctiveError
from auctive.data.files import write_table


def truth(table):
    return dict(table.select("auctive_row", "auctive_label").iter_rows())


def test_a_todo_has_the_label_first_and_nothing_that_marks_an_audit_row(project):
    rows = project.ask(20)
    todo = project.todo(rows)
    own = project.rows().columns
    assert todo.columns == ["auctive_label", *own, "auctive_note", "auctive_row", "auctive_check"]
    assert todo.select(own).equals(project.rows(rows))
    assert todo["auctive_label"].null_count() == 20


def test_labels_land_on_the_right_rows_after_sorting_and_moving(project, filled):
    back = filled.sort("amount").select(reversed(filled.columns)).with_columns(mine=pl.lit("x"))
    project.tell(back.drop("age").rename({"auctive_label": "Auctive Label"}))
    assert project.labels == truth(filled)
    assert project.reserved() == []


def test_cells_that_a_spreadsheet_respelt_are_no_obstacle(make, claims):
    project = make(pl.concat([claims.drop("fraud")] * 5))
    back = project.todo([7, 1234]).with_columns(
        auctive_label=pl.Series(["yes", "no"]),
        auctive_row=pl.Series(["7.0", "1,234"]),
        claim=pl.col("claim").str.strip_chars_start("0"),
        opened=pl.lit("1/2/24"),
    )
    project.tell(back)
    assert project.labels == {7: "yes", 1234: "no"}


def test_the_same_file_twice_changes_nothing_whoever_tells_it(project, filled):
    project.tell(filled, who="a")
    row, label = next(iter(truth(filled).items()))
    project.label(row, other := "no" if label == "yes" else "yes", who="b")
    before = project.history()
    told = project.tell(filled.reverse(), who="c")
    assert (told.labelled, told.repeated, told.overruled) == (0, 12, 1)
    assert (project.history(), project.labels[row]) == (before, other)
    project.tell(filled, again=True)
    assert project.labels[row] == label


def test_a_file_told_as_it_grows_does_not_undo_a_correction(project, filled, tmp_path):
    path, row = tmp_path / "todo.csv", filled["auctive_row"][0]
    for done in (5, 12):
        labels = ["yes"] * done + [None] * (12 - done)
        write_table(filled.with_columns(auctive_label=pl.Series(labels)), path)
        told = project.tell(path)
        if done == 5:
            assert (told.labelled, told.blank, len(project.reserved())) == (5, 7, 7)
            project.label(row, "no")
    assert (told.labelled, project.labels[row]) == (7, "no")


def test_a_file_can_be_told_again_after_an_undo(project, filled):
    project.tell(filled)
    project.undo()
    assert project.tell(filled).labelled == 12


def test_notes_and_skips_come_through(project):
    project.tell(
        project.todo([4, 5]).with_columns(
            auctive_label=pl.Series(["Skip", "y"]), auctive_note=pl.Series(["torn", None])
        )
    )
    assert (project.skipped, project.labels) == ([4], {5: "y"})
    assert project.export()["auctive_note"][4] == "torn"


def test_another_projects_todo_is_refused_even_for_the_same_data(make, filled):
    other = make()
    with pytest.raises(AuctiveError, match="another project"):
        other.tell(filled)
    assert other.history() == []


def test_without_its_check_a_foreign_file_is_known_by_its_cells(make, project, claims, filled):
    bare = filled.drop("auctive_check")
    with pytest.raises(AuctiveError, match="another project"):
        make(claims.drop("fraud").reverse()).tell(bare)
    assert project.tell(bare).labelled == 12


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.with_columns(pl.col("auctive_row").reverse()), "sorted on its own"),
        (lambda t: t.with_columns(pl.col("auctive_row", "auctive_check").reverse()), "lines up"),
        (lambda t: t.with_columns(auctive_row=None), "not a row's number"),
        (lambda t: t.drop("auctive_row"), "no column auctive_row"),
        (lambda t: t.drop("auctive_label"), "no column auctive_label"),
        (lambda t: pl.concat([t, t[:1].with_columns(auctive_label=pl.lit("skip"))]), "twice"),
    ],
)
def test_a_spoilt_todo_is_refused_whole(project, filled, spoil, message):
    with pytest.raises(AuctiveError, match=message):
        project.tell(spoil(filled))
    assert project.history() == []


def test_a_sort_of_some_columns_is_noticed_in_a_file_that_is_half_done(project, filled):
    half = filled.with_columns(auctive_label=pl.Series(["yes"] * 4 + [None] * 8))
    with pytest.raises(AuctiveError, match="lines up"):
        project.tell(half.with_columns(pl.exclude("auctive_row", "auctive_check").reverse()))


def test_nothing_is_written_over_untold_labels_or_a_project(project, filled, tmp_path):
    write_table(filled, path := tmp_path / "todo.csv")
    with pytest.raises(AuctiveError, match="12 labels that this project has not been told"):
        project.check_output(path)
    with pytest.raises(AuctiveError, match="is a project"):
        project.check_output(shutil.copy(project.path, tmp_path / "renamed.csv"))
    project.tell(path)
    project.check_output(path)
    with pytest.raises(AuctiveError, match="being read"):
        project.check_output(path, path)
