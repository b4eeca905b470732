"""The rows of every ranking in one shape, so that one plot draws them all."""

from collections.abc import Iterable
from typing import NamedTuple

from gv_stream.boards import wording
from gv_stream.boards.results import Board, CoachRow, Coverage, ElementRow, HeadToHead, PlayerRow, Row
from gv_stream.pairs.intervals import Interval


class Standing(NamedTuple):
    participant: str
    skill: float | None
    interval: Interval | None
    verdict: str
    words: str
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    second_bar: float | None = None  # the floor or the recency line, as a skill
    coverage: Coverage | None = None
    exception: bool = False
    imported: bool = False


def standings_of(board: Board) -> dict[str, list[Standing]]:
    return {
        "player": list(map(_player, board.player)),
        "coach": list(map(_coach, board.coach)),
        "element": list(map(_element, board.element)),
    }


def rivals_of(duels: Iterable[HeadToHead]) -> list[Standing]:
    """Each is named after the second of its two."""
    return [
        Standing(
            duel.second, duel.difference, duel.interval, duel.verdict, wording.head_to_head_verdict(duel)
        )
        for duel in duels
    ]


def _player(row: PlayerRow) -> Standing:
    floor = row.counts.floor.skill_over(row.counts.plus_minus)
    return _standing(row, wording.player_verdict(row))._replace(second_bar=floor, coverage=row.coverage)


def _coach(row: CoachRow) -> Standing:
    return _standing(row, wording.coach_verdict(row))._replace(second_bar=row.recency.skill)


def _element(row: ElementRow) -> Standing:
    """The audited skill; or the declared, where the arena has no actions."""
    score = row.audited or row
    standing = _standing(row, wording.element_verdict(row))
    return standing._replace(skill=score.skill, interval=score.interval, coverage=row.coverage)


def _standing(row: Row, words: str) -> Standing:
    return Standing(
        row.participant,
        row.skill,
        row.interval,
        row.verdict,
        words,
        row.rank,
        row.rank_range,
        exception=row.exception,
        imported=row.imported,
    )
