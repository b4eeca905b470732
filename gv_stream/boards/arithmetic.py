"""A board's statistics, verdicts and ranks, worked out again from its published counts and intervals."""

from collections.abc import Sequence

import numpy as np

from gv_stream.boards.coach import coach_figures
from gv_stream.boards.player import player_counts, player_figures
from gv_stream.boards.ranking import AnyRow, ranked
from gv_stream.boards.results import Board, CoachRow, ElementRow, PlayerRow
from gv_stream.pairs.counts import ratio
from gv_stream.pairs.intervals import verdict_of


def reworked(board: Board) -> Board:
    """Equal to the board, unless one of its figures does not follow from the others."""
    return board.model_copy(
        update={
            "player": _reranked([_player(row) for row in board.player]),
            "coach": _reranked([_coach(row) for row in board.coach]),
            "element": _reranked([_element(row) for row in board.element]),
        }
    )


def _reranked(rows: Sequence[AnyRow]) -> list[AnyRow]:
    return ranked(row.model_copy(update={"rank": None, "rank_range": None}) for row in rows)


def _player(row: PlayerRow) -> PlayerRow:
    by_stratum = [[list(dict(counts).values()) for _, counts in stratum.counts] for stratum in row.strata]
    counts = player_counts(np.array(by_stratum, object).reshape(-1, 3, 5).sum(axis=0))
    segments = sum(stratum.segments for stratum in row.strata)
    return row.model_copy(update=player_figures(counts, row.interval) | {"segments": segments})


def _coach(row: CoachRow) -> CoachRow:
    counts = row.counts.participant, row.counts.minutes_share, row.recency.counts
    return row.model_copy(update=coach_figures(*counts, row.interval, row.recency.interval))


def _element(row: ElementRow) -> ElementRow:
    own, record, within = row.counts.participant, row.counts.record, row.within_state
    skill = within.counts.participant.skill_over(within.counts.record)
    figures: dict[str, object] = {
        "somers_d": own.somers_d,
        "tau_b": own.tau_b,
        "record_d": record.somers_d,
        "skill": own.skill_over(record),
        "within_state": within.model_copy(update={"skill": skill}),
    }
    if audited := row.audited:
        lead = audited.counts.participant.net - max(
            audited.counts.record.net, audited.counts.pooled_record.net
        )
        row = row.model_copy(update={"verdict": verdict_of(audited.interval)})
        figures["audited"] = audited.model_copy(update={"skill": ratio(lead, audited.decided_pairs)})
    return row.model_copy(update=figures)
