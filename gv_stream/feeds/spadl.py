"""socceraction's SPADL frames: their clock, their direction of play, and the score that their shots imply."""

from typing import Any

import polars as pl

from gv_stream.feeds.tables import Dialect, Fault, open_table
from gv_stream.records.problems import InputError, quoted

# In the order of SPADL's `type_id`.
SPADL_ACTIONS = {
    "pass": "pass",
    "cross": "cross",
    "throw_in": "set_piece",
    "freekick_crossed": "set_piece",
    "freekick_short": "set_piece",
    "corner_crossed": "set_piece",
    "corner_short": "set_piece",
    "take_on": "duel",
    "foul": "other",
    "tackle": "duel",
    "interception": "interception",
    "shot": "shot",
    "shot_penalty": "shot",
    "shot_freekick": "shot",
    "keeper_save": "keeping",
    "keeper_claim": "keeping",
    "keeper_punch": "keeping",
    "keeper_pick_up": "keeping",
    "clearance": "clearance",
    "bad_touch": "other",
    "non_action": "other",
    "dribble": "carry",
    "goalkick": "set_piece",
}
_RESULTS = ("fail", "success", "offside", "owngoal", "yellow_card", "red_card")
_PERIOD_STARTS = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}  # minutes; SPADL's clock starts again in each
_CALLED = {"match_id": "game_id", "period": "period_id", "x": "start_x", "y": "start_y"}
_SIDE = "match_id", "team_id"
_SHOT = pl.col("action").str.starts_with("shot") & (pl.col("result") != "owngoal")
_SHOOT_OUT = 5
_IN_PLAY = pl.col("period") < _SHOOT_OUT


def is_spadl(frame: Any) -> bool:
    return "time_seconds" in _columns(frame) and "start_x" in _columns(frame)


def read_spadl(frame: Any, length: float, width: float, left_to_right: bool) -> pl.DataFrame:
    """Row for row: an element's match, clock and type, and the `x`, `y`, `action` and `lead` to label."""
    rows = _read(frame)
    if not left_to_right:
        rows = _turned(rows, length, width)
    clock = (60 * pl.col("period").replace_strict(_PERIOD_STARTS) + pl.col("time_seconds")).cast(pl.Int64)
    rows = _with_lead(rows.with_columns(clock=clock))
    return rows.select(
        "match_id",
        "period",
        "x",
        "y",
        "action",
        "lead",
        minute=pl.col("clock") // 60,
        second=pl.col("clock") % 60,
        element_type=pl.lit("action"),
    )


def _columns(frame: Any) -> list[str]:
    return (
        frame.collect_schema().names()
        if isinstance(frame, pl.LazyFrame)
        else list(getattr(frame, "columns", []))
    )


def _read(frame: Any) -> pl.DataFrame:
    named = {"action": ("type", list(SPADL_ACTIONS)), "result": ("result", list(_RESULTS))}
    called = _CALLED | {
        column: f"{theirs}_name" if f"{theirs}_name" in _columns(frame) else f"{theirs}_id"
        for column, (theirs, _) in named.items()
    }
    wanted = [*called, "team_id", "time_seconds"]
    with open_table(frame, "the SPADL actions", wanted, dialect=Dialect(called)) as table:
        for column in (*_SIDE, *named):
            table.read_ids(column)
        for column in ("x", "y"):
            table.read_numbers(column)
        table.read_numbers("period", 1, _SHOOT_OUT)
        table.read_numbers("time_seconds", 0)
        names = {c: {str(n): name for n, name in enumerate(known)} for c, (_, known) in named.items()}
        rows = table.read(table.stored).with_columns(pl.col(c).replace(names[c]) for c in named).collect()
        for column, (_, known) in named.items():
            cause = f"{called[column]} {{}} is not SPADL's"
            table.faults.append(
                Fault(~pl.col(column).is_in(known), column, cause, "give plain SPADL, not atomic")
            )
        table.check(rows)
    return rows.with_columns(pl.col("period").cast(pl.Int64))


def _turned(rows: pl.DataFrame, length: float, width: float) -> pl.DataFrame:
    """With every side playing left to right. As converted, the away side plays the other way."""
    defends = pl.col("action").str.contains("^keeper|^goalkick|^clearance")
    votes = (_SHOT.cast(pl.Int64) - defends.cast(pl.Int64)) * (pl.col("x") - length / 2).sign()
    rows = rows.with_columns(rightwards=(votes * _IN_PLAY).sum().over(_SIDE))
    for match_id, team_id in rows.filter(pl.col("rightwards") == 0).select(_SIDE).head(1).rows():
        cause = (
            f"no shot or goalkeeping shows which way team {quoted(team_id)} plays in game {quoted(match_id)}"
        )
        mend = "give whole games, or turn them with play_left_to_right and pass left_to_right=True"
        raise InputError.of("the SPADL actions", cause, mend)
    return rows.with_columns(
        pl.when(pl.col("rightwards") > 0).then(column).otherwise(size - pl.col(column)).alias(column)
        for column, size in (("x", length), ("y", width))
    )


def _with_lead(rows: pl.DataFrame) -> pl.DataFrame:
    """A goal moves the lead from the next whole second on. Those of a shoot-out never do."""
    view = pl.when(pl.col("team_id") == pl.col("team_id").min().over("match_id")).then(1).otherwise(-1)
    goal, own_goal = _SHOT & (pl.col("result") == "success"), pl.col("result") == "owngoal"
    scored = goal.cast(pl.Int64) - own_goal.cast(pl.Int64)
    second = ["match_id", "period", "clock"]
    rows = rows.with_columns(view=view)
    leads = (
        rows.group_by(second)
        .agg(goals=(scored * pl.col("view") * _IN_PLAY).sum())
        .sort(second)
        .with_columns(lead=pl.col("goals").cum_sum().over("match_id") - pl.col("goals"))
    )
    return rows.join(leads, on=second, maintain_order="left").with_columns(pl.col("lead") * pl.col("view"))
