"""Freezes weeks. The log is all that it reads, so workers and Redis may be down."""

import hashlib
import uuid
from collections.abc import Iterator

from gv_stream.arena.envelope import Envelope, enveloped
from gv_stream.arena.fold import Fold
from gv_stream.arena.intake import Operator
from gv_stream.arena.log import CONTROL, SNAPSHOTS, SOURCES, Draft, Partition, Position, partitions_of
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Shelf, Snapshot, freeze
from gv_stream.arena.spans import open_weeks, spans_of
from gv_stream.boards.season import Season
from gv_stream.records.canonical import canonical
from gv_stream.records.live import Checkpoint, Marker
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError
from gv_stream.records.progress import Report, quietly
from gv_stream.records.times import NEVER, WEEK, Week, to_text

_CONTROL = Partition(CONTROL, 0)


class _Overtaken(Exception):
    """Another closer published first."""


def close_weeks(
    operator: Operator, up_to: Week, now: int, grace: int, report: Report = quietly
) -> list[Snapshot]:
    """Close every week not yet closed, up to this one. Returns the snapshots that this closer published."""
    if now < up_to.as_of + grace:
        cause = f"cannot close before {to_text(up_to.as_of + grace)}, the week's end and a short grace"
        raise InputError.of(up_to.label, cause, "wait, or name an earlier week")
    published: list[Snapshot] = []
    while True:
        try:
            for snapshot in _attempt(operator, up_to, now, report):
                published.append(snapshot)
            return published
        except _Overtaken:
            continue  # with new markers, so that positions never go back along a chain


def week_due(operator: Operator, now: int, grace: int) -> Week | None:
    """The week that the schedule should close now, if any.

    A week that ended before the log began is left to `gv close`: more files of it may be on their way.
    """
    week = Week(Week.holding(now - grace).as_of - WEEK)
    first = next(operator.log.read(_CONTROL, 0, min(1, operator.log.ends([_CONTROL])[_CONTROL])), None)
    # One that names a week still to end is a mistake, and must not stop the schedule.
    done = any(week.label <= c.week < Week.holding(at).label for at, c in operator.registry().checkpoints)
    return None if done or first is None or first.appended_at >= week.as_of else week


def counts_digests(season: Season) -> dict[str, str]:
    """By participant, a digest of its counts on the player board and in the coach column."""
    digests = {}
    for participant in season.raters:
        rows = season.player_row(participant, NEVER, 0, 0), season.coach_row(participant, 0, 0)
        counts = canonical([row.counts.model_dump() for row in rows])
        digests[participant] = hashlib.sha256(counts).hexdigest()[:16]
    return digests


def _attempt(operator: Operator, up_to: Week, now: int, report: Report) -> Iterator[Snapshot]:
    shelf = Shelf(operator.log)
    marker = Marker(close_id=uuid.uuid4().hex, week=up_to.label)
    position = _place_markers(operator, marker, up_to)
    reader, fold = Reader(operator.log), Fold()
    entries = list(reader.read_to(position, report))
    spans = spans_of(entries)
    fold.extend(entries)
    del entries

    closed = set()
    weeks = open_weeks(spans, shelf, up_to)
    for done, (week, season) in enumerate(weeks):
        report(f"Closing {week.label}", done, len(weeks))
        fold.configure(reader.gate.registry.settings_for(week))
        fold.advance(week.as_of)
        last = shelf.last(season)
        if last or fold.season(season).played.slot_of:
            snapshot = freeze(fold.board(season, week), position, reader.digest, last.hash if last else None)
            _publish(operator, shelf, snapshot)
            closed.add(season)
            yield snapshot

    fold.advance(NEVER)
    fold.configure(reader.gate.registry.settings_for(Week.holding(now)))  # as the workers have them
    counts = {season: counts_digests(fold.season(season)) for season in closed}
    operator.announce(Checkpoint(close_id=marker.close_id, week=up_to.label, counts=counts))


def _place_markers(operator: Operator, marker: Marker, week: Week) -> Position:
    signer, log = operator.signer(), operator.log
    began_at = log.ends([_CONTROL])[_CONTROL]
    _refuse_during_import(operator, week, NEVER)
    control, *others = (
        enveloped(signer, Draft(topic, b"", dump_record(marker), partition=number), Envelope())
        for topic, number in partitions_of(log, *SOURCES)
    )
    # Control last, so that the position holds the key of every delivery in it.
    markers = log.append(others) + log.append([control])
    _refuse_during_import(operator, week, began_at)
    if min(message.appended_at for message in markers) < week.as_of:
        raise InputError.of(week.label, "has not ended by the log's clock", "set this machine's clock right")
    return {message.partition: message.offset + 1 for message in markers}


def _refuse_during_import(operator: Operator, week: Week, since: int) -> None:
    registry = operator.registry()
    if registry.open_imports or registry.last_import_offset >= since:
        mend = "wait for it; if it was cut short, run the same gv load again, or gv load --abandon"
        raise InputError.of(week.label, "cannot close during an import", mend)


def _publish(operator: Operator, shelf: Shelf, snapshot: Snapshot) -> None:
    if shelf.refresh():
        raise _Overtaken
    published = len(shelf.in_order)
    operator.log.append([Draft(SNAPSHOTS, snapshot.season.encode(), snapshot.content)])
    shelf.refresh()
    if shelf.in_order[published:] != [snapshot]:
        raise _Overtaken
