"""A learner that follows a project's log, and hands out rows without keeping labellers waiting."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import RLock
from typing import TYPE_CHECKING

import numpy as np

from auctive.errors import AuctiveError
from auctive.project import reservations
from auctive.project.columns import Typed
from auctive.project.ledger import Ledger
from auctive.project.settings import Settings

if TYPE_CHECKING:
    from auctive.data.table import Table
    from auctive.learner import ActiveLearner

TRIES_WITHOUT_THE_LOCK = 2


@dataclass(frozen=True, eq=False)
class View:
    """A learner, with the state of the project at the moment that it caught up."""

    learner: "ActiveLearner"
    table: "Table"
    settings: Settings
    choices: list[str]
    labels: dict[int, str]
    skipped: set[int]
    held: list[int]
    n_entries: int
    n_draws: int


class Learning:
    """One learner for one open project. Its lock is taken before the store's, never after."""

    def __init__(self, ledger: Ledger, typed: Typed) -> None:
        self._ledger, self._typed, self._lock = ledger, typed, RLock()
        self._view: View | None = None
        self._told: dict[int, list[str]] = {}
        self._held: set[int] = set()
        self._n_draws: int | None = None
        """How many stored draws the learner has; None if it has handed out rows that are not."""

    @contextmanager
    def current(self) -> Iterator[View]:
        """The learner, up to date and for this thread alone. Others can label meanwhile."""
        with self._lock:
            yield self._catch_up()

    def ask(self, n: int, who: str, hours: float) -> list[int]:
        """Pick rows and reserve them.

        Picking can take a fit, so it runs with the file unlocked and is thrown away if somebody
        else asked meanwhile. Nobody has then seen it, so the audit draws stay unbiased.
        """
        with self._lock:
            for _ in range(TRIES_WITHOUT_THE_LOCK):
                if (rows := self._try(n, who, hours)) is not None:
                    return rows
            with self._ledger.writing():
                rows = self._try(n, who, hours)
                # They count as stored only once this outer transaction has ended well.
                self._n_draws, stored = None, self._n_draws
            self._n_draws = stored
            return rows or []

    def _try(self, n: int, who: str, hours: float) -> list[int] | None:
        ledger, view = self._ledger, self._catch_up()
        n = min(n, len(view.table) - len({*view.held, *view.labels, *view.skipped}))
        if not n:
            return []
        # Every process starts from the project's seed, so each ask needs a stream of its own.
        stream = np.random.default_rng([view.settings.seed, view.n_draws])
        self._rng.bit_generator.state, self._n_draws = stream.bit_generator.state, None
        rows = view.learner.ask(n).tolist()
        self._held.update(rows)
        draws = [(json.dumps(draw),) for draw in view.learner.draws[view.n_draws :]]
        with ledger.writing() as db:
            taken = {*reservations.held(ledger.store), *ledger.labels, *ledger.skipped}
            if self._stored_draws() != view.n_draws or taken.intersection(rows):
                return None
            reservations.reserve(db, rows, who, hours)
            db.executemany("INSERT INTO draws (json) VALUES (?)", draws)
        self._n_draws = view.n_draws + len(draws)
        return rows

    def _stored_draws(self) -> int:
        return self._ledger.store.value("SELECT coalesce(max(id), 0) FROM draws")

    def _catch_up(self) -> View:
        # Put back only once all is done, so that an error leaves no learner half told.
        last, self._view = self._view, None
        table, store = self._typed.table(), self._ledger.store
        # Read before the log, so that they name no row that the ledger has yet to hear of.
        n_draws, held = self._stored_draws(), list(reservations.held(store))
        with self._ledger.current() as ledger:
            made_for = (table, ledger.settings, ledger.choices)
            if last and made_for != (last.table, last.settings, last.choices):
                last = None
            touched = {entry.row for entry in ledger.entries[last.n_entries if last else 0 :]}
            told = {row: [e.label for e in ledger.standing[row] if e.label] for row in touched}
            labels, skipped, n_entries = (
                dict(ledger.labels),
                set(ledger.skipped),
                len(ledger.entries),
            )
            outdated = not self._typed.is_of(table, ledger.n_rows, ledger.settings)
        if outdated:
            return self._catch_up()
        learner = last.learner if last else self._new(*made_for)
        view = View(learner, *made_for, labels, skipped, held, n_entries, n_draws)
        if self._n_draws != n_draws:
            self._restore(view)
        self._retell(learner, told)
        learner.release(sorted((self._held | self._told.keys()) - view.skipped))
        learner.skip(sorted(view.skipped))
        learner.hold([row for row in held if row not in view.skipped])
        self._view, self._held = view, set(held)
        return view

    def _restore(self, view: View) -> None:
        store = self._ledger.store
        stored = store.read("SELECT json FROM draws WHERE id <= ? ORDER BY id", view.n_draws)
        try:
            view.learner.restore([json.loads(text) for (text,) in stored])
        except (AuctiveError, TypeError, ValueError):
            raise store.damaged("its record of the rows handed out cannot be read") from None
        self._n_draws = view.n_draws

    def _retell(self, learner: "ActiveLearner", told: dict[int, list[str]]) -> None:
        """Give each row its labels in the log's order, since the audit notes those that changed."""
        news = {row: labels for row, labels in told.items() if labels != self._told.get(row, [])}
        if news:
            learner.forget(list(news))
        for turn in range(max(map(len, news.values()), default=0)):
            rows = [row for row, labels in news.items() if len(labels) > turn]
            learner.tell(rows, [news[row][turn] for row in rows])
        self._told |= told

    def _new(self, table: "Table", settings: Settings, choices: list[str]) -> "ActiveLearner":
        from auctive.learner import ActiveLearner
        from auctive.project.vectors import embedder

        self._told, self._held, self._n_draws = {}, set(), None
        self._rng = np.random.default_rng(settings.seed)
        find_all = settings.goal == "find-all" and settings.strategy == "auto"
        return ActiveLearner(
            table,
            settings.model,
            "relevance" if find_all else settings.strategy,
            positive=None if settings.classes else choices[0],
            classes=settings.classes or None,
            embeddings=settings.embeddings and embedder(self._ledger.store, table),
            audit_share=settings.audit_share,
            random_state=self._rng,
        )
