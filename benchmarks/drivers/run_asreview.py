"""Screens one review with ASReview's default model, in ASReview's own environment.

It reads {"rows", "labels", "starts", "growth"} as JSON, and writes the order of reading for each
start. It imports nothing of auctive, whose dependencies ASReview cannot share.
"""

import json
import sys

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config

job = json.load(sys.stdin)
cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
cycle.n_query = lambda read: max(1, int(job["growth"] * len(read)))
features = cycle.transform(pd.DataFrame(job["rows"]))
orders = []
for start in job["starts"]:
    np.random.seed(0)  # noqa: NPY002 (its SVM draws from the global generator)
    run = asreview.Simulate(
        features, job["labels"], cycle, skip_transform=True, print_progress=False
    )
    run.label(start)
    run.review()
    orders.append([int(row) for row in run._results["record_id"]])
json.dump(orders, sys.stdout)
