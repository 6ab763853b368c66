"""The time from a key press to the next row in a real browser, and how far the model lags."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from auctive import Project
from benchmarks import machine, print_header, print_row
from benchmarks.drivers.browser import Server, chromium
from benchmarks.project import invented

SHOWN = "#card[data-row]:not([data-row=''])"
STOPWATCH = """() => {
  const card = document.getElementById("card");
  addEventListener("keydown", (event) => {
    const before = card.dataset.row;
    window.took = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("No row came within two minutes.")), 120_000);
      // A task posted from a frame's callback runs once that frame is painted.
      const painted = () => setTimeout(() => resolve(performance.now() - event.timeStamp));
      const look = () =>
        card.dataset.row && card.dataset.row !== before ? painted() : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  }, true);
}"""


def session(n_rows: int, n_labels: int, seconds: float) -> tuple[list[float], list[int]]:
    """For each label: milliseconds to the next row, and labels given since its row was chosen."""
    frame, truth = invented(n_rows)
    chosen_after, times = {}, []

    def note(response) -> None:
        if response.url.endswith("/api/next") and response.ok:
            chosen_after.update({r["row"]: r["chosen_after"] for r in response.json()["rows"]})

    with TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "invented.auctive"
        Project.create(path, frame, positive="yes", id="id").close()
        with Server(path) as server:
            page = browser.new_page()
            page.set_default_timeout(120_000)
            page.on("response", note)
            page.goto(server.address)
            page.wait_for_selector(SHOWN)
            page.evaluate(STOPWATCH)
            pressed, rows = time.perf_counter(), []
            for _ in range(n_labels):
                rows.append(int(page.get_attribute("#card", "data-row")))
                page.wait_for_timeout(1000 * max(0, pressed + seconds - time.perf_counter()))
                pressed = time.perf_counter()
                page.keyboard.press(truth[rows[-1]][0])
                times.append(page.evaluate("window.took"))
            page.wait_for_selector("#saved.saved")
            page.remove_listener("response", note)
            page.close()
            lags = [given - chosen_after[row] for given, row in enumerate(rows)]
        with Project(path) as project:
            if project.labels != {row: truth[row] for row in rows}:
                raise RuntimeError("The project does not hold the labels that were given.")
    return times, lags


def main(
    rows: int = 100_000, labels: int = 200, seconds: float = 0.5, warm_up: bool = True
) -> None:
    """Label an invented table of 30 numbers and 6 categories from no labels, by key presses.

    Parameters
    ----------
    seconds
        From one key press to the next.
    warm_up
        Label a small table first, so that compiling is not counted.
    """
    if warm_up:
        session(1000, 60, 0)
    times, lags = session(rows, labels, seconds)
    print(f"{rows:,} rows, {labels} labels, one every {seconds:g} s. {machine()}.\n")
    print_header("", "Median", "95th percentile", "Worst")
    for name, values, unit in (
        ("From key press to the next row painted", times, " ms"),
        ("Labels given since the row on show was chosen", lags, ""),
    ):
        figures = np.quantile(values, [0.5, 0.95, 1], method="higher")
        print_row(name, *(f"{figure:.0f}{unit}" for figure in figures))
