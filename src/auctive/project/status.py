"""How far a project has come, as data and in sentences."""

from collections import Counter
from contextlib import suppress
from typing import Any

from auctive.phrases import counted
from auctive.project import reservations
from auctive.project.learning import Learning
from auctive.project.ledger import Ledger, now
from auctive.project.ranking import Scorer
from auctive.project.store import Store, StoreError
from auctive.project.words import listed, printable

COLUMNS_SHOWN = 10
DISAGREEMENTS_SHOWN = 20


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
    from auctive.models.explain import importance

    with learning.current() as view:
        counts, learner = progress(ledger), view.learner
        estimate = learner.estimate(level)
        advice = learner.advice(recall=recall if view.settings.goal == "find-all" else None)
        scorer = Scorer.of(view) if learner.ready else None
    shares = list(importance(scorer, view.table).items())[:COLUMNS_SHOWN] if scorer else []
    if estimate.auc is not None:
        _remember(ledger.store, len(view.labels), estimate)
    named = [f"{name} ({share:.0%})" for name, share in shares[:5] if share >= 0.005]
    waiting = [] if scorer else ["There is no ranking until two classes have a label."]
    return counts | {
        "ready": scorer is not None,
        "estimate": estimate.as_dict(),
        "advice": advice.as_dict(),
        "importance": [{"column": name, "share": round(share, 4)} for name, share in shares],
        "sentences": {
            "progress": progress_sentences(counts) + waiting,
            "estimate": estimate.sentences()
            + _on_audit(estimate.needed, view.settings.audit_share),
            "advice": advice.sentences(),
            "importance": [f"The columns that matter most: {listed(named)}."] if named else [],
            "disagreements": _on_disagreements(counts["disagreements"]),
        },
    }


def progress_sentences(counts: dict[str, Any]) -> list[str]:
    classes = [f"{n:,} as {name}" for name, n in counts["classes"].items() if n]
    said = [
        f"Labelled: {counts['labelled']:,} of {counted(counts['rows'], 'row')}"
        + (f" ({listed(classes)})." if classes else ".")
    ]
    if len(counts["people"]) > 1:
        people = [f"{who} ({n:,})" for who, n in counts["people"].items()]
        said.append(f"The labels come from {listed(people)}.")
    if counts["reserved"]:
        said.append(f"Handed out and not yet back: {counted(counts['reserved'], 'row')}.")
    if counts["skipped"]:
        said.append(f"Skipped: {counted(counts['skipped'], 'row')}.")
    return said


def _on_audit(needed: int, share: float) -> list[str]:
    if not needed:
        return []
    if not share:
        return ["This project draws no audit rows, since its audit share is 0."]
    return [
        f"Audit rows are drawn at random and make up {share:.0%} of those handed out, so label "
        f"about {counted(round(needed / share), 'more row')}."
    ]


def _on_disagreements(found: list[dict[str, Any]]) -> list[str]:
    if not found:
        return []
    said = [f"Labels disagree on {counted(len(found), 'row')}. The latest counts."]
    for case in found[:DISAGREEMENTS_SHOWN]:
        views = [
            f"{one['who']} said {one['label']}" + (f" in {one['source']}" if one["source"] else "")
            for one in case["said"]
        ]
        said.append(printable(f"Row {case['row']}: {', then '.join(views)}."))
    if len(found) > DISAGREEMENTS_SHOWN:
        said.append("`auctive status --json` lists them all.")
    return said


def _remember(store: Store, labelled: int, estimate: Any) -> None:
    """Keep the estimate for the chart, unless the file is read-only."""
    with suppress(StoreError), store.writing() as db:
        db.execute("DELETE FROM estimates WHERE labelled >= ?", (labelled,))
        db.execute(
            "INSERT INTO estimates VALUES (?, ?, ?, ?, ?, ?)",
            (labelled, now(), estimate.auc, estimate.low, estimate.high, estimate.level),
        )


def estimates(store: Store) -> list[dict[str, Any]]:
    names = ("labelled", "at", "auc", "low", "high", "level")
    lines = store.read(f"SELECT {', '.join(names)} FROM estimates ORDER BY labelled")
    return [dict(zip(names, line, strict=True)) for line in lines]
