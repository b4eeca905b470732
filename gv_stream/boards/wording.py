"""What a board's verdicts mean, in words that the terminal and the web share."""

from gv_stream.boards.coach import MIN_CLUBS
from gv_stream.boards.element.row import MIN_MATCHES
from gv_stream.boards.results import Board, CoachRow, Disagreement, ElementRow, HeadToHead, PlayerRow
from gv_stream.boards.segments import MIN_FIXTURES
from gv_stream.pairs.intervals import verdict_of
from gv_stream.records.settings import Settings

NO_SPLIT = "Too early: no Monday yet has matches past their deadline on both sides of it."
NO_PIVOT = "Too early: a club needs five rated matches before a pivot, and five from it on."
UNAUDITED = "Unaudited: the arena has no actions of its own, so these are measurements and nobody is ranked."
ELEMENT_DOES_NOT_CLAIM = (
    "That any one value is right. What would have happened otherwise is never seen.",
    "That it sees a whole model. Whatever a model knows beyond the situations it declares is out of reach.",
    "That a model of changes is a poor one. A value is read as a situation's worth, so differences between"
    " states, which VAEP and xT give, score very badly for that reason alone.",
    "That the declared skill is honest. Elements are picked and labelled after the goals are known, so only"
    " the audited skill ranks.",
    "Anything about the other boards. Values need not add up to a participant's ratings.",
)
_LIKE_A_CHANGE = -0.2  # declared skill; a model of levels that is merely noisy seldom falls this far


def player_verdict(row: PlayerRow) -> str:
    if row.verdict == "too_early":
        return _too_early(row.fixtures, MIN_FIXTURES, "fixtures")
    words = {"above": "above", "level": "level with", "below": "below"}[row.verdict]
    notes = [f"{words} plus-minus"]
    if row.verdict != "level" and verdict_of(row.club_interval) == "level":
        notes.append("but not by the club interval")
    if row.under_floor:
        notes.append("under the floor")
    return ", ".join(notes)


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


def element_verdict(row: ElementRow) -> str:
    if row.verdict == "unaudited":
        return "unaudited"
    if row.verdict == "too_early":
        matches = row.audited.matches if row.audited else row.matches
        return _too_early(min(matches), MIN_MATCHES, "matches a side")
    words = {"above": "above both records", "level": "level with the record", "below": "below the record"}
    return words[row.verdict] + (", unranked" if row.unranked else "")


def element_notes(row: ElementRow, settings: Settings) -> list[str]:
    """What a reader or the provider should know about a row, in whole sentences."""
    notes = []
    if row.unranked == "few_cells" and row.audited:
        covers = f"{row.audited.situations:,} of the arena's {row.audited.cells:,} cells"
        notes.append(f"Unranked: it covers {covers}, and a rank needs {settings.min_covered_share:.0%}.")
    if row.unranked == "missed_matches":
        notes.append(
            f"Unranked: full coverage is required, and it missed {row.coverage.missed:,} of its matches."
        )
    reasons = {
        f"with a wrong state ({row.left_out.wrong_state_share or 0:.2%})": row.left_out.wrong_state,
        "in extra time": row.left_out.extra_time,
        "of a team that is not in the match": row.left_out.other_team,
    }
    if left_out := [f"{count:,} {reason}" for reason, count in reasons.items() if count]:
        notes.append(f"Elements left out: {'; '.join(left_out)}.")
    if row.skill is not None and row.skill < _LIKE_A_CHANGE:
        notes.append(
            "A value is read as a level. If these value the change an action makes, that is why they are low."
        )
    if row.exception:
        notes.append("An exception to a deadline counts.")
    return notes


def disagreement_summary(found: Disagreement) -> str:
    if found.unmatched_share is None:
        return "They have no elements in a match that counts for both."
    ours, theirs = (f"{share or 0:.1%}" for share in found.unmatched_shares)
    summary = (
        f"{found.matched:,} elements matched in {found.matches:,} matches;"
        f" {found.unmatched_share:.1%} unmatched ({ours} of {found.first}'s, {theirs} of {found.second}'s)."
    )
    return summary + (
        "" if found.mean_gap is None else f" Mean gap: {100 * found.mean_gap:.0f} percentile points."
    )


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
    """Why the player board has no verdict at all, if it has none."""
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
