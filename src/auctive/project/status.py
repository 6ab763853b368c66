"""How far a project has come, as data and in sentences."""

from collections import Counter
from typing import Any

from auctive.project import reservations
from auctive.project.learning import Learning
from auctive.project.ledger import Ledger
from auctive.project.store import Store


def progress(ledger: Ledger) -> dict[str, Any]:
    with ledger.current():
        counts = Counter(ledger.labels.values())
        people = Counter(
            who for said in ledger.standing.values() for who in {e.who for e in said if e.label}
        )
        return {
            "rows": ledger.n_rows,
            "labelled": len(ledger.labels),
            "unlabelled": ledger.n_rows - len(ledger.labels),
            "skipped": len(ledger.skipped),
            "reserved": len(reservations.held(ledger.store)),
            "goal": ledger.settings.goal,
            "positive": None if ledger.settings.classes else ledger.choices[0],
            "classes": {name: counts[name] for name in ledger.choices},
            "people": dict(people.most_common()),
            "disagreements": [
                {
                    "row": row,
                    "label": ledger.labels[row],
                    "said": [
                        {"who": e.who, "label": e.label, "at": e.at, "source": e.source}
                        for e in said
                    ],
                }
                for row, said in sorted(ledger.disagreements().items())
            ],
        }


def status(ledger: Ledger, learning: Learning, level: float, recall: float) -> dict[str, Any]:
    with learning.current() as learner:
        ready = learner.ready
    estimate = {"auc": None, "low": None, "high": None}
    return progress(ledger) | {
        "ready": ready,
        "estimate": estimate,
        "advice": None,
        "importance": [],
        "sentences": {"progress": [], "estimate": [], "advice": [], "importance": []},
    }


def estimates(store: Store) -> list[dict[str, Any]]:
    names = ("labelled", "at", "auc", "low", "high")
    lines = store.read(f"SELECT {', '.join(names)} FROM estimates ORDER BY labelled")
    return [dict(zip(names, line, strict=True)) for line in lines]
