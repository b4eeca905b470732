"""Simulated providers of elements, each of a known worth. They value the arena's own actions."""

from typing import NamedTuple

import numpy as np

from gv_stream.pairs.arrays import Array
from gv_stream.pairs.rounding import BILLION
from gv_stream.records.packed import ACTION_ROW, ELEMENT_ROW
from gv_stream.simulator.actions import true_worth


class ElementEntrant(NamedTuple):
    """Values an action as `insight` x its true worth + `hindsight` x its outcome, plus errors."""

    name: str
    knows: str
    insight: float = 1.0
    hindsight: float = 0.0
    lasting_error: float = 0.0  # about each zone and action
    fresh_error: float = 0.0
    sees: float = 1.0  # the share of actions

    def beliefs(self, random: np.random.Generator) -> Array:
        """By [zone, action]."""
        worth = true_worth()
        return self.insight * worth + random.normal(0, self.lasting_error, worth.shape)

    def value(
        self, actions: Array, states: Array, outcomes: Array, beliefs: Array, random: np.random.Generator
    ) -> Array:
        """Rows of `ELEMENT_ROW`, from those of `ACTION_ROW` with their true states and outcomes."""
        rows = np.zeros(len(actions), ELEMENT_ROW)
        for column in ACTION_ROW.names or ():
            rows[column] = actions[column]
        values = beliefs[actions["zone"], actions["action"]] + self.hindsight * outcomes
        if self.fresh_error:
            values += random.normal(0, self.fresh_error, len(rows))
        rows["state"], rows["value"] = states, np.rint(values * BILLION)
        return rows if self.sees == 1 else rows.compress(random.random(len(rows)) < self.sees)


ELEMENT_ENTRANTS = (
    ElementEntrant("seer", "knows every situation's true worth"),
    ElementEntrant(
        "surveyor",
        "sees worth through noise, and misses one action in ten",
        lasting_error=0.004,
        fresh_error=0.01,
        sees=0.9,
    ),
    ElementEntrant("mirror", "copies the outcomes, after the match", insight=0, hindsight=1),
)
