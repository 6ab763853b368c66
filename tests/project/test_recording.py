import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auctive import AuctiveError, Project
from auctive.project import Told


def test_every_spelling_of_a_class_is_one_class(project):
    told = project.tell(range(9), ["Yes", "yes ", "TRUE", "1.0", "y", "No", "0", "", None])
    assert told.labelled == 7
    assert project.progress()["classes"] == {"Yes": 5, "No": 2}


def test_a_third_label_is_named_and_nothing_is_recorded(project):
    with pytest.raises(AuctiveError, match=r"Row 2 has the label 'maybe'.*'yes', 'no' and 'skip'"):
        project.tell([0, 1, 2], ["yes", "no", "maybe"])
    assert project.history() == []


def test_undoing_a_slip_frees_the_name_of_the_class(make):
    project = make(positive="spam")
    project.label(0, "hma")
    project.undo()
    project.label(0, "ham")
    assert project.classes == ["spam", "ham"]


def test_the_latest_label_counts_and_the_disagreement_is_listed(project):
    project.label(3, "yes", who="a")
    assert project.label(3, "no", who="b") == Told(labelled=1, changed=1)
    (case,) = project.progress()["disagreements"]
    assert (case["row"], case["label"]) == (3, "no")
    assert [(said["who"], said["label"]) for said in case["said"]] == [("a", "yes"), ("b", "no")]
    project.label(3, "no", who="a")
    assert project.progress()["disagreements"] == []


def test_undo_takes_back_only_that_persons_last_call(project):
    project.tell([0, 1], ["yes", "no"], who="a")
    project.tell([1, 2], ["yes", "no"], who="a")
    project.label(5, "yes", who="b")
    assert [entry.row for entry in project.undo(who="a")] == [1, 2]
    assert project.labels == {0: "yes", 1: "no", 5: "yes"}
    assert [entry.row for entry in project.undo(who="a", row=0)] == [0]
    assert [entry.row for entry in project.undo(who="a")] == [1]
    assert project.undo(who="a") == []
    assert len(project.history()) == 9
    assert [entry.row for entry in project.history(standing=True)] == [5]


def test_undo_leaves_the_labels_that_came_with_the_data(make, claims):
    project = make(claims, label="fraud")
    assert project.undo() == []
    assert len(project.labels) == len(claims)


def test_a_call_sent_twice_is_stored_once(project):
    project.label(0, "no")
    project.label(1, "yes", key="k1", note="clear")
    with Project(project.path) as other:
        assert other.label(1, "yes", key="k1") == Told(repeated=1)
        assert other.undo(key="k2") == project.undo(key="k2")
        assert other.label(1, "yes", key="k1") == Told(repeated=1)
    assert project.labels == {0: "no"}
    with pytest.raises(AuctiveError, match="another answer"):
        project.label(2, "yes", key="k1")


def test_a_class_may_be_called_skip(make):
    project = make(classes=["keep", "skip", "ask"])
    project.label(0, "Skip")
    project.skip(1)
    assert (project.labels, project.skipped) == ({0: "skip"}, [1])


@pytest.mark.parametrize("row", [-1, 300, 1.5, "3", True, None, 10**30])
def test_a_row_that_is_not_there_is_refused(project, row):
    with pytest.raises(AuctiveError, match="There is no row"):
        project.label(row, "yes")


STEPS = st.tuples(
    st.sampled_from(["yes", "no", "skip", "undo"]), st.integers(0, 3), st.sampled_from("ab")
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(STEPS, max_size=14))
def test_the_ledger_agrees_with_a_plain_list(make, claims, steps):
    project, said = make(claims[:4, 1:3]), []
    for action, row, who in steps:
        if action == "undo":
            project.undo(who=who)
            last = [place for place, step in enumerate(said) if step[2] == who][-1:]
            said = [step for place, step in enumerate(said) if place not in last]
        else:
            project.label(row, action, who=who)
            said.append((action, row, who))
    labels = {row: action for action, row, _ in said if action != "skip"}
    with Project(project.path) as reopened:
        assert project.labels == reopened.labels == labels
        assert project.skipped == reopened.skipped == sorted({s[1] for s in said} - set(labels))
