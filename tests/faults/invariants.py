"""What must hold once the faults have stopped."""

from collections import Counter
from itertools import pairwise

from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.log import SOURCES, partitions_of
from gv_stream.arena.reader import Reader
from gv_stream.arena.replay import first_difference, replay
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.times import Week
from tests.faults.oracle import Oracle

_FIGURES = {"matches", "settings", "player", "coach", "element", "disagreement"}


class Violation(AssertionError):
    pass


def require(holds, invariant, detail=""):
    if not holds:
        raise Violation(f"{invariant}: {detail}")


def check(run):
    whole = Oracle(run.log, run.traffic.spoilt, run.log.ends(partitions_of(run.log, *SOURCES)))
    shelf = Shelf(run.log)
    _check_records(run, whole)
    _check_live_board(run, whole)
    _check_chains(run, shelf, whole)
    _check_snapshots(run, shelf)


def _check_records(run, whole):
    reader = Reader(run.log)
    counted = [entry[:3] for entry in reader.read_to()]
    refused = {f"{refusal.partition}@{refusal.offset}": refusal.code for refusal in reader.refusals}
    require(
        refused == whole.refused, "a bad record is refused by name", refused.items() ^ whole.refused.items()
    )
    require(counted == [entry[:3] for entry in whole.entries], "a good record counts once, at the log's time")
    reported = sum((worker.runner.stage.refusals for worker in run.group.members), Counter())
    reported = {names: count for names, count in reported.items() if names[0] in SOURCES}
    expected = Counter((place.split("-")[0], code) for place, code in whole.refused.items())
    require(reported == expected, "the workers report each refusal once", f"{reported}, not {expected}")


def _check_live_board(run, whole):
    now, boards = run.world.now, LiveBoards(run.view, run.log.partitions)
    for season in _seasons(whole):
        expected = whole.board(season, Week.holding(now), now)
        if season in boards.board(None, now).seasons:
            live = boards.board(season, now)
            require(not live.updating and not live.stalled, "the live board catches up", live.updating)
            _require_same(live, expected, "the live board equals a count from scratch")
        else:
            require(not (expected.matches or expected.player), "the live board has every season", season)
    if run.alarms_are_exact:
        require(not run.group.alarms, "sound workers raise no alarm")


def _check_chains(run, shelf, whole):
    claimed = [snapshot.hash for closer in run.closers for snapshot in closer.published]
    require(len(set(claimed)) == len(claimed), "one closer publishes a week")
    require(set(claimed) <= {s.hash for s in shelf.in_order}, "what a closer published stays on the shelf")
    for chain in shelf.chains.values():
        for before, after in pairwise(chain):
            follows = (after.previous, after.week) == (before.hash, before.week.next)
            require(follows, "a week is published once, after the week before", after)
            onward = all(after.position[p] >= offset for p, offset in before.position.items())
            require(onward, "positions never go back along a chain", after)
    week = run.last_week
    for season in _seasons(whole):
        fixtures = [entry for entry in whole.entries if entry.record.type == "fixture"]
        ours = {e.record.match_id for e in fixtures} - {
            e.record.match_id for e in fixtures if e.record.season != season
        }
        times = [e.received_at for e in whole.entries if getattr(e.record, "match_id", None) in ours]
        last, due = shelf.last(season), min(week, Week.holding(max(times, default=0)))
        if times and not (last and last.week >= due):
            require(not whole.board(season, due, due.as_of).matches, "every week gets closed", due.label)


def _check_snapshots(run, shelf):
    for stored, replayed in zip(shelf.in_order, replay(run.log, shelf.in_order), strict=True):
        difference = first_difference(stored.document, replayed.document)
        require(stored.content == replayed.content, "a week replays to the same bytes", difference)
        ended = all(
            run.log.messages[p][n - 1].appended_at >= stored.week.as_of for p, n in stored.position.items()
        )
        require(ended, "no week closes before it has ended on every partition", stored)
        then = Oracle(run.log, run.traffic.spoilt, stored.position)
        require(not then.open_imports, "no week closes on half of an import", stored)
        expected = then.board(stored.season, stored.week, stored.week.as_of)
        _require_same(stored.board, expected, "a snapshot equals a count from scratch at its position")


def _seasons(oracle):
    return sorted({entry.record.season for entry in oracle.entries if entry.record.type == "fixture"})


def _require_same(board, expected, invariant):
    figures = [b.model_dump(mode="json", include=_FIGURES) for b in (board, expected)]
    if figures[0] != figures[1]:
        require(False, invariant, f"{board.season} {board.week}: {first_difference(*figures)}")
