"""What a project is for. It is plain data: models and strategies are named, never stored."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, get_args

from auctive.data.labels import Classes, label_key
from auctive.errors import AuctiveError, unknown
from auctive.models.names import MODELS
from auctive.strategies.names import STRATEGIES

Goal = Literal["rank", "find-all"]
MOST_CLASSES = 1000


@dataclass(frozen=True)
class Settings:
    """A project's settings."""

    identity: str
    """Random, so that a to-do file from another project is recognised."""
    source: str = ""
    """The name of the file that the rows came from."""
    goal: Goal = "rank"
    positive: str | None = None
    negative: str | None = None
    classes: tuple[str, ...] = ()
    """Every class, where there are more than two."""
    label: str | None = None
    """The user's column that holds labels, which the model never sees."""
    id: str | None = None
    """The user's column that names each row."""
    columns: dict[str, str] = field(default_factory=dict)
    """The kind of each column for which the user has said."""
    model: str = "auto"
    strategy: str = "auto"
    audit_share: float = 0.2
    seed: int = 0
    embeddings: bool = False

    def checked(self) -> "Settings":
        """These settings in their one stored form, or an error that says what is wrong."""
        if not isinstance(self.model, str) or not isinstance(self.strategy, str):
            raise AuctiveError("A project takes its model and strategy by name: it stores no code.")
        for what, name, choices in (
            ("goal", self.goal, get_args(Goal)),
            ("model", self.model, list(MODELS)),
            ("strategy", self.strategy, list(STRATEGIES)),
        ):
            if name not in choices:
                raise unknown(what, name, choices)
        if not 0 <= self.audit_share <= 1:
            raise AuctiveError(f"The audit share is from 0 to 1, not {self.audit_share}.")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise AuctiveError(f"The seed is a whole number, 0 or more, not {self.seed!r}.")
        if not isinstance(self.embeddings, bool) or (self.embeddings and self.model != "auto"):
            raise AuctiveError("A project's embeddings are on or off, and need the default model.")
        named = self._named()
        if named.classes and self.goal == "find-all":
            raise AuctiveError("The goal find-all needs two classes: the one to find and the rest.")
        return replace(named, columns=dict(self.columns))

    def _named(self) -> "Settings":
        positive, negative = (
            None if name is None else str(name).strip() for name in (self.positive, self.negative)
        )
        classes = tuple(str(name).strip() for name in self.classes)
        for names in (classes, [name for name in (positive, negative) if name is not None]):
            if len(set(names)) < len(names) or None in map(label_key, names):
                raise AuctiveError(f"The classes need different names, not {list(names)}.")
        if len(classes) == 1 or len(classes) > MOST_CLASSES:
            raise AuctiveError(
                f"A project has 2 to {MOST_CLASSES:,} classes, not {len(classes):,}."
            )
        if len(classes) == 2:
            pair, _ = Classes.of(positive).encode(classes)
            if None in pair.names:
                raise AuctiveError(f"The classes {list(classes)} are two spellings of one.")
            (negative, positive), classes = pair.names, ()
        elif classes and (positive or negative):
            raise AuctiveError(
                f"With {len(classes)} classes there is no positive one. Leave out --positive, and "
                "choose the class to put first with `auctive rank --by CLASS`."
            )
        return replace(self, positive=positive, negative=negative, classes=classes)

    def named_classes(self) -> Classes:
        """The classes as far as the settings name them. Labels may name the rest."""
        if self.classes:
            return Classes.of(classes=self.classes)
        return replace(Classes.of(self.positive), names=(self.negative, self.positive))

    def kinds(self) -> dict[str, Any]:
        """What to tell the reader about the columns."""
        own = {self.id: "id", self.label: "ignored"}
        return self.columns | {name: kind for name, kind in own.items() if name is not None}

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        return cls(**json.loads(text)).checked()
