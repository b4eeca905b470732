import json

import pytest

from tests.conftest import run_gv
from tests.expected import assert_as_expected, expected_weeks


@pytest.mark.parametrize("index", range(2))
def test_a_real_season_gives_the_expected_boards(data, index):
    expected = expected_weeks(data, "season")[index]
    ratings = [part for name in ("vaep", "xt") for part in ("--ratings", f"{name}={data}/{name}-ratings.csv")]
    week = ["--week", expected["week"]] if index == 0 else []
    board = json.loads(run_gv("rehearse", data / "season.jsonl", *ratings, *week, "--json").stdout)
    assert board["week"] == expected["week"]
    assert_as_expected(board, expected)


@pytest.mark.parametrize("index", range(3))
def test_an_untidy_season_gives_the_expected_boards(data, index):
    expected = expected_weeks(data, "untidy")[index]
    done = run_gv("rehearse", data / "untidy.jsonl", "--week", expected["week"], "--json")
    assert_as_expected(json.loads(done.stdout), expected)
