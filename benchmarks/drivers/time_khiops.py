"""Train Khiops on a CSV file, and print its log.

This runs in Khiops's own environment. Arguments: the file, then a folder that holds rows.kdic.
"""

import os
import sys
from pathlib import Path

from khiops import core

# Khiops looks for its programs on the path, as if its environment were activated.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
rows, folder = sys.argv[1], Path(sys.argv[2])
dictionary, log = str(folder / "rows.kdic"), folder / "khiops.log"
core.train_predictor(
    dictionary,
    "rows",
    rows,
    "label",
    str(folder / "report.khj"),
    sample_percentage=100,
    use_complement_as_test=False,
    max_trees=0,
    max_pairs=0,
    max_constructed_variables=0,
    max_text_features=0,
    max_cores=1,
    log_file_path=str(log),
)
print(log.read_text(encoding="utf-8"))
