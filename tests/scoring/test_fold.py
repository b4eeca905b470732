import random
from datetime import datetime

import pytest

from gv_stream.arena.fold import Fold
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER, Week, to_datetime
from tests.scoring.twin import Twin
from tests.trouble import SEASON, as_record, later, troubled_season

END = Week.parse("2022-W05")
QUICK = Settings(replicates=50)


def entries(records):
    return [entry_of(as_record(record), "") for record in records]


def from_scratch(records, week=END):
    fold = Fold(QUICK, week.as_of)
    fold.extend(entries(records))
    return fold


def signals_by_segment(fold, participant):
    season = fold.season(SEASON)
    table, played = season.raters[participant].player.table(), season.played
    match_ids = [played.by_slot[slot].fixture.match_id for slot in played.in_order()]
    places = zip(table.fixture.tolist(), table.segment.tolist(), strict=True)
    return {
        (match_ids[f], s): signals for (f, s), signals in zip(places, table.signals.tolist(), strict=True)
    }


@pytest.mark.parametrize("seed", range(12))
def test_every_signal_and_count_equals_the_slow_twins(seed):
    records, week = troubled_season(seed), [END, Week.parse("2021-W43")][seed % 3 == 2]
    fold, twin = from_scratch(records, week), Twin(records, SEASON, to_datetime(week.as_of))
    board = fold.board(SEASON, week)

    assert {row.participant for row in board.player} == twin.participants == {"sharp", "edgy"}
    assert max(row.counts.participant.pairs for row in board.player) > 100
    for row in board.player:
        expected = {place: signals for place, (_, signals, _) in twin.segments(row.participant).items()}
        assert signals_by_segment(fold, row.participant) == expected
        assert row.counts.model_dump() == twin.player_counts(row.participant)
    for row in board.coach:
        counts = row.counts.model_dump() | {"recency": row.recency.counts.model_dump()}
        assert counts == twin.coach_counts(row.participant)


@pytest.mark.parametrize("seed", range(8))
def test_counts_kept_record_by_record_equal_a_count_from_scratch_all_along(seed):
    records, chance = troubled_season(100 + seed), random.Random(seed)
    if seed % 2:
        records.sort(key=lambda record: datetime.fromisoformat(record["received_at"]))
    fold = Fold(QUICK, END.as_of)
    looks = {len(records) - 1, *chance.sample(range(len(records)), 4)}
    for index, entry in enumerate(entries(records)):
        fold.add(entry)
        if chance.random() < 0.5:
            fold.season(SEASON)
        if index in looks:
            assert fold.board(SEASON, END) == from_scratch(records[: index + 1]).board(SEASON, END)


@pytest.mark.parametrize("seed", range(6))
def test_the_board_is_the_same_in_any_order_of_arrival(seed):
    # The order decides only between records received at the same moment, so no two are here.
    records = [
        r | {"received_at": later(r["received_at"], microseconds=i)}
        for i, r in enumerate(troubled_season(seed))
    ]
    chance = random.Random(seed)
    shuffled = records + chance.sample(records, 50)
    chance.shuffle(shuffled)
    assert from_scratch(shuffled).board(SEASON, END) == from_scratch(records).board(SEASON, END)


def test_moving_on_week_by_week_gives_each_weeks_own_board():
    records, fold, week = troubled_season(3), Fold(QUICK), Week.parse("2021-W31")
    fold.extend(entries(records))
    while week < Week.parse("2021-W50"):
        fold.advance(week.as_of)
        assert fold.board(SEASON, week) == from_scratch(records, week).board(SEASON, week)
        week = week.next


@pytest.mark.parametrize("seed", range(6))
def test_nothing_in_a_match_and_no_later_match_changes_its_signals(seed):
    records, chance = troubled_season(seed), random.Random(seed)
    fold = from_scratch(records)
    before = signals_by_segment(fold, "sharp")
    kickoffs = {name: match.fixture.kickoff for name, match in fold.ledger.finished.items()}
    match_id = sorted((kickoffs[name], name) for name, _ in before)[len(before) // 2][1]

    def rewritten(record):
        if kickoffs.get(record.get("match_id"), to_datetime(0)) < kickoffs[match_id]:
            return record
        if record["type"] == "ratings":
            return record | {"ratings": {player: chance.uniform(0, 10) for player in record["ratings"]}}
        if record["type"] == "events":  # every goal goes to the home side
            home = fold.ledger.fixture(record["match_id"]).home.id
            events = [e | {"team_id": home} if e["kind"] == "goal" else e for e in record["events"]]
            return record | {"events": [e | {"score": None} if "score" in e else e for e in events]}
        return record

    after = signals_by_segment(from_scratch(list(map(rewritten, records))), "sharp")
    own = [place for place in before if place[0] == match_id]
    assert [after[place] for place in own] == [before[place] for place in own]
    assert any(after.get(place) != signals for place, signals in before.items())


def test_a_rows_draws_do_not_depend_on_who_else_has_entered():
    records = troubled_season(1, clubs=6)
    alone = [record for record in records if record.get("participant") != "edgy"]
    (ours,) = from_scratch(alone).board(SEASON, END).player
    (among_others,) = (r for r in from_scratch(records).board(SEASON, END).player if r.participant == "sharp")
    assert ours.interval == among_others.interval is not None


def test_changing_the_settings_recounts_the_season():
    records, strict = troubled_season(2), Settings(replicates=50, min_rated_players=11, minutes_bands=2)
    fold, fresh = from_scratch(records), Fold(strict, END.as_of)
    fresh.extend(entries(records))
    lenient = fold.board(SEASON, END)
    fold.configure(strict)
    assert fold.board(SEASON, END) == fresh.board(SEASON, END)
    assert fold.board(SEASON, END).player[0].segments < min(row.segments for row in lenient.player)


def test_a_match_follows_its_latest_fixture_into_another_season():
    records = troubled_season(4)
    fold = Fold(QUICK, NEVER)
    fold.extend(entries(records))
    match_id = min(fold.season(SEASON).played.slot_of)
    moved = fold.ledger.fixture(match_id).model_copy(update={"season": "elsewhere"})
    fold.add(entry_of(moved, "")._replace(received_at=END.as_of))
    assert match_id not in fold.season(SEASON).played.slot_of
    assert list(fold.season("elsewhere").played.slot_of) == [match_id]
