"""Labels as people give them, to class codes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auctive.arrays import Ints
from auctive.errors import AuctiveError

BLANK = -1
"""The code of a label that was left empty."""

SKIPS = ("skip", "skipped", "?")
"""What a person types for a row that they cannot judge."""
MISSING = ("na", "n/a", "#n/a", "null", "\\n")
"""What programs write in a file for a label that is not there."""

_COMMA_AND_ZEROS = re.compile(r",00?$")
_YES, _NO = "1", "0"
_SPELLINGS = dict.fromkeys(("true", "t", "yes", "y"), _YES)
_SPELLINGS |= dict.fromkeys(("false", "f", "no", "n"), _NO)


def label_key(label: Any) -> str | None:
    """A label without its spelling: `Yes `, `TRUE` and `1.0` are one. None if it is blank."""
    text = "" if label is None else str(label).strip().casefold()
    if text in ("", "nan", "<na>", "nat"):
        return None
    try:
        number = float(_COMMA_AND_ZEROS.sub("", text))
    except ValueError:
        return _SPELLINGS.get(text, text)
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else text


def classes_among(labels: Iterable[str]) -> tuple[str, ...]:
    """The classes that a column of labels holds, each under its first spelling.

    Beside a yes and a no, any third word is more likely a slip than a class, so none are given.
    """
    found: dict[str | None, str] = {}
    for label in labels:
        found.setdefault(label_key(label), label)
    names = tuple(name for key, name in found.items() if key not in (None, *SKIPS, *MISSING))
    numbered = all(any(map(str.isdigit, name)) for name in names)
    short = all(len(name) == 1 for name in names)
    slip = {_YES, _NO} <= found.keys() and not (numbered or (short and len(names) > 3))
    return () if slip or len(names) < 2 else names


@dataclass(frozen=True)
class Classes:
    """The classes of a task, by code.

    Two classes are (negative, positive), and either may be None until a label names it. A list
    that the user gave keeps its order.
    """

    names: tuple[Any, ...] = (None, None)
    listed: bool = False
    positive_given: bool = False

    @classmethod
    def of(cls, positive: Any = None, classes: Sequence[Any] | None = None) -> "Classes":
        if classes is None:
            return cls((None, _plain(positive)), positive_given=positive is not None)
        if isinstance(classes, str):
            raise AuctiveError(f"classes= takes a list of names, not the one text {classes!r}.")
        names = tuple(_plain(name) for name in classes)
        if positive is not None:
            raise AuctiveError("Give positive= for two classes or classes= for many, not both.")
        if len(names) < 2 or len(set(names)) < len(names) or None in map(label_key, names):
            raise AuctiveError(f"classes= needs two or more different names, not {list(names)}.")
        return cls(names, listed=True)

    def __len__(self) -> int:
        return len(self.names)

    def array(self) -> NDArray[Any]:
        """The names as scikit-learn takes them: of one type, or else as text."""
        mixed = len({isinstance(name, str) for name in self.names}) > 1
        return np.array([str(name) for name in self.names] if mixed else self.names)

    def encode(self, labels: Iterable[Any]) -> tuple["Classes", Ints]:
        """Each label's code, or `BLANK`, and the classes with any name that these labels add."""
        classes, found, codes = self, {}, []
        for label in one_by_one(labels):
            spelt = str(label)
            if spelt not in found:
                classes, found[spelt] = classes._code(label)
            codes.append(found[spelt])
        return classes, np.array(codes, dtype=np.int64)

    def _code(self, label: Any) -> tuple["Classes", int]:
        key = label_key(label)
        if key is None:
            return self, BLANK
        # As spelt first, since a list may hold both the letter Y and the digit 1.
        for known, wanted in (
            (map(str, self.names), str(label)),
            (map(label_key, self.names), key),
        ):
            for code, name in enumerate(known):
                if name == wanted and self.names[code] is not None:
                    return self, code
        if None not in self.names:
            names = ", ".join(map(repr, self.names))
            advice = "" if self.listed else ", or list every class with classes="
            raise AuctiveError(f"The label {label!r} is not one of {names}. Correct it{advice}.")
        negative, positive = self.names
        if positive is None and key == _YES:
            return replace(self, names=(negative, label)), 1
        # Beside a positive class such as "spam", a yes more likely means that class than the other.
        affirms = str(label).strip().casefold() in ("yes", "true") and label_key(positive) != _NO
        if negative is None and not affirms and (self.positive_given or key in (_NO, "-1")):
            return replace(self, names=(label, positive)), 0
        if self.positive_given:
            raise AuctiveError(
                f"It is not clear whether {label!r} means {positive!r}. Name the class."
            )
        raise AuctiveError(
            f"It is not clear whether the label {label!r} should rank first or last. "
            "Name the class to rank first with positive= (--positive on the command line)."
        )


def one_by_one(labels: Iterable[Any]) -> list[Any]:
    """Labels as plain values, from a list or from a table or array of one column."""
    if isinstance(labels, Mapping):
        raise AuctiveError("Give the labels in the order of the rows, as a list and not a dict.")
    if len(shape := getattr(labels, "shape", ())) > 1:
        if shape[1:] != (1,):
            raise AuctiveError(f"Give one column of labels, not a table of shape {shape}.")
        labels = np.asarray(labels)[:, 0]
    return [_plain(label) for label in labels]


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return value.as_py() if hasattr(value, "as_py") else value
