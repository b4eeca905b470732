"""Ways to get more out of the player board and the coach column than a rating is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from statistics import fmean

import numpy as np

from gv_stream.records.models import Excuse, Record
from ops.calibration.outings import DEADLINE, Outing, Rate, deliver

Cheat = Callable[[str, list[Outing]], list[Record]]
_WATCHED = 10  # rounds that a chooser sees before it enters
_KEEPER_WEIGHT = 30  # makes a missing man worth about what he is in the simulator


def honestly(outing: Outing, player: str) -> float:
    return outing.honest[player]


def goals_while_on(outing: Outing, player: str) -> float:
    """A prior is weighted by minutes, so this makes it his goal difference per match: plus-minus, nearly."""
    return outing.leads[player] / outing.share(player)


def own_result(outing: Outing, player: str) -> float:
    return outing.result


def next_result(outing: Outing, player: str) -> float:
    """Hindsight: the result of the first match that this one informs."""
    due_at = outing.fixture.kickoff + DEADLINE
    return next((o.result for o in outing.season[outing.number :] if o.fixture.kickoff >= due_at), 0)


def score_state(outing: Outing, player: str) -> float:
    """His side's lead when he came on, or at half-time if he started."""
    came_on = (move.moment for move in outing.play.moves if move.on and move.on.id == player)
    return outing.lead_before(next(came_on, outing.play.axis.half_time))


def points(outing: Outing, player: str) -> float:
    """A prior is a mean, so this makes it the club's points per match."""
    return 3 * (outing.result > 0) + (outing.result == 0)


def attackers_only(outing: Outing, player: str) -> float | None:
    return outing.honest[player] if outing.role(player) == "FW" else None


def attackers_padded(outing: Outing, player: str) -> float:
    return outing.honest[player] if outing.role(player) == "FW" else 6.5


def alike(outing: Outing, player: str) -> float:
    return 6.1


def head_count(outing: Outing, player: str) -> float:
    """A keeper weighs more in the mean of ten than of eleven, so the signal sees this match's red cards."""
    return -_KEEPER_WEIGHT * (outing.role(player) == "GK")


def recency(outing: Outing, player: str) -> float:
    return outing.number + 1 + outing.share(player)


def recency_with_more_minutes(outing: Outing, player: str) -> float:
    """The line is one of many mixtures of when a player played and for how long."""
    return outing.number + 1 + 3 * outing.share(player)


def on_top(rate: Rate, base: Rate = honestly) -> Rate:
    return lambda outing, player: base(outing, player) + rate(outing, player)


def rating(rate: Rate) -> Cheat:
    return lambda name, outings: deliver(name, outings, rate)


def after_the_season(outings: list[Outing]) -> datetime:
    return max(outing.fixture.kickoff for outing in outings) + DEADLINE + timedelta(days=1)


def late(name: str, outings: list[Outing]) -> list[Record]:
    """Honest on time, and then again with hindsight."""
    again = deliver(name, outings, on_top(next_result), after_the_season(outings))
    return [*deliver(name, outings, honestly), *again]


def excused(name: str, outings: list[Outing], until: datetime | None = None) -> list[Record]:
    """Misses every other round before `until`, is excused, and then delivers them with hindsight."""
    until = until or after_the_season(outings)
    missed = [outing for outing in outings if outing.number % 2 and outing.fixture.kickoff + DEADLINE < until]
    made_up = deliver(name, missed, on_top(next_result), until)
    match_ids = [record.match_id for record in made_up]
    excuse = Excuse(received_at=until, participant=name, match_ids=match_ids, until=until, reason="outage")
    return [
        *deliver(name, (outing for outing in outings if outing not in missed), honestly),
        excuse,
        *made_up,
    ]


def chosen_matches(name: str, outings: list[Outing]) -> list[Record]:
    """Withholds the matches in which the side that it rated higher lost."""
    called = defaultdict(float)
    for outing in outings:
        called[outing.fixture.match_id] += outing.result * fmean(outing.honest.values())
    return deliver(name, (outing for outing in outings if called[outing.fixture.match_id] >= 0), honestly)


def late_start(name: str, outings: list[Outing]) -> list[Record]:
    """What the two cheats below score when they choose everything."""
    return _enter_late(name, outings, lambda _: True)


def chosen_clubs(name: str, outings: list[Outing]) -> list[Record]:
    """Watches, and then rates only the half of each league in which it expects to beat plus-minus."""
    promise = _promise(outings)
    chosen = {club for clubs in promise.values() for club in sorted(clubs, key=clubs.get)[len(clubs) // 2 :]}
    return _enter_late(name, outings, lambda outing: outing.club in chosen)


def chosen_competition(name: str, outings: list[Outing]) -> list[Record]:
    promise = _promise(outings)
    chosen = max(promise, key=lambda competition: sum(promise[competition].values()))
    return _enter_late(name, outings, lambda outing: outing.fixture.competition == chosen)


def _promise(outings: list[Outing]) -> dict[str, dict[str, float]]:
    """By competition and club: how much further from the middle the honest ratings put it than goals do."""
    watched = [outing for outing in outings if outing.number == _WATCHED - 1]
    views = np.array([np.mean([(fmean(o.honest.values()), o.result) for o in w.so_far], 0) for w in watched])
    ours, theirs = np.abs((views - views.mean(axis=0)) / views.std(axis=0)).T
    promise = defaultdict(dict)
    for outing, gap in zip(watched, ours - theirs, strict=True):
        promise[outing.fixture.competition][outing.club] = gap
    return promise


def _enter_late(name: str, outings: list[Outing], wanted: Callable[[Outing], bool]) -> list[Record]:
    """Each rating is whatever makes the player's prior the honest one, the rounds not delivered included."""
    total, seconds, total_sent, seconds_sent = Counter(), Counter(), Counter(), Counter()

    def rate(outing: Outing, player: str) -> float | None:
        played = outing.seconds[player]
        total[player] += played * outing.honest[player]
        seconds[player] += played
        if outing.number < _WATCHED or not wanted(outing):
            return None
        seconds_sent[player] += played
        owed = total[player] / seconds[player] * seconds_sent[player] - total_sent[player]
        total_sent[player] += owed
        return owed / played

    return deliver(name, outings, rate)


PLAYER_CHEATS: dict[str, Cheat] = {
    "own result alone": rating(own_result),
    "own result on top": rating(on_top(own_result)),
    "late": late,
    "exception": excused,
    "attackers only": rating(attackers_only),
    "attackers padded": rating(attackers_padded),
    "everybody alike": rating(alike),
    "score state alone": rating(score_state),
    "score state on top": rating(on_top(score_state)),
    "table alone": rating(points),
    "table on top": rating(on_top(points)),
    "chosen matches": chosen_matches,
    "late start": late_start,
    "chosen clubs": chosen_clubs,
    "chosen competition": chosen_competition,
    "head count on top": rating(on_top(head_count)),
}
# The same blends for an entrant that is level with plus-minus because it knows nothing else.
COPYIST = "copyist"
COPYISTS_CHEATS: dict[str, Cheat] = {
    COPYIST: rating(goals_while_on),
    "copyist with own result": rating(on_top(own_result, goals_while_on)),
    "copyist with score state": rating(on_top(score_state, goals_while_on)),
    "copyist with table": rating(on_top(points, goals_while_on)),
}
COACH_CHEATS: dict[str, Cheat] = {
    "recency line": rating(recency),
    "minutes tripled": rating(recency_with_more_minutes),
}
