"""The guesses about a table that the default model weighs against each other."""

from auctive.models.gp.kernels import Kernel, Term
from auctive.models.gp.views import Views

DENSE = (
    Kernel("relevant columns", (Term("relevant city", "laplacian", 4),)),
    Kernel("relevant columns, sharp", (Term("relevant city", "laplacian", 16),)),
    Kernel(
        "relevant columns, straight",
        (Term("relevant", "linear", 16), Term("relevant city", "laplacian", 4)),
        # Relevance comes from the same labels, which flatters this guess's evidence most.
        say=0.25,
    ),
    Kernel("whitened", (Term("white", "linear", 1), Term("white", "narrow", 8))),
    Kernel(
        "whitened direction",
        (Term("white direction", "linear", 1), Term("white direction", "narrow", 8)),
    ),
    Kernel("direction", (Term("direction", "linear", 1), Term("direction", "rbf", 4))),
    Kernel("leading components", (Term("leading", "linear", 3), Term("leading", "laplacian", 3))),
    Kernel("independent components", (Term("relevant sources", "laplacian", 5),)),
    Kernel(
        "outliers",
        (Term("plain", "linear", 3), Term("city", "laplacian", 3), Term("odd", "linear", 0.1)),
        lean=0.6,
    ),
)
RARE = Term("rare", "linear", 4)


def kernels_for(views: Views) -> list[Kernel]:
    kernels = list(DENSE) if views.has_dense else []
    if views.words is not None:
        kernels = views.words.kernels(kernels)
    if views.has_rare:
        kernels = [kernel.plus(RARE) for kernel in kernels]
    return kernels or [Kernel("constant", ())]
