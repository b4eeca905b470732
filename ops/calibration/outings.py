"""What a cheat can see of a simulated season, and how it delivers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from gv_stream.records.models import Fixture, Ratings
from gv_stream.records.settings import Settings
from gv_stream.simulator.match import Play
from gv_stream.simulator.season import Simulation

DEADLINE = timedelta(hours=Settings().deadline_hours)
_PROMPTLY = timedelta(hours=3)


@dataclass(eq=False, repr=False)
class Outing:
    """One club's part in one match."""

    fixture: Fixture
    play: Play
    side: int
    seconds: Counter[str]  # by player
    leads: Counter[str]  # by player: goals for less goals against while he was on
    honest: dict[str, float]  # the ratings that a cheat builds on
    season: list["Outing"]  # all the club's outings, in order
    number: int  # its place among them, from 0

    @property
    def club(self) -> str:
        return self.play.clubs[self.side].team.id

    @property
    def result(self) -> int:
        return self.lead_before(self.play.axis.length)

    @property
    def so_far(self) -> list["Outing"]:
        return self.season[: self.number + 1]

    def lead_before(self, moment: int) -> int:
        return sum(1 if side == self.side else -1 for at, side in self.play.goals if at < moment)

    def share(self, player: str) -> float:
        return self.seconds[player] / self.play.axis.length

    def role(self, player: str) -> str:
        return next(one.role for one in self.play.clubs[self.side].squad if one.id == player)


Rate = Callable[[Outing, str], float | None]  # None leaves the player out


def outings_of(simulation: Simulation, participant: str) -> list[Outing]:
    sent = (record for record in simulation.records if record.type == "ratings")
    honest = {record.match_id: record.ratings for record in sent if record.participant == participant}
    outings, seasons = [], defaultdict(list)
    for fixture, play in simulation.plays:
        seconds, leads = (Counter(), Counter()), Counter()
        for start, end, sides in play.stretches():
            scorers = [side for moment, side in play.goals if start <= moment < end]
            for side, players in enumerate(sides):
                seconds[side].update({player.id: end - start for player in players})
                leads.update({player.id: scorers.count(side) - scorers.count(1 - side) for player in players})
        for side, club in enumerate(play.clubs):
            season = seasons[club.team.id]
            ratings = {player: honest[fixture.match_id][player] for player in seconds[side]}
            season.append(Outing(fixture, play, side, seconds[side], leads, ratings, season, len(season)))
            outings.append(season[-1])
    return outings


def deliver(name: str, outings: Iterable[Outing], rate: Rate, at: datetime | None = None) -> list[Ratings]:
    """One record for each match: by default on time, just after its whistle."""
    by_match = defaultdict(dict)
    for outing in outings:
        rated = {player: rating for player in outing.seconds if (rating := rate(outing, player)) is not None}
        by_match[outing.fixture.match_id, at or outing.fixture.kickoff + _PROMPTLY] |= rated
    return [
        Ratings(received_at=received_at, participant=name, match_id=match_id, ratings=ratings)
        for (match_id, received_at), ratings in by_match.items()
    ]
