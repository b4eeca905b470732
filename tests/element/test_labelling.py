"""The helper that labels a frame of actions."""

import pandas as pd
import polars as pl
import pytest

from gv_stream import InputError, label_actions
from gv_stream.feeds.element_tables import read_elements
from gv_stream.feeds.spadl import SPADL_ACTIONS

# As socceraction converts a game: home, team 1, plays left to right, and away the other way.
GAME = [
    (1, 3.2, 1, 52.5, 34.0, "pass", "success", "e4/pass/0"),
    (1, 60.1, 1, 100.0, 30.0, "shot", "success", "h3/shot/0"),
    (1, 60.9, 2, 104.0, 30.0, "keeper_save", "fail", "a4/keeping/0"),
    (1, 61.0, 2, 50.0, 1.0, "dribble", "success", "e6/carry/-1"),
    (2, 10.0, 2, 100.0, 60.0, "bad_touch", "owngoal", "a1/other/-1"),
    (2, 70.5, 2, 11.0, 34.0, "shot_penalty", "fail", "h4/shot/-2"),
    (2, 80.0, 1, 94.0, 34.0, "shot_freekick", "success", "h4/shot/+2"),
    (2, 99.0, 1, 5.0, 0.0, "goalkick", "success", "a1/set_piece/+2"),
]
COLUMNS = [
    "period_id",
    "time_seconds",
    "team_id",
    "start_x",
    "start_y",
    "type_name",
    "result_name",
    "expected",
]


def spadl():
    return pd.DataFrame(GAME, columns=COLUMNS, index=range(80, 0, -10)).assign(game_id=7, player_id=5.0)


def test_a_spadl_frame_is_labelled_as_it_comes():
    labelled = label_actions(spadl())
    assert labelled["situation"].tolist() == labelled["expected"].tolist()
    assert labelled.iloc[5][["period", "minute", "second"]].tolist() == [2, 46, 10]
    assert labelled[spadl().columns].equals(spadl())


def test_ids_serve_as_well_as_names_and_polars_as_well_as_pandas():
    game = spadl()
    game["type_id"] = game.pop("type_name").map(list(SPADL_ACTIONS).index)
    game["result_id"] = game.pop("result_name").map(["fail", "success", "offside", "owngoal"].index)
    games = pl.from_pandas(pd.concat([game, game.assign(game_id=8)])).reverse()
    assert label_actions(games)["situation"].to_list() == games["expected"].to_list()


@pytest.mark.parametrize("said", [False, True])
def test_a_frame_that_is_already_turned_is_not_turned_again(said):
    game = spadl()
    away = game["team_id"] == 2
    game.loc[away, ["start_x", "start_y"]] = [105, 68] - game.loc[away, ["start_x", "start_y"]]
    assert label_actions(game, left_to_right=said)["situation"].tolist() == game["expected"].tolist()


def test_a_direction_that_nothing_shows_is_not_guessed():
    with pytest.raises(InputError, match="which way team '1' plays in game '7'"):
        label_actions(spadl().head(1))


def test_with_values_a_labelled_spadl_frame_is_a_table_of_elements():
    ((_, record),) = read_elements(label_actions(spadl()).assign(value=0.1), "p", {"7": ("1", "2")})
    assert (len(record.table), record.players) == (len(GAME), ["5"])


def test_a_plain_frame_is_labelled_from_coordinates_action_and_lead():
    plain = pl.DataFrame(
        {"px": [0, 50, 100], "y": [0, 50, 101], "action": ["duel", "dribble", "shot"], "lead": [-3, 0, 1]}
    )
    labelled = label_actions(plain, length=100, width=100, columns={"x": "px"})
    assert labelled["situation"].to_list() == ["a1/duel/-2", "e4/carry/0", "h6/shot/+1"]


@pytest.mark.parametrize(
    ("cell", "said"),
    [({"x": None}, "x is empty"), ({"x": 900}, "out of range"), ({"action": "goal"}, "action is 'goal'")],
)
def test_what_cannot_be_labelled_is_refused(cell, said):
    with pytest.raises(InputError, match=said):
        label_actions(pl.DataFrame([{"x": 1, "y": 1, "action": "pass", "lead": 0} | cell]))
