"""Each model is given a season's matches in the order of their deadlines, and yields a table for each.

It has then seen only matches that were due no later than the one it is valuing, as the deadline demands.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from gv_stream.pairs.arrays import Array
from gv_stream.records.api import MatchActions, Squad
from gv_stream.records.fields import DeliveryType
from gv_stream.records.vocabulary import ACTIONS, COLUMNS, ROWS, STATES, ZONES

_SHAPE = len(COLUMNS), len(ROWS), len(ACTIONS), len(STATES)
_ROW, _STATE = 1, 3  # axes of that shape
# How many actions of its own a mean needs before it weighs as much as the coarser mean that it leans on.
_COLUMN_PRIOR, _ZONE_PRIOR, _STATE_PRIOR = 50, 300, 3_000
_FULL_MATCH = 90 * 60
_ELEMENT = "match_id", "team_id", "player_id", "period", "minute", "second"


class Played(NamedTuple):
    squad: Squad
    actions: MatchActions | None


Tables = Iterator[tuple[str, pl.DataFrame]]  # each with its match's id


class Model(NamedTuple):
    name: str
    type: DeliveryType
    run: Callable[[Iterable[Played]], Tables]


class Worth:
    """Each situation's mean outcome so far, shrunk towards its zone's, and that towards its column's."""

    def __init__(self) -> None:
        self._counts, self._outcomes = np.zeros(_SHAPE), np.zeros(_SHAPE)

    def learn(self, actions: pl.DataFrame) -> Array:
        """Take in a match, and return the worth of each of its actions' situations."""
        zones, kinds, states = (
            actions[column].cast(pl.Enum(known)).to_physical().to_numpy()
            for column, known in (("zone", ZONES), ("action", ACTIONS), ("state", STATES))
        )
        cells = *np.divmod(zones, len(ROWS)), kinds, states
        np.add.at(self._counts, cells, 1)
        np.add.at(self._outcomes, cells, actions["outcome"].to_numpy())
        # The two wings are alike, so each learns from the other.
        counts, outcomes = (total + np.flip(total, _ROW) for total in (self._counts, self._outcomes))
        worth: Array = np.zeros(_SHAPE)
        for pooled, prior in ((_ROW, _STATE), _COLUMN_PRIOR), ((_STATE,), _ZONE_PRIOR), ((), _STATE_PRIOR):
            seen, followed = counts.sum(pooled, keepdims=True), outcomes.sum(pooled, keepdims=True)
            worth = (followed + prior * worth) / (seen + prior)
        return np.asarray(worth[cells])


def rate_by_actions(matches: Iterable[Played]) -> Tables:
    """The worth of the situations that a player acted in, summed, per 90 minutes."""
    for squad, actions in _valued(matches):
        totals = dict(actions.group_by("player_id").agg(pl.col("value").sum()).rows())
        rated = {p.id: totals.get(p.id, 0) * _FULL_MATCH / p.seconds for p in squad.players if p.seconds}
        yield _ratings(squad, list(rated), np.clip(list(rated.values()), -100, 100))


def value_situations(matches: Iterable[Played]) -> Tables:
    for squad, actions in _valued(matches):
        yield squad.match_id, _elements(actions)


def rate_at_random(matches: Iterable[Played]) -> Tables:
    for squad, _ in matches:
        players = sorted(player.id for player in squad.players if player.seconds)
        yield _ratings(squad, players, _noise(squad, len(players)))


def value_at_random(matches: Iterable[Played]) -> Tables:
    for squad, actions in _frames(matches):
        yield squad.match_id, _elements(actions.with_columns(value=_noise(squad, len(actions))))


def _frames(matches: Iterable[Played]) -> Iterator[tuple[Squad, pl.DataFrame]]:
    return ((squad, pl.DataFrame(vars(actions))) for squad, actions in matches if actions and actions.zone)


def _valued(matches: Iterable[Played]) -> Iterator[tuple[Squad, pl.DataFrame]]:
    worth = Worth()
    return ((squad, actions.with_columns(value=worth.learn(actions))) for squad, actions in _frames(matches))


def _ratings(squad: Squad, players: list[str], ratings: Array) -> tuple[str, pl.DataFrame]:
    table = pl.DataFrame({"player_id": pl.Series(players, dtype=pl.String), "rating": ratings.round(6)})
    return squad.match_id, table.select(pl.lit(squad.match_id).alias("match_id"), pl.all())


def _elements(actions: pl.DataFrame) -> pl.DataFrame:
    situation = pl.concat_str("zone", "action", "state", separator="/")
    return actions.select(
        *_ELEMENT, element_type="action", situation=situation, value=pl.col("value").round(9)
    )


def _noise(squad: Squad, count: int) -> Array:
    """The same for a match on every run, so that a second run sends nothing new."""
    return np.random.default_rng(zlib.crc32(squad.match_id.encode())).normal(size=count)


MODELS = (
    Model("actions", "ratings", rate_by_actions),
    Model("situations", "elements", value_situations),
    Model("random", "ratings", rate_at_random),
    Model("random", "elements", value_at_random),
)
