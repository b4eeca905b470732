"""Tables of elements and actions: what is read from them, and how a bad one is refused."""

import gzip
import json
import re
from pathlib import Path

import polars as pl
import pytest

import gv_stream
from gv_stream.feeds import batches, named_tables
from gv_stream.feeds.element_rules import nearest_label
from gv_stream.feeds.element_tables import read_actions, read_elements
from gv_stream.feeds.record_files import write_records
from gv_stream.feeds.tables import Dialect
from gv_stream.records.packed import MAX_ROWS
from gv_stream.records.parse import MAX_RECORD_BYTES, dump_record
from gv_stream.records.problems import InputError
from gv_stream.records.vocabulary import LABELS, PARTS
from tests.conftest import run_gv
from tests.element.seasons import of_type, small

TEAMS = {"1": ("10", "20"), "2": ("20", "30")}
FOOTBALL = [record for record in small() if record.type not in ("actions", "elements")]


def frame(size=4, **columns):
    rows = {
        "match_id": "1",
        "team_id": "20",
        "player_id": "7",
        "period": 1,
        "minute": 3,
        "second": 2.5,
        "element_type": "action",
        "situation": "h3/shot/-1",
        "value": 0.25,
    } | columns
    return pl.DataFrame({name: c if isinstance(c, list) else [c] * size for name, c in rows.items()})


def table_of(records):
    rows = []
    for record in records:
        for team, player, period, clock, zone, action, *rest in record.table.tolist():
            row = {
                "match_id": record.match_id,
                "team_id": record.teams[team],
                "player_id": record.players[player],
            }
            row |= {"period": period, "minute": clock // 60, "second": clock % 60}
            row |= {"zone": PARTS[0][zone], "action": PARTS[1][action]}
            if rest:
                label = f"{row.pop('zone')}/{row.pop('action')}/{PARTS[2][rest[0]]}"
                row |= {"element_type": "action", "situation": label, "value": rest[2] / 1e9}
            rows.append(row)
    return pl.DataFrame(rows)


@pytest.fixture(scope="module")
def tables():
    return table_of(of_type(small(), "elements", "surveyor")), table_of(of_type(small(), "actions"))


def records_of(source, dialect=None):
    return [record for _, record in read_elements(source, "p", TEAMS, dialect)]


def refusal(source):
    with pytest.raises(InputError) as error:
        read_elements(source, "p", TEAMS)
    return str(error.value)


def test_a_row_is_packed_as_it_was_written():
    (record,) = records_of(
        frame(
            2,
            player_id=["7", None],
            second=[59.99, 0.0],
            situation=["h3/shot/-1", "*/*/*"],
            value=[-1e4, 2.5e-9],
        )
    )
    assert (record.teams, record.players, record.element_types) == (["10", "20"], ["", "7"], ["action"])
    assert record.table.tolist() == [(1, 1, 1, 239, 44, 3, 1, 0, -(10**13)), (1, 0, 1, 180, 48, 10, 5, 0, 2)]


def test_values_are_rounded_from_their_decimals_half_to_even():
    (record,) = records_of(frame(3, value=[0.1234567895, 0.1234567885, 9999.0000000015]))
    assert record.table["value"].tolist() == [123_456_790, 123_456_788, 9_999_000_000_002]


def test_every_format_gives_the_same_records(tmp_path):
    rows = frame(match_id=["1", "2", "1", "2"], player_id=["7", "8", None, "9"], situation="a1/pass/+1")
    rows.write_parquet(tmp_path / "e.parquet")
    (tmp_path / "e.csv.gz").write_bytes(gzip.compress(rows.write_csv().encode()))
    (tmp_path / "de.csv").write_text(
        "Werte\n\n" + rows.write_csv(separator=";", decimal_comma=True) + ";;;;;;;;\n"
    )
    numeric = rows.with_columns(pl.col("match_id").cast(int), pl.col("player_id", "period").cast(float))
    categories = rows.with_columns(pl.col(pl.String).cast(pl.Categorical), pl.col("value").cast(pl.Float32))
    for source in (
        *tmp_path.iterdir(),
        rows.lazy(),
        rows.to_pandas(),
        numeric,
        numeric.to_pandas(),
        categories,
    ):
        assert records_of(source) == records_of(rows)


def test_a_match_is_whole_and_has_the_same_bytes_however_the_file_is_batched(monkeypatch):
    rows = frame(9, match_id=["1", "2", "1"] * 3, player_id=list("987654321"), minute=list(range(9)))
    apart = [records_of(rows.filter(match_id=match_id))[0] for match_id in TEAMS]
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    assert records_of(rows) == apart
    assert "row 9: team '30'" in refusal(rows.with_columns(team_id=pl.Series(["20"] * 8 + ["30"])))


def test_columns_and_ids_can_be_the_providers_own():
    theirs = frame(match_id="x", team_id="reds").rename({"value": "xT"})
    ids = {"match_id": {"x": "1"}, "team_id": {"reds": "20"}}
    assert records_of(theirs, Dialect({"value": "xT"}, ids)) == records_of(frame())


def test_rows_of_unknown_matches_are_counted_and_left_out():
    read = read_elements(frame(match_id=["9", "1", "9", "8"]), "p", TEAMS)
    assert ([place for place, _ in read], read.unknown) == (["the elements of p, row 2"], {"9": 2, "8": 1})
    assert "3 rows of 2 such matches" in read.warnings[0]
    assert "no match in it has a fixture" in refusal(frame(match_id="9"))


def test_a_refusal_has_the_count_and_the_first_rows_of_each_problem_and_the_nearest_label():
    rows = frame(
        30,
        situation=["h3/shoot/1"] * 25 + ["h3/shot/0"] * 5,
        team_id=["20"] * 28 + ["30", "99"],
        value=[0.1] * 29 + [float("nan")],
    )
    message = refusal(rows)
    assert (
        "row 1: situation 'h3/shoot/1' is not in the vocabulary; the nearest valid label is 'h3/shot/+1'"
        in message
    )
    assert "row 29: team '30' is not in this row's match" in message
    assert "row 30: value 'NaN' is not a number" in message
    assert sorted(re.findall(r"(\d+) rows? in all", message)) == ["1", "2", "25"]


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"value": 10_000.1}, "value '10000.1' is out of range"),
        ({"value": [0.1, None, 0.1, 0.1]}, "row 2: value is empty"),
        ({"value": [[0.1]] * 4}, "value holds List"),
        ({"minute": 3.5}, "minute '3.5' has a fraction"),
        ({"second": 60}, "second is '60'"),
        ({"period": 0}, "period '0' is out of range"),
        ({"team_id": ["20", "20", None, "20"]}, "row 3: team_id is empty"),
        ({"match_id": ["1", "1", "1", " "]}, "row 4: match_id is empty"),
        ({"situation": ["h3/shot/0", None] * 2}, "row 2: situation is empty"),
        ({"situation": "pass that led to a goal"}, "is not in the vocabulary"),
        ({"element_type": "x" * 129}, "element_type 'xxx"),
        ({"size": 0}, "has a header and no rows"),
        ({"size": 9, "period": 2}, "9 of 9 rows of period 2 are before minute 45"),
        ({"size": MAX_ROWS + 1}, "more rows than the limit of 15,000"),
        ({"size": 257, "player_id": list(map(str, range(257)))}, "has 257 values of player_id"),
        ({"size": 9, "situation": "a3/shot/0"}, "p: the pitch is the wrong way round: 9 of 9 shots"),
        (
            {"size": 12, "situation": ["a3/shot/0", "h3/shot/0"] * 6},
            "for some sides or halves the pitch is the wrong",
        ),
    ],
)
def test_a_bad_table_is_refused_by_name(columns, said):
    assert said in refusal(frame(**columns))


def test_a_missing_column_is_named():
    assert "no column is headed situation" in refusal(frame().drop("situation"))


@pytest.mark.parametrize("kind", ["parquet", "csv.gz"])
def test_a_file_that_is_cut_off_yields_nothing(tmp_path, kind):
    path, rows = tmp_path / f"e.{kind}", frame(500, value=[n / 7 for n in range(500)])
    rows.write_parquet(path) if kind == "parquet" else path.write_bytes(
        gzip.compress(rows.write_csv().encode())
    )
    path.write_bytes(path.read_bytes()[:-40])
    assert "damaged or cut short" in refusal(path)


@pytest.mark.parametrize(
    ("written", "nearest"),
    [
        ("H3/Shot/1", "h3/shot/+1"),
        ("j9/set piece/-4", "h6/set_piece/-2"),
        ("c2/passes", "c2/pass/*"),
        ("\u00b2/??/+-1", "*/*/-1"),
    ],
)
def test_the_nearest_label_is_valid(written, nearest):
    assert nearest_label(written) == nearest


def test_the_largest_match_fits_a_record():
    names = [f"{n:03}" + "\x01" * 125 for n in range(256)] * 59
    (record,) = records_of(frame(MAX_ROWS, player_id=names[:MAX_ROWS], element_type=names[:MAX_ROWS]))
    assert len(dump_record(record)) < MAX_RECORD_BYTES


def test_actions_take_no_wildcard():
    with pytest.raises(
        InputError, match=r"zone '\*' is not in the vocabulary(.|\n)*nearest valid label is 'duel'"
    ):
        read_actions(frame(zone="*", action="duels"), TEAMS)


def test_an_action_that_is_like_no_label_gets_no_suggestion():
    with pytest.raises(InputError, match=r"action '1234' is not in the vocabulary\. Mend"):
        read_actions(frame(zone="c3", action="1234"), TEAMS)


@pytest.mark.parametrize("in_memory", [0, 10**6])
def test_tables_score_as_the_same_records_do(tables, monkeypatch, in_memory):
    monkeypatch.setattr(named_tables, "_ELEMENTS_IN_MEMORY", in_memory)
    elements, actions = (table.sample(fraction=1, shuffle=True, seed=1) for table in tables)
    mirror = of_type(small(), "elements", "mirror")
    from_tables = gv_stream.rehearse(FOOTBALL + mirror, elements={"surveyor": elements}, actions=actions)
    assert from_tables == gv_stream.rehearse(small())


def test_player_ids_that_match_nobody_are_warned_of(tables):
    with pytest.warns(UserWarning, match="player ids in the elements of 'p' match nobody"):
        gv_stream.rehearse(FOOTBALL, elements={"p": tables[0].with_columns(player_id=pl.lit("x"))})


def test_the_command_prints_the_board_and_refuses_without_a_traceback(tables, tmp_path):
    write_records(tmp_path / "season.jsonl", FOOTBALL)
    tables[0].write_csv(tmp_path / "e.csv")
    tables[1].write_parquet(tmp_path / "a.parquet")
    command = "rehearse", "season.jsonl", "--elements", "[red]=e.csv"
    printed = run_gv(*command, "--elements", "b=e.csv", "--actions", "a.parquet", cwd=tmp_path).stdout
    for words in "Element board (draft)", "[red]", "of 30 matches a side", "0.0% unmatched", "does not say":
        assert words in printed
    refused = run_gv(*command, "--actions", "e.csv", cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("e.csv: no column is headed zone or action")


def test_the_published_vocabulary_takes_every_label_and_no_other():
    schema = json.loads((Path(__file__).parents[2] / "schemas" / "situation-v0.schema.json").read_text())
    assert all(re.search(schema["pattern"], label) for label in LABELS)
    assert not any(
        re.search(schema["pattern"], label) for label in ("h3/shot/1", "h3/shot", "i1/pass/0", "a1//0")
    )
    assert sum("*" not in label for label in LABELS) == 2_400


def test_one_match_the_wrong_way_round_is_warned_of():
    rows = frame(46, match_id=["1"] * 40 + ["2"] * 6, situation=["h3/shot/0"] * 40 + ["a3/shot/0"] * 6)
    (warning,) = read_elements(rows, "p", TEAMS).warnings
    assert "row 41: match '2' has many shots in columns a and b" in warning
