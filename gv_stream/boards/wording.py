"""What a board's verdicts mean, in words that the terminal and the web share."""

from gv_stream.boards.coach import MIN_CLUBS
from gv_stream.boards.results import Board, CoachRow, HeadToHead, PlayerRow
from gv_stream.boards.segments import MIN_FIXTURES


def player_verdict(row: PlayerRow) -> str:
    if row.verdict == "too_early":
        return _too_early(row.fixtures, MIN_FIXTURES, "fixtures")
    words = {"above": "above", "level": "level with", "below": "below"}[row.verdict]
    return f"{words} plus-minus" + (", under the floor" if row.under_floor else "")


def coach_verdict(row: CoachRow) -> str:
    if row.verdict == "too_early":
        return _too_early(row.clubs, MIN_CLUBS, "clubs")
    if row.verdict == "level" and row.interval and row.interval[0] > 0:
        return "level: clears minutes share, not recency"
    return {
        "above": "above minutes share and recency",
        "level": "level with minutes share",
        "below": "below minutes share",
    }[row.verdict]


def head_to_head_verdict(duel: HeadToHead) -> str:
    return {
        "above": f"{duel.first} is ahead",
        "level": "they cannot be told apart",
        "below": f"{duel.second} is ahead",
        "too_early": _too_early(duel.fixtures, MIN_FIXTURES, "fixtures"),
    }[duel.verdict]


def unscored_reasons(row: PlayerRow) -> list[str]:
    reasons = {
        "with too few players rated beforehand": row.unscored.too_few_rated,
        "in competitions not entered": row.unscored.not_entered,
        "with a side that was not eleven": row.unscored.unresolved,
        "in unsound matches": row.unscored.unsound,
    }
    return [f"{count:,} {reason}" for reason, count in reasons.items() if count]


def why_empty(board: Board) -> str | None:
    """Why a board has no verdict at all, if it has none."""
    if board.season is None:
        return "No fixture is known by this week, so there is no season to score."
    if not board.matches:
        return "The season is too young to score: no match has finished."
    if not board.player and not board.element:
        return "Nobody has delivered anything for this season."
    if board.player and all(row.verdict == "too_early" for row in board.player):
        if not any(row.coverage.counted + row.coverage.missed + row.coverage.pending for row in board.player):
            return "Nothing can be scored: no finished match has a deadline, so no delivery counts."
        return (
            f"The season is too young to score. A verdict needs {MIN_FIXTURES} fixtures whose players were"
            f" rated in earlier matches, and nobody has more than {max(r.fixtures for r in board.player)}."
        )
    return None


def _too_early(has: int, needs: int, units: str) -> str:
    return f"too early: {has} of {needs} {units}" if has < needs else "too early: no pair is decided"
