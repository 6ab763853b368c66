"""Learning curves drawn in text. Each has its own mark, so they read without colour too."""

from collections.abc import Mapping, Sequence

import numpy as np
from rich.text import Text

from auctive.arrays import Floats

MARKS = (("#", "bold cyan"), ("o", "yellow"), ("+", "magenta"))
HEIGHT, MOST_WIDTH, MARGIN, TICKS = 16, 72, 8, 5


def chart(sizes: Sequence[int], curves: Mapping[str, Floats], width: int) -> Text:
    """Up to three curves; where they meet, the earlier one shows."""
    width = max(24, min(MOST_WIDTH, width - MARGIN - 1))
    counts = np.linspace(sizes[0], sizes[-1], width)
    lines = np.array([np.interp(counts, sizes, curve) for curve in curves.values()])
    # The first steep stretch may fall off the bottom, to leave room for the part that matters.
    high = lines.max()
    low = min(lines[:, width // 24 :].min(), high - 0.001 * (HEIGHT - 1))
    rows = np.round((high - lines) / (high - low) * (HEIGHT - 1))
    text = Text("Test AUC\n", no_wrap=True)
    for row, level in enumerate(np.linspace(high, low, HEIGHT)):
        text.append(f"{level:6.3f} |" if row % 3 == 0 else "|".rjust(MARGIN), "dim")
        for here in (rows == row).T:
            text.append(*(MARKS[here.argmax()] if here.any() else (" ", "")))
        text.rstrip()
        text.append("\n")
    ticks = np.linspace(0, width - 1, TICKS).round().astype(int)
    axis = "".join("+" if column in ticks else "-" for column in range(width))
    labels = ""
    for tick in ticks:
        count = f"{counts[tick]:.0f}"
        labels = labels.ljust(MARGIN + tick + 1 - len(count)) + count
    text.append(f"{' ' * MARGIN}{axis}\n{labels}\n{'Labels'.rjust(MARGIN + width // 2 + 3)}", "dim")
    return text
