"""`auctive simulate`: see what active learning would save on data whose labels are known."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from auctive.cli.terminal import console, progress, remark
from auctive.errors import AuctiveError

if TYPE_CHECKING:
    from auctive.experiments.simulation import Simulation


def simulate(
    data: Path | None = None,
    /,
    *,
    label: str | None = None,
    positive: str | None = None,
    ignore: Annotated[list[str] | None, Parameter(negative=())] = None,
    model: str = "auto",
    strategy: str = "auto",
    budget: int = 200,
    repeats: int = 4,
    seed: int = 0,
    jobs: int = -1,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
) -> None:
    """Hide a file's labels, let the learner ask for them, and see how many labels it saves.

    Parameters
    ----------
    data
        A labelled file. Without one, the handwritten digits that scikit-learn ships.
    label
        The column of labels. By default the one called label, class or target, or else the last.
    positive
        The class to rank first, unless it is 1, true or yes. Any others are the rest.
    ignore
        A column to keep from the model. Repeat it for more.
    model
        A model's name, or module:Name for any scikit-learn classifier.
    strategy
        A strategy's name, or module:Name for your own.
    budget
        The most labels to use.
    repeats
        How many runs to average, each with its own pool, test rows and start.
    seed
        The seed of the first run.
    jobs
        Processes to use; -1 is one for each core.
    output
        A folder for the curves, as CSV and as a plot.
    """
    from auctive.experiments import simulation
    from auctive.experiments.datasets import Dataset
    from auctive.experiments.protocols import make_protocol
    from auctive.experiments.runner import Runner

    protocol = make_protocol("yardstick", repeats=repeats, seed=seed, budget=budget)
    if data is None and (label or positive or ignore):
        raise AuctiveError("--label, --positive and --ignore describe a file. Name the file too.")
    dataset = Dataset.read(data, label, positive, ignore or ()) if data else simulation.example()
    remark(str(dataset))
    if output:
        output.mkdir(parents=True, exist_ok=True)
    import_from_here()
    with progress("Simulating") as advance:
        runner = Runner(jobs=jobs, progress=advance)
        result = simulation.simulate(dataset, model, strategy, protocol, runner)
    _show(result)
    if output:
        result.save(output)
        remark(f"Wrote curves.csv, curves.png and curves.svg in {output}")


def import_from_here() -> None:
    """Let module:Name find a user's module in the working folder, behind everything installed."""
    sys.path.append(str(Path.cwd()))


def _show(result: "Simulation") -> None:
    from rich.table import Table
    from rich.text import Text

    from auctive.cli.chart import MARKS, chart
    from auctive.experiments.yardstick import mean_auc

    curves, out = result.curves, console()
    means = dict(zip(curves.methods, curves.means, strict=True))
    legend = Table("", "Model, strategy", "Mean AUC", f"AUC at {curves.sizes[-1]}", box=None)
    for (name, mean), mark in zip(means.items(), MARKS, strict=False):
        legend.add_row(Text(*mark), name, f"{mean_auc(curves.sizes, mean):.3f}", f"{mean[-1]:.3f}")
    for part in (chart(curves.sizes, means, out.width), legend, *result.verdicts()):
        out.print()
        out.print(part)


COMMANDS: list[Callable[..., None]] = [simulate]
