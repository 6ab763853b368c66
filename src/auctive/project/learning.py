"""A learner that follows a project's log, and hands out rows without keeping labellers waiting."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from threading import RLock
from typing import TYPE_CHECKING, Any

import numpy as np

from auctive.project import reservations
from auctive.project.columns import Typed
from auctive.project.ledger import Entry, Ledger, now

if TYPE_CHECKING:
    from auctive.learner import ActiveLearner

TRIES_WITHOUT_THE_LOCK = 2


class Learning:
    """One learner for one open project. Its lock is taken before the store's, never after."""

    def __init__(self, ledger: Ledger, typed: Typed) -> None:
        self._ledger, self._typed, self._lock = ledger, typed, RLock()
        self._learner: ActiveLearner | None = None
        self._made_for: Any = None
        self._n_entries = self._n_draws = self.n_asks = 0
        self._held: list[int] = []
        self.labels: dict[int, str] = {}
        """The labels that the learner has, which may be a moment behind the log."""

    @contextmanager
    def current(self) -> Iterator["ActiveLearner"]:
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
                return self._try(n, who, hours) or []

    def _try(self, n: int, who: str, hours: float) -> list[int] | None:
        ledger, learner = self._ledger, self._catch_up()
        with ledger.current():
            free = ledger.n_rows - len({*self._held, *ledger.labels, *ledger.skipped})
            seed = [ledger.settings.seed, self.n_asks]
        if not min(n, free):
            return []
        # Every process starts from the project's seed, so each ask needs a stream of its own.
        self._rng.bit_generator.state = np.random.default_rng(seed).bit_generator.state
        with ExitStack() as unless_stored:
            unless_stored.callback(setattr, self, "_learner", None)
            rows = learner.ask(min(n, free)).tolist()
            draws = [(json.dumps(d),) for d in getattr(learner, "draws", [])[self._n_draws :]]
            with ledger.writing() as db:
                taken = {*reservations.held(ledger.store), *ledger.labels, *ledger.skipped}
                if self._asks() != self.n_asks or taken.intersection(rows):
                    return None
                reservations.reserve(db, rows, who, hours)
                db.executemany("INSERT INTO draws (json) VALUES (?)", draws)
                db.execute("INSERT INTO asks VALUES (NULL, ?, ?, ?)", (now(), who, len(rows)))
            unless_stored.pop_all()
        self._n_draws += len(draws)
        self._held += rows
        return rows

    def _asks(self) -> int:
        return self._ledger.store.value("SELECT coalesce(max(id), 0) FROM asks")

    def _catch_up(self) -> "ActiveLearner":
        store = self._ledger.store
        table = self._typed.table()
        with self._ledger.current() as ledger:
            # The count first: an ask that slips in after it then only costs another try.
            self.n_asks = self._asks()
            wanted = (table, ledger.settings, ledger.choices)
            n_draws = store.value("SELECT coalesce(max(id), 0) FROM draws")
            stale = self._learner is None or wanted != self._made_for or n_draws != self._n_draws
            draws = store.read("SELECT json FROM draws ORDER BY id") if stale else []
            start = 0 if stale else self._n_entries
            entries, labels = ledger.entries[start:], dict(ledger.labels)
            skipped, held = set(ledger.skipped), list(reservations.held(store))
            grown = ledger.n_rows != len(table)
        if grown:
            return self._catch_up()
        learner, self._learner = self._learner, None
        if stale or learner is None:
            learner = self._new(*wanted)
            if draws:
                learner.restore([json.loads(text) for (text,) in draws])
            self._made_for, self._n_draws, self._held = wanted, len(draws), []
        _replay(learner, entries, labels, skipped)
        learner.release(self._held)
        learner.hold(held)
        self._n_entries, self._held, self.labels = start + len(entries), held, labels
        self.table, self.skipped, self.choices = table, skipped, wanted[2]
        self._learner = learner
        return learner

    def _new(self, table: Any, settings: Any, choices: list[str]) -> "ActiveLearner":
        from auctive.learner import ActiveLearner

        self._rng = np.random.default_rng(settings.seed)
        find_all = settings.goal == "find-all" and settings.strategy == "auto"
        return ActiveLearner(
            table,
            settings.model,
            "relevance" if find_all else settings.strategy,
            positive=None if settings.classes else choices[0],
            classes=settings.classes or None,
            random_state=self._rng,
        )


def _replay(
    learner: "ActiveLearner", entries: list[Entry], labels: dict[int, str], skipped: set[int]
) -> None:
    """Bring each row that `entries` touch to its present state, in the log's order."""
    rows = dict.fromkeys(entry.row for entry in entries)
    for (labelled, skip), run in groupby(rows, lambda row: (row in labels, row in skipped)):
        some = list(run)
        if labelled:
            learner.tell(some, [labels[row] for row in some])
            continue
        learner.forget(some)
        if skip:
            getattr(learner, "skip", learner.hold)(some)
