"""The element board on real seasons, against counts made with exact fractions."""

import json

import pytest

import gv_stream

FILES = {
    "season": {"vaep": "vaep-elements.parquet", "xt": "xt-elements.parquet"},
    "untidy": {"untidy": "untidy-elements.parquet"},
}


def assert_holds(got, expected):
    for name, wanted in expected.items():
        if isinstance(wanted, dict):
            assert_holds(got[name], wanted)
        elif name == "interval":
            assert got[name] == pytest.approx(wanted, abs=(wanted[1] - wanted[0]) / 10)
        else:
            assert got[name] == (pytest.approx(wanted, abs=1e-9) if isinstance(wanted, float) else wanted)


@pytest.mark.parametrize("season", FILES)
@pytest.mark.parametrize("week", [-2, -1])
@pytest.mark.parametrize("method", ["centred-v1", "halves-v2"])
def test_every_count_is_exact_and_every_interval_close(data, season, week, method):
    weeks = json.loads((data / f"{season}-expected.json").read_text())
    expected = weeks[week]
    board = gv_stream.rehearse(
        data / f"{season}.jsonl",
        elements={name: data / file for name, file in FILES[season].items()},
        actions=data / "actions.parquet",
        week=expected["week"],
        settings={"element_interval_method": method},
        warn=lambda _: None,
    )
    rows = {row["participant"]: row for row in board.model_dump(mode="json")["element"]}
    assert rows.keys() == FILES[season].keys()
    for row in expected["element"]:
        assert_holds(rows[row["participant"]], row)
