import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from auctive import AuctiveError, Project
from auctive.project import StoreError


def edit(path, *statements):
    with closing(sqlite3.connect(path)) as db, db:
        for statement in statements:
            db.execute(statement)


@pytest.fixture
def durability():
    pytest.importorskip("resource")
    from benchmarks import durability

    return durability


def test_a_killed_writer_loses_no_acknowledged_label(durability, tmp_path):
    labels, faults, _ = durability.killed(tmp_path, 15)
    assert (labels > 0, faults) == (True, 0)


def test_eight_processes_at_once_lose_no_label(durability, tmp_path):
    assert durability.together(tmp_path, 8, 5) == (8 * 5 * durability.BATCH, 0)


def test_a_write_that_the_system_refuses_is_reported(durability, tmp_path):
    labels, faults, error = durability.filled(tmp_path, limit=True)
    assert (labels > 0, faults) == (True, 0)
    assert "disk may be full" in error


def test_the_check_of_durability_notices_a_lost_label(durability, tmp_path):
    path = durability.new_project(tmp_path, "p.auctive")
    acknowledged = durability.finish(*durability.writer(path, "a", 3))
    edit(path, "DELETE FROM log WHERE id = 7")
    assert durability.faults(path, acknowledged) == 1


def test_a_full_disk_records_nothing_and_work_goes_on_once_there_is_room(started):
    before = started.labels
    started.store.read("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match=r"disk is full.*Nothing was recorded"):
        started.label(70, "yes", note="long " * 9000)
    with pytest.raises(StoreError, match="disk is full"):
        started.ask(240, who="long " * 30)
    assert (started.labels, started.progress()["reserved"]) == (before, 0)
    assert started.status()["estimate"]["waiting"] == 0
    started.store.read("PRAGMA max_page_count = 100000")
    assert started.label(70, "yes").labelled == len(started.ask(1)) == 1


def test_threads_that_share_a_project_get_different_rows_and_lose_no_label(started, claims):
    def work(who):
        rows = started.ask(5, who=who)
        for row in rows:
            started.label(row, claims["fraud"][row], who=who)
        return rows

    with ThreadPoolExecutor(8) as pool:
        rows = [row for some in pool.map(work, "abcdefgh") for row in some]
    assert len(set(rows)) == 40
    assert started.labels == {row: claims["fraud"][row] for row in [*range(60), *rows]}


def test_an_open_project_is_whole_in_its_one_file(started, tmp_path):
    with Project(shutil.copy(started.path, tmp_path / "a copy?#%.auctive")) as copy:
        assert copy.labels == started.labels


def test_a_missing_file_is_not_made(tmp_path):
    with pytest.raises(AuctiveError, match="There is no project"):
        Project(tmp_path / "none.auctive")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n" * 100])
def test_another_kind_of_file_is_refused_and_left_alone(tmp_path, content):
    (path := tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(AuctiveError, match="not an auctive project"):
        Project(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "newer auctive"),
        ("CREATE TRIGGER t AFTER INSERT ON log BEGIN DELETE FROM log; END", "triggers"),
        ("UPDATE settings SET json = json_set(json, '$.model', 'this:s')", "no model"),
        ("UPDATE settings SET json = json_set(json, '$.strategy', 'this:s')", "no strategy"),
        ("UPDATE settings SET json = '[]'", "damaged"),
        ("UPDATE log SET row = 999", "damaged"),
        ("UPDATE log SET label = 'third' WHERE id = 9", "damaged"),
        ("UPDATE blocks SET parquet = x'00'", "damaged"),
        ("INSERT INTO draws (json) VALUES ('{')", "damaged"),
        ("UPDATE blocks SET first_row = 5", "damaged"),
        ("DROP TABLE batches", "damaged"),
    ],
)
def test_a_newer_or_altered_project_gets_a_clear_refusal(started, statement, message):
    edit(started.path, statement)
    with pytest.raises(AuctiveError, match=message), Project(started.path) as project:
        project.ask(1)


def test_a_project_cut_short_is_called_damaged(started):
    started.path.write_bytes(started.path.read_bytes()[:9000])
    with pytest.raises(AuctiveError, match="damaged"):
        Project(started.path)


def test_derived_data_is_kept_under_its_stamp_and_only_if_there_is_room(project):
    store = project.store
    store.keep("vectors", "300 rows", b"abc")
    assert store.cached("vectors", "300 rows") == b"abc"
    assert store.cached("vectors", "310 rows") is None
    store.read("PRAGMA max_page_count = 1")
    store.keep("vectors", "310 rows", bytes(100_000))
    assert store.cached("vectors", "310 rows") is None


def test_a_project_in_format_1_opens(tmp_path):
    """The file was made by version 0.1.0 from invented rows. Never make it again."""
    kept = Path(__file__).parent / "formats"
    with Project(shutil.copy(kept / "1.auctive", tmp_path)) as project:
        expected = json.loads((kept / "1.json").read_text())
        assert project.export().to_dict(as_series=False) == expected["export"]
        assert project.export(history=True).to_dict(as_series=False) == expected["history"]
        assert project.status()["estimate"]["audited"] == expected["audited"]
        assert len(project.rank()) == len(project)
        assert project.tell(kept / "1-todo.csv").labelled == 3
        assert len(project.ask(2)) == 2
