"""A project's sentence embeddings, worked out once and kept in its file.

A project says only whether it uses them. The user's own machine says which model, so that a
project from somebody else cannot choose what is downloaded or run.
"""

from auctive.data.embeddings import Embedder, embedder_for
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.project.store import Store

ROWS_A_PART = 2000
MOST_ROWS = 500_000


def check(table: Table) -> None:
    """Refuse, before any slow work, rows that a new project should not embed."""
    embedder_for(table, True)
    if len(table) > MOST_ROWS:
        raise AuctiveError(
            f"A project with embeddings starts with up to {MOST_ROWS:,} rows, not {len(table):,}. "
            "Use a sample of the rows, or a project without embeddings."
        )


def embedder(store: Store, table: Table) -> Embedder | None:
    """An embedder that knows every row. Each part is kept as soon as it is done."""
    if table.texts is None:
        return None
    made = Embedder()
    for number, texts in enumerate(table.texts.iter_slices(ROWS_A_PART)):
        name = f"embeddings {number}"
        kept = store.cached(name, made.model)
        made.restore(kept or b"")
        if (fresh := made.saved(texts)) != kept:
            store.keep(name, made.model, fresh)
    return made
