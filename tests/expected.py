"""Comparing a board's player and coach rows with the answers that come with a real season."""

import json

import pytest


def expected_weeks(data, name):
    return json.loads((data / f"{name}-expected.json").read_text())


def assert_as_expected(board, expected, *, intervals=True):
    for part in "player", "coach":
        rows = {row["participant"]: row for row in board[part]}
        assert rows.keys() == {row["participant"] for row in expected[part]}
        for wanted in expected[part]:
            row = rows[wanted["participant"]]
            for name in wanted.keys() - {"interval", "skill", "somers_d"}:
                assert row[name] == wanted[name]
            assert (row["skill"], row["somers_d"]) == pytest.approx(
                (wanted["skill"], wanted["somers_d"]), abs=1e-9
            )
            if intervals:  # from other draws, so each end agrees to a tenth of the width
                low, high = wanted["interval"] or (0, 0)
                assert row["interval"] == pytest.approx(wanted["interval"], abs=(high - low) / 10)
