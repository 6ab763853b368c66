"""Decision trees that share a row with a blank among their branches."""

from auctive.models.trees.adtree import ADTree
from auctive.models.trees.c45 import C45
from auctive.models.trees.cart import CART
from auctive.models.trees.forest import RandomForest

__all__ = ["C45", "CART", "ADTree", "RandomForest"]
