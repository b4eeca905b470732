"""The closed vocabulary of situations, `zone/action/state`. Stored records hold its indexes."""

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
