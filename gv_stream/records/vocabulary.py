"""The closed vocabulary of situations, `zone/action/state`. Stored records hold its indexes."""

from itertools import product
from typing import Final

VERSION: Final = "v0"
ANY = "*"
COLUMNS = "abcdefgh"  # from the acting side's own goal
ROWS = "123456"  # from its right touchline
ZONES = tuple(column + row for column in COLUMNS for row in ROWS)
ACTIONS = (
    "pass", "cross", "carry", "shot", "set_piece", "duel", "interception", "clearance", "keeping", "other",
)  # fmt: skip
STATES = ("-2", "-1", "0", "+1", "+2")

# A label's number is its place in `LABELS`. `*` comes last in each part.
PARTS = ((*ZONES, ANY), (*ACTIONS, ANY), (*STATES, ANY))
SHAPE = tuple(map(len, PARTS))
LABELS = tuple(map("/".join, product(*PARTS)))
ANY_ZONE, ANY_ACTION, ANY_STATE = len(ZONES), len(ACTIONS), len(STATES)
