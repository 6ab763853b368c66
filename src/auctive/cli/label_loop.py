"""`auctive label --terminal`: one row, one key."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from rich.columns import Columns
from rich.text import Text

from auctive.cli.terminal import console
from auctive.errors import AuctiveError
from auctive.project import cards, opening
from auctive.project.desk import Desk
from auctive.project.settings import Goal
from auctive.project.words import listed

COMMANDS = {"s": "skip", "u": "undo", "m": "note", "/": "search", "h": "history"}
COMMANDS |= {"p": "progress", "q": "quit"}
LISTED, WIDEST, SHORT = 15, 110, 60


def run(desk: Desk, who: str) -> None:
    # Under the handler that Polars installs, Ctrl+C would not end a wait for a key.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError):
        Loop(desk, who).run()


class Loop:
    def __init__(self, desk: Desk, who: str) -> None:
        self.desk, self.project, self.who = desk, desk.project, who
        self.seat, self.screen = f"terminal {os.getpid()}", console()
        self.chosen: int | None = None
        """A row from the search or the history, which comes before the queue."""
        self.note: str | None = None
        self.said = ""

    def run(self) -> None:
        while not opening.is_set_up(self.project):
            self._set_up()
        self.keys = {key: name for name, key in cards.keys(self.project.classes).items()}
        while True:
            row = self._row()
            self._show(row)
            if (key := read_key()) == "q":
                return
            try:
                self.said = self._act(key, row) or ""
            except AuctiveError as error:
                self.said = str(error)

    def _set_up(self) -> None:
        asked = opening.questions(self.project)
        self._say(f"The columns are {listed([c['name'] for c in asked['columns']], most=60)}.")
        if asked["label"]:
            self._say(f"The labels in the column {asked['label']} will be taken over.")
        classes = self._names("Classes, with commas, the one to find first", asked["classes"])
        ignore = self._names("Columns to leave out, or - for none", asked["ignore"])
        goal = "rank"
        if len(classes) == 2:
            goal = self._names("Goal: rank or find-all", [asked["goal"]])[0]
        try:
            ignore = [name for name in ignore if name != "-"]
            opening.set_up(self.project, classes, ignore, cast(Goal, goal), asked["label"])
        except AuctiveError as error:
            self._say(str(error), "red")

    def _names(self, question: str, usual: list[str]) -> list[str]:
        typed = input(harmless(f"{question} [{', '.join(usual)}]: ")).split(",")
        return [name.strip() for name in typed if name.strip()] or usual

    def _row(self) -> int | None:
        if self.chosen is not None:
            return self.chosen
        queue = self.desk.queue(self.seat)
        while not queue.rows and not queue.done:
            with self.screen.status("Choosing rows"):
                queue = self.desk.queue(self.seat, wait=60)
        return next(iter(queue.rows), None)

    def _act(self, key: str, row: int | None) -> str | None:
        others: dict[str, Callable[[], str | None]] = {
            "u": self._undo,
            "/": self._search,
            "h": self._history,
            "p": self._progress,
        }
        if key in others:
            return others[key]()
        if row is None:
            return None
        if key == "m":
            self.note = input("Note, saved with your answer: ").strip()
        elif key == "c" and (typed := input("Class: ").strip()):
            return self._answer(row, typed)
        elif key == "s" or key in self.keys:
            return self._answer(row, self.keys.get(key))
        return None

    def _answer(self, row: int, label: str | None) -> str:
        self.desk.answer(self.seat, row, label, who=self.who, note=self.note)
        self.chosen = self.note = None
        return f"Saved: row {row} is {label or 'skipped'}."

    def _undo(self) -> str:
        said = [e for e in self.project.history(who=self.who, standing=True) if not e.source]
        if not said:
            return "There is nothing to undo."
        self.desk.undo(self.seat, said[-1].row, who=self.who)
        self.chosen, self.note = None, said[-1].note
        if self._row() != said[-1].row:
            self.note = None
        return f"Took back: row {said[-1].row} as {said[-1].label or 'skipped'}."

    def _search(self) -> str | None:
        return self._pick(cards.found(self.project, input("Search for: "), LISTED))

    def _history(self) -> str | None:
        return self._pick(cards.history(self.project, self.who, None, False, 0, LISTED)["rows"])

    def _pick(self, found: list[dict[str, Any]]) -> str | None:
        if not found:
            return "There are no such rows."
        for card in found:
            answer = (card["answers"][-1]["label"] or "skipped") if card["answers"] else ""
            self._line(f"{card['row']:>7}  {answer:<10}", card)
        typed = input("Row to label, or Enter to go back: ").strip()
        if typed.isdecimal() and int(typed) < len(self.project):
            self.chosen, self.note = int(typed), None
        elif typed:
            return f"There is no row {typed}."
        return None

    def _progress(self) -> None:
        with self.screen.status("Judging the ranking"):
            found = self.desk.reports.progress()
        self.screen.clear()
        for sentences in filter(None, found["sentences"].values()):
            self._say(" ".join(sentences) + "\n")
        for card in found["top"]:
            self._line(f"{card['row']:>7}  {card['score']:.2f} {card['class']}", card)
        self._say("\nPress any key to go on.", "dim")
        read_key()

    def _show(self, row: int | None) -> None:
        counts = self.project.progress()
        self.screen.clear()
        tally = f"{counts['labelled']:,} of {counts['rows']:,} labelled"
        self.screen.rule(Text(tally if row is None else f"Row {row} · {tally}"), style="dim")
        if row is None:
            self._say("No rows are left: all are labelled, skipped or with other people.")
        else:
            self._card(cards.cards(self.project, [row])[0]["cells"])
        self.screen.rule(style="dim")
        if self.desk.reports.can_stop:
            self._say("You can stop: press p to see why.", "green")
        self._say(f"Note: {self.note}  {self.said}" if self.note else self.said, "green")
        typed = {"c": "type a class"} if len(self.keys) < len(self.project.classes) else {}
        for group in (self.keys | typed, COMMANDS):
            hints = [
                Text.assemble((f" {k} ", "reverse"), " ", harmless(v)) for k, v in group.items()
            ]
            self.screen.print(Text("  ").join(hints))

    def _card(self, cells: dict[str, str | None]) -> None:
        roles = cards.roles(self.project)
        prose = {"title", "prose"} & set(roles.values())
        fields = [
            Text.assemble(
                (harmless(name), "dim"), " ", harmless((cells[name] or "–").replace("\n", "; "))
            )
            for name, role in roles.items()
            if role == "field" and (cells[name] or not prose)
        ]
        for part, style in (("title", "bold"), ("prose", "")):
            for name in (name for name, role in roles.items() if role == part):
                self._say(f"{cells[name] or f'({name} is blank)'}\n", style)
        for field in (field for field in fields if len(field) > SHORT):
            # Under a text they get a line each, lest they push it off the screen.
            self.screen.print(field, no_wrap=bool(prose), overflow="ellipsis" if prose else "fold")
        if short := [field for field in fields if len(field) <= SHORT]:
            self.screen.print(Columns(short, padding=(0, 3), column_first=True, equal=True))

    def _line(self, start: str, card: dict[str, Any]) -> None:
        roles, order = cards.roles(self.project), ("title", "prose", "field")
        cells = [card["cells"][name] for part in order for name in roles if roles[name] == part]
        text = harmless(f"{start}  {' · '.join(filter(None, cells))[:300]}").replace("\n", " ")
        self.screen.print(text, no_wrap=True, overflow="ellipsis")

    def _say(self, text: str, style: str = "") -> None:
        self.screen.print(harmless(text), style=style, width=min(WIDEST, self.screen.width))


def harmless(text: str) -> str:
    """Without the control codes by which a cell could command the terminal."""
    return "".join(" " if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f") else c for c in text)


def read_key() -> str:
    """One key, or one line where the input is not a terminal."""
    if not sys.stdin.isatty():
        return input().strip().lower()
    if sys.platform == "win32":
        import msvcrt

        key = msvcrt.getwch()
        # An arrow comes as a prefix and then a letter.
        key += msvcrt.getwch() if key in "\0\xe0" else ""
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            # Only the first counts: the rest is an arrow's code, or meant for rows not yet seen.
            key = os.read(sys.stdin.fileno(), 1024)[:1].decode(errors="replace")
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
    return "q" if key in ("", "\x03", "\x04") else key.lower()
