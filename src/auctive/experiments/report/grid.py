"""A table of text, and how it is written in Markdown and LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": r"\textbar{}", "−": "$-$", "±": r"$\pm$", "–": "--"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "χ": r"$\chi$", "²": "$^2$", "\n": " "}
    | {"“": "``", "”": "''"}
)
MARKDOWN = str.maketrans({character: f"\\{character}" for character in "\\|*<`["} | {"\n": " "})


class Best(str):
    """A cell that is set in bold."""


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1
    """How many columns, from the left, hold words and not numbers."""

    def markdown(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return f"| {' | '.join(_set(cell, MARKDOWN, '**%s**') for cell in cells)} |"

        rule = "|" + "---|" * self.text_columns + "--:|" * (len(self.header) - self.text_columns)
        return "\n".join([line(self.header), rule, *map(line, self.rows)])

    def latex(self) -> str:
        """A table for a document that uses the booktabs package."""

        def line(cells: Sequence[str]) -> str:
            return " & ".join(_set(cell, LATEX, r"\textbf{%s}") for cell in cells) + r" \\"

        columns = ("l" * self.text_columns).ljust(len(self.header), "r")
        caption = f"{self.title}. {self.note}".strip().translate(LATEX)
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
        head = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(self.header), r"\midrule"]
        closing = [r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
        return "\n".join([*opening, *head, *map(line, self.rows), *closing])


def _set(cell: str, escapes: dict[int, str], bold: str) -> str:
    text = cell.translate(escapes)
    return bold % text if isinstance(cell, Best) else text


def number(value: float, digits: int = 3, *, signed: bool = False) -> str:
    """With a true minus sign, and none on a zero."""
    return f"{value:{'+' if signed else ''}z.{digits}f}".replace("-", "−")
