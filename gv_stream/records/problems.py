"""How bad input is reported: every problem at once, each with its place, cause and mend."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_SHOWN_OF_A_KIND = 20


@dataclass(frozen=True)
class Problem:
    place: str
    cause: str
    mend: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}. Mend: {self.mend}."


class InputError(ValueError):
    """Input that cannot be used. `problems` holds all that is wrong with it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    @classmethod
    def of(cls, place: str, cause: str, mend: str) -> Self:
        return cls([Problem(place, cause, mend)])

    def __str__(self) -> str:
        # A fault on every line of a file must not scroll the other kinds of fault away.
        seen: Counter[str] = Counter()
        lines = []
        for problem in self.problems:
            seen[problem.mend] += 1
            if seen[problem.mend] <= _SHOWN_OF_A_KIND:
                lines.append(str(problem))
        lines += [
            f"... and {count - _SHOWN_OF_A_KIND:,} more with the mend: {mend}."
            for mend, count in seen.items()
            if count > _SHOWN_OF_A_KIND
        ]
        return "\n".join(lines)


class Unavailable(Exception):
    """A store could not be reached or written. Nothing was acknowledged, so trying again is safe."""


def quoted(value: object) -> str:
    """Users' text, short and with no control characters, for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
