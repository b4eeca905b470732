"""What a server keeps between requests never differs from a fresh reading of the log."""

from datetime import timedelta

import pytest

from gv_stream.arena.book import Book
from gv_stream.arena.closer import close_weeks
from gv_stream.arena.fold import Fold
from gv_stream.arena.log import RATINGS
from gv_stream.arena.reader import Reader
from gv_stream.arena.recount import Extract, Recounter
from gv_stream.records.events import Goal, Void
from gv_stream.records.models import Deadline, Events
from gv_stream.records.problems import Unavailable
from gv_stream.records.times import DAY, NEVER, Week, to_datetime, to_micros
from tests.arena.helpers import QUICK, Bench, small_season

PAIR = "oracle", "scout"


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def corrections(records, now):
    """Each changes one early match, and the last two take a change back."""
    first, second, third, fourth = [record for record in records if record.type == "fixture"][:4]
    played = [r for r in records if r.type == "events" and r.match_id == first.match_id]
    goal = Goal(id="late news", period=1, minute=3, second=0, team_id=second.home.id)
    changes = [
        Events(match_id=first.match_id, events=[Void(id=played[-1].events[0].id)]),
        Events(match_id=second.match_id, events=[goal]),
        third.model_copy(update={"annulled": True}),
        Deadline(match_ids=[fourth.match_id], due_at=fourth.kickoff + timedelta(hours=3)),
        played[-1],
        third,
    ]
    return [r.model_copy(update={"received_at": to_datetime(now + n)}) for n, r in enumerate(changes, 1)]


def load(bench, records):
    bench.now = to_micros(records[-1].received_at)
    bench.operator.load(records)


def read(log):
    book = Book(log)
    book.catch_up()
    return book


def test_the_kept_fold_listings_and_squads_follow_every_change(bench):
    records, book, recounter = small_season(), Book(bench.log), Recounter()

    def listed(book):
        matches = book.listings.schedule(None, bench.now).matches()
        return matches, book.listings.squads(match.match_id for match in matches)

    def check_after(played):
        load(bench, played)
        book.catch_up()
        extract, fold = Extract.live(book, PAIR, None, bench.now), Fold(QUICK, NEVER)
        fold.extend(Reader(bench.log).read_to())
        assert recounter.head_to_head(extract) == fold.head_to_head(extract.season, extract.week, *PAIR)
        assert listed(book) == listed(read(bench.log))

    for start in range(0, len(records), step := len(records) // 3):
        check_after(records[start : start + step])
    for correction in corrections(records, bench.now):
        check_after([correction])


def test_a_closed_weeks_segments_are_untouched_by_later_corrections(bench):
    load(bench, records := small_season())
    bench.now = (week := Week.holding(bench.now)).as_of + DAY
    *_, snapshot = close_weeks(bench.operator, week, bench.now, 0)

    def segments():
        return list(Recounter().segments(Extract.closed(read(bench.log), PAIR[:1], snapshot))[1])

    before = segments()
    assert len(before) == next(row.segments for row in snapshot.board.player if row.participant == PAIR[0])
    bench.play(corrections(records, bench.now)[:4])
    assert segments() == before


def test_a_new_book_begins_a_new_fold(bench, tmp_path):
    recounter, shorter = Recounter(), Bench(tmp_path / "shorter")
    load(bench, records := small_season())
    load(shorter, records[: len(records) // 2])
    recounter.head_to_head(Extract.live(read(bench.log), PAIR, None, bench.now))
    extract = Extract.live(read(shorter.log), PAIR, None, bench.now)
    assert recounter.head_to_head(extract) == Recounter().head_to_head(extract)


def test_a_recount_during_an_outage_spoils_no_later_one(bench, monkeypatch):
    records, recounter, reading = small_season(), Recounter(), bench.log.read
    load(bench, records[: len(records) // 2])
    book = read(bench.log)
    load(bench, records[len(records) // 2 :])

    def all_but_ratings(partition, start, stop):
        if partition.topic == RATINGS:
            raise Unavailable
        return reading(partition, start, stop)

    with monkeypatch.context() as outage, pytest.raises(Unavailable):
        outage.setattr(bench.log, "read", all_but_ratings)
        book.catch_up()
    recounter.head_to_head(Extract.live(book, PAIR, None, bench.now))
    book.catch_up()
    extract = Extract.live(book, PAIR, None, bench.now)
    assert recounter.head_to_head(extract) == Recounter().head_to_head(extract)
