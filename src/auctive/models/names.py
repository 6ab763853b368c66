"""The one table of model names."""

from pkgutil import resolve_name
from typing import Any

from auctive.errors import AuctiveError, unknown

_KHIOPS = {
    f"{prefix}-{numbers}-{categories}": (
        "bayes:PartitionedNaiveBayes",
        {"numbers": numbers, "categories": categories, "selective": prefix == "snb"},
    )
    for prefix in ("nb", "snb")
    for numbers in ("width", "frequency", "modl")
    for categories in ("basic", "modl")
}

# A class is named, not imported, so that listing the choices costs nothing.
FEW_LABELS_STUDY: dict[str, tuple[str, dict[str, Any]]] = {
    "naive-bayes": ("bayes:NaiveBayes", {}),
    "naive-bayes-mdl": ("bayes:MDLNaiveBayes", {}),
    "bayes-net": ("bayes:BayesNet", {}),
    "c45": ("trees:C45", {}),
    "cart": ("trees:CART", {}),
    "adtree": ("trees:ADTree", {}),
    "logistic": ("logistic:RidgeLogistic", {}),
    "forest-10": ("trees:RandomForest", {"n_trees": 10}),
    "forest-40": ("trees:RandomForest", {"n_trees": 40}),
    "vfi": ("vfi:VFI", {}),
    "vfi-unweighted": ("vfi:VFI", {"weighted": False}),
    **_KHIOPS,
}
MODELS = {"auto": ("gp:AutoClassifier", {}), "svm": ("svm:SVM", {}), **FEW_LABELS_STUDY}


def make_model(name: str, **options: Any) -> Any:
    """The scikit-learn classifier of that name, with any of its parameters set by `options`."""
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    path, settings = MODELS[name]
    model = resolve_name(f"auctive.models.{path}")(**settings)
    for option in options.keys() - model.get_params():
        if not model.get_params():
            raise AuctiveError(f"The model {name!r} has no options. Leave out {option}.")
        raise unknown(f"{name} option", option, model.get_params())
    return model.set_params(**options)
