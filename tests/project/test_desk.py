from threading import Event

import pytest

from auctive import AuctiveError
from auctive.project.desk import AT_FIRST, FEWEST, MOST, Desk, Seat


def first(desk, seat="a"):
    return next(iter(desk.queue(seat, wait=90).rows), None)


def test_answers_are_saved_and_rows_served_while_the_model_is_busy(started, monkeypatch):
    with Desk(started) as desk:
        rows, free, ask = list(desk.queue("a", wait=90).rows), Event(), started.ask
        monkeypatch.setattr(started, "ask", lambda *a, **k: free.wait(90) and ask(*a, **k))
        for place, row in enumerate(rows):
            assert list(desk.queue("a").rows) == rows[place:]
            desk.answer("a", row, "yes")
        assert len(started.labels) == 60 + AT_FIRST
        assert not desk.queue("a").done
        free.set()
        assert first(desk) not in (None, *rows)


def test_people_share_out_every_row_once(make, claims):
    project, seen = make(claims.drop("fraud").head(14)), []
    with Desk(project) as desk:
        for seat in "ab" * 14:
            if (row := first(desk, seat)) is not None:
                seen.append(row)
                desk.answer(seat, row, claims["fraud"][row] if row else None)
        assert desk.queue("a", wait=90).done
    assert sorted(seen) == list(range(14))


def test_undone_rows_come_first_and_closing_frees_only_the_desks_rows(project):
    in_a_file = project.ask(3, who="a")
    with Desk(project) as desk:
        rows = []
        for label in ("yes", None):
            rows.append(first(desk))
            desk.answer("a", rows[-1], label, who="a")
        desk.undo("a", who="a")
        desk.undo("a", who="a")
        assert list(desk.queue("a").rows)[:2] == rows
        assert not set(in_a_file) & set(rows)
    assert project.progress()["reserved"] == len(project.reserved("a")) == 3


def test_a_failed_fit_is_told_and_tried_again(project, monkeypatch):
    def fail(*_, **__):
        raise AuctiveError("The fit failed.")

    monkeypatch.setattr(project, "ask", fail)
    with Desk(project) as desk:
        with pytest.raises(AuctiveError, match="fit failed"):
            first(desk)
        monkeypatch.undo()
        assert first(desk) is not None


@pytest.mark.parametrize(
    ("refills", "gap", "length"),
    [([0.1] * 4, 5, FEWEST), ([20, 0.1, 0.1], 0.5, FEWEST), ([1] * 4, 0.5, 6), ([9] * 4, 0, MOST)],
)
def test_a_queue_is_as_short_as_the_pace_allows(refills, gap, length):
    seat = Seat("a")
    seat.refills.extend(refills)
    seat.gaps.append(gap)
    assert seat.length == length


def test_progress_gives_away_nothing_about_queued_rows(make, claims):
    project = make(audit_share=1)
    project.tell(range(60), claims["fraud"][:60])
    best = project.rank(only="unlabelled", top=13)["auctive_row"].to_list()
    project.reserve(best[:3])
    with Desk(project) as desk:
        queued, found = desk.queue("a", wait=90).rows, desk.reports.progress()
        assert "awaits" in str(project.status()["sentences"])
    top = [card["row"] for card in found["top"]]
    assert len(top) == 10 and not {*top} & {*best[:3], *queued}
    assert top[0] == next(row for row in best[3:] if row not in queued)
    assert "awaits" not in str(found["sentences"]) and "waiting" not in found["estimate"]


def test_it_says_when_to_stop_until_another_positive_turns_up(make, claims):
    project = make(goal="find-all")
    project.tell(range(299), claims["fraud"][:299])
    with Desk(project) as desk:
        assert not desk.reports.can_stop
        assert desk.reports.progress()["advice"]["reached"] and desk.reports.can_stop
        desk.answer("a", 299, "yes")
        assert not desk.reports.can_stop
