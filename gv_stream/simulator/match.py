"""One simulated match: who is picked, who comes on, who is sent off, and the goals that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import exp
from typing import Any, NamedTuple

import numpy as np

from gv_stream.football.clock import SECOND_HALF_STARTS, Axis
from gv_stream.records.events import (
    Event,
    Goal,
    Lineup,
    PeriodEnd,
    Role,
    SendingOff,
    SheetPlayer,
    Substitution,
)
from gv_stream.records.models import Team

# For each role: how many are in a squad, in the eleven, and on the bench.
SHAPE: dict[Role, tuple[int, int, int]] = {"GK": (2, 1, 1), "DF": (8, 4, 2), "MF": (8, 4, 2), "FW": (5, 2, 2)}
_GOALS_A_SECOND = 1.25 / (95 * 60)
_HOME_ADVANTAGE = 0.13  # like every strength here, in the logarithm of the scoring rate
_QUALITY_WEIGHT = 0.09
_MISSING_PLAYER = 0.45
_COACH_DOUBT = 1.3  # the noise in a coach's view of quality, which rotates the squad
_SENDING_OFF_CHANCE = 0.08


class Player(NamedTuple):
    id: str
    role: Role
    quality: float


class Club(NamedTuple):
    team: Team
    squad: list[Player]


class Move(NamedTuple):
    moment: int  # on the axis
    side: int
    off: Player
    on: Player | None  # None for a sending-off


@dataclass
class Play:
    clubs: tuple[Club, Club]
    axis: Axis
    starters: list[list[Player]] = field(default_factory=list)
    benches: list[list[Player]] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)  # in order
    goals: list[tuple[int, int]] = field(default_factory=list)  # moment and side, in order

    @property
    def players(self) -> list[Player]:
        """Everybody who got on the pitch."""
        return self.starters[0] + self.starters[1] + [move.on for move in self.moves if move.on]

    def stretches(self) -> Iterator[tuple[int, int, list[list[Player]]]]:
        """The start, the end and the two sides of each stretch with no change in it."""
        sides = [list(starters) for starters in self.starters]
        cuts = [0, *(move.moment for move in self.moves), self.axis.length]
        for (start, end), move in zip(pairwise(cuts), [*self.moves, None], strict=True):
            yield start, end, sides
            if move:
                sides[move.side].remove(move.off)
                sides[move.side] += [move.on] if move.on else []

    def clock(self, moments: Any) -> tuple[Any, Any]:
        """The period and the scoreboard's clock of one moment or of an array of them."""
        second_half = moments >= self.axis.half_time
        return 1 + second_half, moments + second_half * (SECOND_HALF_STARTS - self.axis.half_time)


def play_match(home: Club, away: Club, random: np.random.Generator) -> Play:
    stoppages = random.integers((20, 120), (240, 360)).tolist()
    play = Play((home, away), Axis(45 * 60 + stoppages[0], 90 * 60 + stoppages[1]))
    for side, club in enumerate(play.clubs):
        _pick(play, club, random)
        play.moves += _moves(play, side, random)
    play.moves.sort(key=lambda move: move.moment)
    for start, end, sides in play.stretches():
        home_side, away_side = (
            sum(_QUALITY_WEIGHT * player.quality + _MISSING_PLAYER for player in side) for side in sides
        )
        edge = (home_side - away_side) / 2 + _HOME_ADVANTAGE
        for side, sign in enumerate((1, -1)):
            goals = random.poisson(_GOALS_A_SECOND * exp(sign * edge) * (end - start))
            play.goals += [(int(random.integers(start, end)), side) for _ in range(goals)]
    play.goals.sort()
    return play


def events_of(play: Play) -> list[tuple[int, Event]]:
    """Each event with its moment, in order."""

    def at(moment: int) -> dict[str, Any]:
        period, clock = play.clock(moment)
        return {"id": f"e{len(events)}", "period": period, "minute": clock // 60, "second": clock % 60}

    teams = [club.team.id for club in play.clubs]
    events: list[tuple[int, Event]] = []
    for team, starters, bench in zip(teams, play.starters, play.benches, strict=True):
        sheet = [
            SheetPlayer(
                id=player.id, name=f"Player {player.id}", starting=index < len(starters), role=player.role
            )
            for index, player in enumerate(starters + bench)
        ]
        events.append((0, Lineup(id=f"e{len(events)}", team_id=team, players=sheet)))
    for moment, side, off, on in play.moves:
        who: dict[str, Any] = at(moment) | {"team_id": teams[side], "player_id": off.id}
        events.append((moment, Substitution(**who, replacement_id=on.id) if on else SendingOff(**who)))
    for moment, side in play.goals:
        events.append((moment, Goal(**at(moment), team_id=teams[side])))
    away_goals = sum(side for _, side in play.goals)
    for period, clock in enumerate(play.axis, start=1):
        score = (len(play.goals) - away_goals, away_goals) if period == 2 else None
        whistle = PeriodEnd(
            id=f"end{period}", period=period, minute=clock // 60, second=clock % 60, score=score
        )
        events.append((play.axis.at(period, clock), whistle))
    return sorted(events, key=lambda event: event[0])


def _pick(play: Play, club: Club, random: np.random.Generator) -> None:
    qualities = np.array([player.quality for player in club.squad])
    views = qualities + random.normal(0, _COACH_DOUBT, len(qualities))
    in_favour = [club.squad[index] for index in np.argsort(-views).tolist()]
    starters, bench = [], []
    for role, (_, starting, waiting) in SHAPE.items():
        players = [player for player in in_favour if player.role == role]
        starters += players[:starting]
        bench += players[starting : starting + waiting]
    play.starters.append(starters)
    play.benches.append(bench)


def _moves(play: Play, side: int, random: np.random.Generator) -> list[Move]:
    """Up to three like-for-like substitutions after the break, and now and then a red card."""
    # The first starter is the keeper, who always stays on.
    *leaving, carded = (play.starters[side][index] for index in 1 + random.permutation(10)[:4])
    moments = random.integers(play.axis.half_time, play.axis.length - 60, len(leaving)).tolist()
    bench, moves = list(play.benches[side]), []
    for moment, off in zip(moments, leaving, strict=True):
        if on := next((player for player in bench if player.role == off.role), None):
            bench.remove(on)
            moves.append(Move(moment, side, off, on))
    if random.random() < _SENDING_OFF_CHANCE:
        moves.append(Move(int(random.integers(600, play.axis.length)), side, carded, None))
    return moves
