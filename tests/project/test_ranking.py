import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive import AuctiveError, read_table
from auctive.project import streaming


def test_every_row_comes_best_first_with_its_own_cells_score_and_label(started):
    ranked = started.rank()
    assert ranked["auctive_score"].is_sorted(descending=True)
    back = ranked.sort("auctive_row")
    assert back.drop("auctive_score").equals(started.export())
    assert back["auctive_score"].to_list() == started.scores().tolist()
    assert started.rank(by="no")["auctive_score"][0] == pytest.approx(1 - started.scores().min())


@pytest.mark.parametrize("method", ["rank", "export"])
def test_only_some_rows_can_be_kept(started, claims, method):
    started.skip(99)
    expected = {
        "labelled": set(range(60)),
        "unlabeled": set(range(60, 300)),
        "skipped": {99},
        "YES": set((claims["fraud"][:60] == "yes").arg_true()),
    }
    for only, rows in expected.items():
        assert set(getattr(started, method)(only=only)["auctive_row"]) == rows
    with pytest.raises(AuctiveError, match="Did you mean 'labelled'"):
        getattr(started, method)(only="lablled")


def test_the_history_says_who_did_what_and_when(make):
    project = make(id="claim")
    project.label(7, "yes", who="a", note="sure")
    project.undo(who="a")
    log = project.export(history=True)
    shown = log.select("who", "action", "claim", "auctive_label", "auctive_note", "undone").rows()
    assert shown == [
        ("a", "label", "00007", "yes", "sure", True),
        ("a", "undo", "00007", None, None, False),
    ]
    assert log["at"].str.to_datetime("%+").is_sorted()


def test_new_rows_get_the_scores_that_they_would_have_in_the_project(make, claims):
    project = make(model="auto")
    project.tell(range(60), claims["fraud"][:60])
    ranked = project.rank(claims.reverse().select(reversed(claims.columns))).sort("claim")
    assert ranked["auctive_score"].to_numpy() == pytest.approx(project.scores(), abs=1e-5)


def test_many_classes_have_a_score_each(make, claims):
    sizes = np.array(["small", "middling", "large"])
    size = sizes[np.digitize(claims["amount"].cast(float), [45, 55])]
    project = make(classes=sizes)
    project.tell(range(90), size[:90])
    for ranked in (project.rank(by="large"), project.rank(claims, by="large")):
        assert ranked["auctive_score"].equals(ranked["auctive_score_large"])
        assert (ranked.sort("claim")["auctive_class"].to_numpy() == size).mean() > 0.8
        assert set(ranked["auctive_class"][:20]) == {"large"}


def test_the_column_that_drives_the_score_is_named(started):
    why = started.rank(explain=True)["auctive_why"]
    assert why[0].startswith("amount (raises)")
    assert why[-1].startswith("amount (lowers)")


@pytest.fixture
def parquet(claims, tmp_path, monkeypatch):
    """A file of eight blocks, with tied scores across them and an accent in a late one."""
    monkeypatch.setattr(streaming, "MOST_ROWS_A_BLOCK", 120)
    rows = pl.concat([claims] * 3).with_row_index("n").cast(pl.String)
    rows.with_columns(rows["fraud"].scatter(800, "café")).write_parquet(tmp_path / "new[1].parquet")
    return tmp_path / "new[1].parquet"


@pytest.mark.parametrize(("name", "top"), [("a.csv", None), ("b.parquet", None), ("c.jsonl", 130)])
def test_a_stream_gives_what_memory_does(started, parquet, tmp_path, name, top):
    before, output = set(tmp_path.iterdir()), tmp_path / name
    started.rank_parquet(parquet, output, top=top, explain=True)
    expected, found = started.rank(parquet, top=top, explain=True), read_table(output)
    assert found.drop("auctive_score").equals(expected.drop("auctive_score"))
    assert found["auctive_score"].cast(float).to_numpy() == pytest.approx(expected["auctive_score"])
    assert set(tmp_path.iterdir()) == before | {output}


def test_a_cluster_gives_what_one_process_does(started, parquet, tmp_path):
    from distributed import LocalCluster

    options = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **options) as cluster:
        started.rank_parquet(parquet, tmp_path / "out.parquet", scheduler=cluster.scheduler_address)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 8
    assert pl.read_parquet(tmp_path / "out.parquet").equals(started.rank(parquet))


def test_a_file_that_is_not_parquet_is_named(started, tmp_path):
    (path := tmp_path / "new.parquet").write_text("a,b\n1,2\n" * 5)
    with pytest.raises(AuctiveError, match=r"new.parquet cannot be read as a Parquet file"):
        started.rank_parquet(path, tmp_path / "out.csv")


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=12), min_size=1, max_size=4))
def test_merging_runs_is_a_stable_sort_in_small_pieces(tmp_path_factory, scores):
    folder, frames = tmp_path_factory.mktemp("runs"), []
    for run, some in enumerate(scores):
        frame = pl.DataFrame({"auctive_score": np.sort(some)[::-1] / 3, "run": run})
        frames.append(frame.with_row_index())
        frames[-1].write_parquet(folder / f"{run}.parquet")
        np.save(folder / f"{run}.npy", -frame["auctive_score"].to_numpy())
    pieces = list(streaming.merged([folder / f"{run}.parquet" for run in range(len(scores))], 6))
    rows = sorted(pl.concat(frames).rows(), key=lambda row: -row[1])
    assert pl.concat(pieces).rows() == rows
    assert max(map(len, pieces)) <= 12
