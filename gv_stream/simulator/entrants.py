"""Simulated providers of ratings, each of a known worth."""

from typing import NamedTuple

import numpy as np

from gv_stream.simulator.match import Play


class Entrant(NamedTuple):
    """Rates a player as `insight` x his quality, plus a lasting error and a fresh one in each match."""

    name: str
    knows: str
    insight: float = 1.0
    lasting_error: float = 0.0
    fresh_error: float = 0.0
    delivers: float = 1.0  # the share of matches

    def rate(self, play: Play, errors: dict[str, float], random: np.random.Generator) -> dict[str, float]:
        """`errors` keeps this entrant's lasting error about each player."""
        players = play.players
        for player in players:
            if player.id not in errors:
                errors[player.id] = random.normal(0, self.lasting_error)
        views = np.array([self.insight * player.quality + errors[player.id] for player in players])
        ratings = (6.5 + (views + random.normal(0, self.fresh_error, len(players))) / 2).round(2)
        return dict(zip([player.id for player in players], ratings.tolist(), strict=True))


ENTRANTS = (
    Entrant("oracle", "knows every player's true quality"),
    Entrant(
        "scout",
        "sees quality through noise, and misses a few matches",
        lasting_error=0.8,
        fresh_error=2.0,
        delivers=0.95,
    ),
    Entrant("pundit", "holds strong opinions that are mostly wrong", lasting_error=4.0, fresh_error=1.0),
    Entrant("dice", "knows nothing", insight=0, fresh_error=1.0),
)
