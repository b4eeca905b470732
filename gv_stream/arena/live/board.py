"""The live board, put together from what the scorers have left in the view."""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from gv_stream.arena.fold import Fold
from gv_stream.arena.live.view import Token, View
from gv_stream.arena.log import PROVIDERS_WRITE, Partition
from gv_stream.boards.ranking import ranked
from gv_stream.boards.results import Board
from gv_stream.boards.season import Season
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.times import Week, to_text

UPDATING = "updating"
_BOARDS = "player", "coach", "element"


class LiveBoard(Board):
    provisional: Literal[True] = True
    seasons: list[str]  # all that the arena has
    updating: list[str]  # participants whose intervals are a moment behind their counts
    stalled: bool  # no worker is keeping some of the rows up to date


class _Recency(NamedTuple):
    """The season with the greatest is the latest."""

    has_fixtures: bool
    has_finished_matches: bool
    latest_kickoff: int


def field_of(*names: str) -> str:
    return json.dumps(names)


def cover_of(fold: Fold, season: Season, week: Week) -> bytes:
    """A season's board with no rows, and what decides whether it is the latest season."""
    finished = season.played.matches["kickoff"][season.played.matches["in_force"]]
    board = fold.board(None, week).model_copy(update={"season": season.name, "matches": len(finished)})
    latest_kickoff = int(finished.max()) if len(finished) else 0
    cover = {
        "recency": _Recency(bool(season.competition_of), len(finished) > 0, latest_kickoff),
        "board": board.model_dump(mode="json", exclude={"as_of"}),
    }
    return json.dumps(cover).encode()


class LiveBoards:
    def __init__(self, view: View, partitions: Mapping[str, int]) -> None:
        self._view = view
        self._names = [f"rows:{Partition(t, n)}" for t in PROVIDERS_WRITE for n in range(partitions[t])]

    def version(self) -> tuple[Token | None, ...]:
        """Cheap to ask for, and equal for as long as no board has changed."""
        return tuple(self._view.tokens(self._names))

    def board(self, season: str | None, now: int) -> LiveBoard:
        """By default, that of the season of the latest finished match."""
        cells: list[tuple[Any, ...]] = [
            (*json.loads(f), cell) for name in self._names for f, cell in self._view.read(name).items()
        ]
        covers = {name: json.loads(cell) for name, part, _, cell in cells if part == "cover"}
        recency = {name: _Recency(*cover["recency"]) for name, cover in covers.items()}
        seasons = sorted(name for name in covers if recency[name].has_fixtures)
        if season is None:
            season = max(seasons, key=lambda name: (recency[name], name), default=None)
        elif season not in seasons:
            mend = f"name one of {', '.join(map(quoted, seasons))}" if seasons else "leave the season out"
            raise InputError.of("season", f"the live board has no season {quoted(season)}", mend)

        empty = Fold(as_of=now).board(None, Week.holding(now)).model_dump(mode="json")
        document: dict[str, Any] = (covers[season]["board"] if season else empty) | {UPDATING: []}
        for name, part, participant, cell in sorted(cells):
            if name == season and part in _BOARDS:
                document[part].append(json.loads(cell))
            elif name == season and part == UPDATING:
                document[part].append(participant)
            elif name == season and part == "disagreement":
                document[part] = json.loads(cell)
        document |= {"as_of": to_text(now), "seasons": seasons, "stalled": None in self.version()}
        board = LiveBoard.model_validate_json(json.dumps(document))
        return board.model_copy(update={part: ranked(getattr(board, part)) for part in _BOARDS})
