"""`Project`: the commands, from Python."""

import secrets
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import polars as pl

from auctive.arrays import Floats
from auctive.data.labels import one_by_one
from auctive.errors import AuctiveError
from auctive.project import (
    adding,
    columns,
    founding,
    outputs,
    ranking,
    recording,
    reservations,
    status,
    streaming,
    todo,
)
from auctive.project.book import Book
from auctive.project.giveaways import giveaways
from auctive.project.learning import Learning
from auctive.project.recording import Told, person, positions
from auctive.project.settings import Goal, Settings


class Project(Book):
    """A labelling project in one file. `Project(path)` opens one and `Project.create` makes one.

    Rows are named by position, from 0. Whatever a method records is on disk when it returns.
    Threads may share a project, and processes its file: each call sees what others have recorded.
    Only `ask`, `scores`, `rank` and `status` use the model, and no other method waits for them.
    `who` is a person's name, and defaults to the user's login.
    """

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._typed = columns.Typed(self._ledger, self._rows)
        self._learning = Learning(self._ledger, self._typed)

    @classmethod
    def create(
        cls,
        path: str | Path,
        data: Any,
        *,
        label: str | None = None,
        positive: Any = None,
        classes: Sequence[Any] = (),
        id: str | None = None,
        ignore: Sequence[str] = (),
        columns: Mapping[str, str] | None = None,
        goal: Goal = "rank",
        model: str = "auto",
        strategy: str = "auto",
        audit_share: float = 0.2,
        seed: int = 0,
        embeddings: bool = False,
        sheet: str | None = None,
        who: str | None = None,
    ) -> Self:
        """Make a project from a copy of `data`, a file or a table. `path` must not exist.

        `label` is a column with any labels known so far, and `id` one that names each row.
        `positive` is the class to rank first, unless that is yes, true or 1. `classes` lists them
        all. `columns` gives the kind of any that would be misread, such as `{"zip": "category"}`.
        `embeddings` has a sentence model read the text as well.
        """
        founding.refuse_to_overwrite(Path(path))
        frame, source = founding.frame_of(data, sheet)
        ignored = dict.fromkeys([ignore] if isinstance(ignore, str) else ignore, "ignored")
        settings = Settings(
            secrets.token_hex(16),
            source=source or "",
            goal=goal,
            positive=positive,
            classes=tuple(classes),
            label=label,
            id=id,
            columns={**(columns or {}), **ignored},
            model=model,
            strategy=strategy,
            audit_share=audit_share,
            seed=seed,
            embeddings=embeddings,
        )
        founding.found(Path(path), frame, settings, person(who))
        return cls(path)

    def configure(
        self,
        *,
        positive: Any = None,
        classes: Sequence[Any] = (),
        columns: Mapping[str, str] | None = None,
        goal: Goal | None = None,
    ) -> None:
        """Correct the settings. Anything left out stays as it is.

        `positive` and `classes` are as in `create`, and must keep any class that has labels.
        `columns` replaces the kinds given so far; the kind "ignored" leaves a column out.
        """
        changes: dict[str, Any] = {"goal": goal} if goal else {}
        if positive is not None or classes:
            changes |= {"positive": positive, "negative": None, "classes": tuple(classes)}
        if columns is not None:
            changes["columns"] = dict(columns)
        founding.change(self._ledger, self._rows.frame(), changes)

    @property
    def columns(self) -> dict[str, str]:
        """How each column is read: number, date, category, boolean or text; or else why it is
        left out: label, id, constant or ignored."""
        kinds = {column.name: str(column.kind) for column in self._typed.table().schema.columns}
        return kinds | ({label: "label"} if (label := self.settings.label) else {})

    def giveaways(self) -> list[str]:
        """The columns in use that alone tell the labels apart: perhaps the label in disguise."""
        labels = self.labels
        return giveaways(self._typed.table(), labels)

    def leave_out_late_columns(self) -> None:
        """Keep from the model the columns that are filled in with the label, as `create` does."""
        if late := founding.filled_in_late(self._typed.table(), self.labels, self.settings):
            self.configure(columns=self.settings.columns | late)

    def ask(
        self, n: int = 1, *, who: str | None = None, hours: float = reservations.HOURS
    ) -> list[int]:
        """The `n` rows most worth a label, reserved for `who`. Fewer come when fewer are free."""
        if not isinstance(n, Integral) or n < 0:
            raise AuctiveError(f"Ask for a whole number of rows, 0 or more, not {n!r}.")
        return self._learning.ask(int(n), person(who), hours)

    def todo(self, rows: Any) -> pl.DataFrame:
        """These rows as a table to fill in and give to `tell`."""
        rows = positions(rows, len(self))
        return todo.sheet(self.rows(rows), rows, self.settings)

    def tell(
        self,
        rows: Any,
        labels: Any = None,
        *,
        who: str | None = None,
        sheet: str | None = None,
        again: bool = False,
    ) -> Told:
        """Record a filled-in to-do file or table, or else positions and their labels.

        If one label is refused, none is recorded. A blank changes nothing, and "skip" skips.
        What a file has told before is not recorded twice, unless `again`.
        """
        if labels is None:
            frame, source = founding.frame_of(rows, sheet)
            return todo.tell(self._ledger, self._rows.frame(), frame, person(who), source, again)
        labels = [labels] if isinstance(labels, str) or not hasattr(labels, "__iter__") else labels
        with self._ledger.writing() as db:
            rows = positions(rows, self._ledger.n_rows)
            answers = recording.understood(self._ledger, rows, one_by_one(labels))
            return recording.record(self._ledger, db, answers, person(who))

    def add(
        self,
        data: Any,
        *,
        label: str | None = None,
        sheet: str | None = None,
        recognise: bool = True,
        who: str | None = None,
    ) -> adding.Added:
        """Append the rows that the project does not have yet, and record any labels they carry.

        A row is recognised by the `id` column where there is one, or else by all its cells.
        """
        frame, source = founding.frame_of(data, sheet)
        return adding.add(self._ledger, self._typed, frame, label, recognise, person(who), source)

    def scores(self, data: Any = None) -> Floats:
        """The probability of the positive class, or of each class, for every row or for `data`."""
        frame = None if data is None else founding.frame_of(data)[0]
        with self._learning.current() as view:
            return ranking.ready(view).learner.scores(frame)

    def rank(
        self,
        data: Any = None,
        *,
        only: str | None = None,
        by: str | None = None,
        top: int | None = None,
        explain: bool = False,
        sheet: str | None = None,
        report: ranking.Report | None = None,
    ) -> pl.DataFrame:
        """The project's rows, or those of `data`, best first, with `auctive_score`.

        `only` keeps the "labelled", "unlabelled" or "skipped" rows, or those of one class. `by`
        is the class to put first, and `top` the number of rows to keep. `explain` adds
        `auctive_why`, the columns that drove each score.
        """
        ranking.check_options(top, only, new=data is not None)
        if data is None:
            return ranking.rank(self._learning, only, by, top, explain, report)
        frame = founding.frame_of(data, sheet)[0]
        n_rows = min(len(frame), top or len(frame))
        scorer = ranking.for_new_rows(self._learning, by, explain * n_rows)
        return ranking.joined(frame, *scorer.best_of(frame, top, report))

    def rank_parquet(
        self,
        data: str | Path,
        output: str | Path | None,
        *,
        by: str | None = None,
        top: int | None = None,
        explain: bool = False,
        scheduler: str | None = None,
        report: ranking.Report | None = None,
    ) -> int:
        """As `rank`, from a Parquet file that may be larger than memory to a file or stdout.

        With the address of a Dask `scheduler`, its workers do the scoring. It gives the number of
        rows written.
        """
        ranking.check_options(top, None, new=True)
        source = streaming.Blocks(Path(data))
        n_rows = min(source.n_rows, top or source.n_rows)
        scorer = ranking.for_new_rows(self._learning, by, explain * n_rows)
        output = None if output is None else Path(output)
        streaming.rank_file(scorer, source, output, top, scheduler, report)
        return n_rows

    def export(self, *, only: str | None = None, history: bool = False) -> pl.DataFrame:
        """The rows in their own order with `auctive_label`, or else the whole log."""
        return outputs.export(self._ledger, self._rows, only, history)

    def progress(self) -> dict[str, Any]:
        """The counts in `status`, which need no model."""
        return status.progress(self._ledger)

    def status(self, *, level: float = 0.9, recall: float = 0.95) -> dict[str, Any]:
        """How far the work has come and how good the ranking is, as data fit for JSON.

        Beside the counts are `ready` (whether there is a ranking), `estimate` (`auc`, `low` and
        `high` are None while short of audit labels), `advice` on stopping, `importance` (a list
        of `column` and `share`), and `sentences`: a list of them under each of "progress",
        "estimate", "advice", "importance" and "disagreements".
        """
        return status.status(self._ledger, self._learning, level, recall)

    def estimates(self) -> list[dict[str, Any]]:
        """The estimates that `status` has given: `labelled`, `at`, `auc`, `low` and `high`."""
        return status.estimates(self.store)

    def check_output(self, path: Path | None, *inputs: Path | None) -> None:
        """Refuse to write over a project, one of `inputs`, or a to-do file with untold labels."""
        if path is not None:
            todo.check_output(self._ledger, path, inputs)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r}: {len(self):,} rows, {len(self.labels):,} labelled)"
