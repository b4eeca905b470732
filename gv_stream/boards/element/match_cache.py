"""Work on one match's elements, kept so that a board redoes only the matches that have changed."""

from collections.abc import Callable
from typing import Generic, TypeVar

from gv_stream.football.match import Match

Source = TypeVar("Source")
Made = TypeVar("Made")


class MatchCache(Generic[Source, Made]):
    """What is made from a match holds until its source, its teams or its goals change."""

    def __init__(self, make: Callable[[Source, Match], Made]) -> None:
        self._make = make
        self._made: dict[str, tuple[object, Made]] = {}

    def get(self, source: Source, match: Match) -> Made:
        basis = source, match.goals, match.sides[0].team_id, match.sides[1].team_id
        made = self._made.get(match.fixture.match_id)
        if made is None or made[0] != basis:
            made = self._made[match.fixture.match_id] = basis, self._make(source, match)
        return made[1]
