"""How good a ranking is, and whether to stop: the audit, the estimate and the advice."""
