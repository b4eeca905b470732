"""A simulated season's calendar, played out as records in the order that an arena would get them."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import numpy as np

from gv_stream.records.models import Actions, Deadline, Elements, Events, Fixture, Ratings, Record, Team
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings
from gv_stream.simulator.actions import actions_of, states_and_outcomes
from gv_stream.simulator.entrants import ENTRANTS, Entrant
from gv_stream.simulator.match import SHAPE, Club, Play, Player, events_of, play_match
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS, ElementEntrant

FIRST_SATURDAY = datetime(2021, 8, 14, 12, tzinfo=UTC)
_MIDWEEK_EVERY = 6  # rounds
_CLUB_SPREAD, _PLAYER_SPREAD = 0.45, 1.0
_FULL_TIME = timedelta(hours=2)
Plays = list[tuple[Fixture, Play]]


@dataclass
class Simulation:
    records: list[Record] = field(default_factory=list)
    plays: Plays = field(default_factory=list)  # the truth behind them


def simulate(
    seed: int,
    *,
    leagues: int = 3,
    clubs: int = 20,
    rounds: int | None = None,
    entrants: Sequence[Entrant] = ENTRANTS,
    element_entrants: Sequence[ElementEntrant] = ELEMENT_ENTRANTS,
    actions: bool = True,
    leagues_with_actions: int | None = None,
    event_by_event: bool = False,
    start: datetime = FIRST_SATURDAY,
    squads_seed: int | None = None,
    drift: float = 0.0,
    report: Report = quietly,
) -> Simulation:
    """By default everybody meets home and away. The football does not depend on who enters.

    Element entrants value the arena's actions, so a league with no actions has no elements either.
    Seasons with one `squads_seed` have the same players. `drift` is how far quality moves in a match.
    """
    simulation = Simulation()
    for league in range(leagues):
        report("Playing the season", league, leagues)
        random = _random(seed, f"league {league}")
        squads = random if squads_seed is None else _random(squads_seed, f"squads {league}")
        teams = [_club(league * clubs + number + 1, squads) for number in range(clubs)]
        for kickoff, home, away in _calendar(teams, rounds or 2 * (clubs - 1), start, random):
            fixture = Fixture(
                received_at=kickoff - timedelta(days=7),
                match_id=f"m{len(simulation.plays) + 1}",
                season=f"{start.year}/{(start.year + 1) % 100:02}",
                competition=f"League {league + 1}",
                kickoff=kickoff,
                home=home.team,
                away=away.team,
            )
            play = play_match(home, away, random)
            simulation.plays.append((fixture, play))
            simulation.records += _football(fixture, play, event_by_event)
            if drift:
                _change_form(home, drift, random)
                _change_form(away, drift, random)
    if actions:
        plays = simulation.plays[: len(simulation.plays) * (leagues_with_actions or leagues) // leagues]
        touches = list(_actions(plays, _random(seed, "actions")))
        simulation.records += [*touches, *_elements(plays, touches, element_entrants, seed)]
    for entrant in entrants:
        simulation.records += _ratings(simulation.plays, entrant, _random(seed, f"entrant {entrant.name}"))
    simulation.records.sort(key=lambda record: record.received_at or start)
    return simulation


def _random(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def _club(number: int, random: np.random.Generator) -> Club:
    roles = [role for role, (in_squad, _, _) in SHAPE.items() for _ in range(in_squad)]
    qualities = random.normal(random.normal(0, _CLUB_SPREAD), _PLAYER_SPREAD, len(roles)).tolist()
    squad = [Player(f"p{number}-{i + 1}", role, qualities[i]) for i, role in enumerate(roles)]
    return Club(Team(id=f"c{number}", name=f"Club {number}"), squad)


def _change_form(club: Club, drift: float, random: np.random.Generator) -> None:
    """Each player's quality takes a step, and is pulled back enough that squads do not spread out."""
    kept = (1 - (drift / _PLAYER_SPREAD) ** 2) ** 0.5
    qualities = np.array([player.quality for player in club.squad])
    steps = random.normal(0, drift, len(qualities))
    moved = qualities.mean() + kept * (qualities - qualities.mean()) + steps - steps.mean()
    club.squad[:] = [p._replace(quality=q) for p, q in zip(club.squad, moved.tolist(), strict=True)]


def _calendar(
    clubs: list[Club], rounds: int, saturday: datetime, random: np.random.Generator
) -> Iterator[tuple[datetime, Club, Club]]:
    """A round robin. A midweek round kicks off before the weekend's deadlines, as real ones do."""
    for number in range(rounds):
        midweek = number % _MIDWEEK_EVERY == _MIDWEEK_EVERY - 1
        first_kickoff = saturday - timedelta(days=3, hours=18) if midweek else saturday
        turn = number % (len(clubs) - 1)
        circle = [clubs[0], *clubs[1 + turn :], *clubs[1 : 1 + turn]]
        for place in range(len(clubs) // 2):
            home, away = circle[place], circle[-1 - place]
            if number % 2:
                home, away = away, home
            later = timedelta(days=int(random.integers(2)), hours=int(random.integers(2 if midweek else 7)))
            yield first_kickoff + later, home, away
        saturday += timedelta(days=0 if midweek else 7)


def _football(fixture: Fixture, play: Play, event_by_event: bool) -> Iterator[Record]:
    match_id, kickoff = fixture.match_id, fixture.kickoff
    yield fixture
    due_at = kickoff + timedelta(hours=Settings().deadline_hours)
    yield Deadline(received_at=fixture.received_at, match_ids=[match_id], due_at=due_at)
    events = events_of(play)
    if event_by_event:
        for moment, event in events:
            yield Events(received_at=kickoff + timedelta(seconds=moment), match_id=match_id, events=[event])
    else:
        yield Events(received_at=kickoff + _FULL_TIME, match_id=match_id, events=[e for _, e in events])


def _actions(plays: Plays, random: np.random.Generator) -> Iterator[Actions]:
    for fixture, play in plays:
        yield Actions(
            received_at=fixture.kickoff + _FULL_TIME,
            match_id=fixture.match_id,
            teams=[fixture.home.id, fixture.away.id],
            players=[player.id for player in play.players],
            rows=actions_of(play, random).tobytes(),
        )


def _elements(
    plays: Plays, touches: list[Actions], entrants: Sequence[ElementEntrant], seed: int
) -> Iterator[Elements]:
    if not entrants:
        return
    randoms = [_random(seed, f"element entrant {entrant.name}") for entrant in entrants]
    beliefs = [entrant.beliefs(random) for entrant, random in zip(entrants, randoms, strict=True)]
    for (fixture, play), actions in zip(plays, touches, strict=True):
        truth = states_and_outcomes(play, actions.table)
        for entrant, belief, random in zip(entrants, beliefs, randoms, strict=True):
            yield Elements(
                received_at=_delivered_at(fixture, random),
                participant=entrant.name,
                match_id=fixture.match_id,
                teams=actions.teams,
                players=actions.players,
                element_types=["action"],
                rows=entrant.value(actions.table, *truth, belief, random).tobytes(),
            )


def _delivered_at(fixture: Fixture, random: np.random.Generator) -> datetime:
    return fixture.kickoff + timedelta(hours=int(random.integers(3, 72)))


def _ratings(plays: Plays, entrant: Entrant, random: np.random.Generator) -> Iterator[Ratings]:
    errors: dict[str, float] = {}
    for fixture, play in plays:
        if random.random() < entrant.delivers:
            yield Ratings(
                received_at=_delivered_at(fixture, random),
                participant=entrant.name,
                match_id=fixture.match_id,
                ratings=entrant.rate(play, errors, random),
            )
