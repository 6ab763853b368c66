import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from auctive import ActiveLearner, NotEnoughLabelsError, Project
from auctive.project import learning, reservations


def label_some(project, claims, rounds, n=20):
    for _ in range(rounds):
        rows = project.ask(n)
        project.tell(rows, claims["fraud"][rows])


def test_two_people_get_different_rows_until_the_time_is_up(started, monkeypatch):
    with Project(started.path) as other:
        mine, theirs = started.ask(120, who="a", hours=1), other.ask(200, who="b", hours=3)
        assert sorted(mine + theirs) == list(range(60, 300))
        assert other.ask(5, who="b") == other.reserve(mine, who="b") == []
        assert other.release(mine, who="b") == 0
        later = time.time() + 7200
        monkeypatch.setattr(reservations.time, "time", lambda: later)
        assert sorted(other.ask(200, who="b")) == sorted(mine)


def test_released_rows_come_back(started):
    rows = started.ask(300)
    assert started.reserved() == rows
    assert started.release(rows[:3]) == 3
    assert sorted(started.ask(9)) == sorted(rows[:3])


def test_a_skipped_row_stays_away_until_the_skip_is_undone(started):
    row, *_ = started.ask(5)
    started.skip(row)
    started.release()
    assert row not in started.ask(300)
    started.undo()
    with Project(started.path) as reopened:
        assert reopened.ask(300) == [row]


def test_there_is_no_ranking_from_one_class(project):
    project.tell(range(30), ["no"] * 30)
    assert len(project.ask(10)) == 10
    assert project.status()["estimate"]["auc"] is None
    with pytest.raises(NotEnoughLabelsError, match="auctive ask"):
        project.rank()


def test_the_same_calls_give_the_same_rows_whether_or_not_it_is_reopened(make, claims):
    kept, path = make(), make().path
    for _ in range(4):
        label_some(kept, claims, 1)
        with Project(path) as reopened:
            label_some(reopened, claims, 1)
            assert list(reopened.labels.items()) == list(kept.labels.items())


def test_the_estimate_rests_on_audit_rows_and_survives_reopening(project, claims):
    label_some(project, claims, 5)
    project.label(
        row := next(iter(project.labels)), "no" if claims["fraud"][row] == "yes" else "yes"
    )
    project.skip(project.ask(3)[0])
    status, left = project.status(), np.delete(np.arange(300), list(project.labels))
    estimate = status["estimate"]
    assert estimate["audited"] == 20
    auc = roc_auc_score(claims["fraud"][left] == "yes", project.scores()[left])
    assert estimate["low"] - 0.05 < auc < estimate["high"] + 0.05
    assert status["importance"][0]["column"] == "amount"
    with Project(project.path) as reopened:
        assert reopened.status() == status
        assert [(e["labelled"], e["auc"]) for e in reopened.estimates()] == [(100, estimate["auc"])]


def test_labels_that_were_not_drawn_at_random_give_no_estimate(started):
    estimate = started.status()["estimate"]
    assert (estimate["auc"], estimate["low"], estimate["high"]) == (None, None, None)
    assert estimate["needed"] > 0


def test_find_all_reads_from_the_top_and_advises_on_recall(make, claims):
    project = make(goal="find-all", strategy="auto", audit_share=0)
    project.tell(range(60), claims["fraud"][:60])
    top = project.rank(only="unlabelled", top=5)["auctive_row"].to_list()
    assert project.ask(5) == top
    advice = project.status(recall=0.9)["advice"]
    assert (advice["target_recall"], advice["reached"]) == (0.9, False)


def test_labelling_does_not_wait_for_a_pick(started, monkeypatch):
    picking, labelled, ask = threading.Event(), threading.Event(), ActiveLearner.ask

    def slow(learner, n):
        picking.set()
        assert labelled.wait(30)
        return ask(learner, n)

    monkeypatch.setattr(ActiveLearner, "ask", slow)
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(started.ask, 240)
        assert picking.wait(30)
        started.label(100, "yes")
        assert started.progress()["labelled"] == 61
        assert started.search("00100") == [100]
        labelled.set()
        assert sorted(asked.result()) == [row for row in range(60, 300) if row != 100]


def test_an_ask_that_keeps_losing_the_race_still_gets_rows_of_its_own(started, monkeypatch):
    ask, theirs, races = ActiveLearner.ask, [], [None] * learning.TRIES_WITHOUT_THE_LOCK

    def overtaken(learner, n):
        if n == 10 and races:
            races.pop()
            with Project(started.path) as other:
                theirs.extend(other.ask(5, who="b"))
        return ask(learner, n)

    monkeypatch.setattr(ActiveLearner, "ask", overtaken)
    mine = started.ask(10, who="a")
    assert len({*mine, *theirs}) == 20
    assert started.status()["estimate"]["waiting"] == 4
    assert started.store.value("SELECT count(*) FROM draws") == 3
