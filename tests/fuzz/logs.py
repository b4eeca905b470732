"""Targets that put odd things on a log, which is never edited, and then run all that reads it."""

import json
import shutil
from functools import cache

from gv_stream.arena.audit import audit
from gv_stream.arena.closer import close_weeks, week_due
from gv_stream.arena.envelope import STATED, Envelope, address_of, draft_of, enveloped
from gv_stream.arena.gate import Gate, Refusal, live_adapter
from gv_stream.arena.intake import Operator
from gv_stream.arena.live.barrier import PATIENCE
from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.live.elements import ElementsScorer
from gv_stream.arena.live.occupancy import Occupancy
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.log import CONTROL, MATCHES, SEGMENTS, SNAPSHOTS, Draft, Partition, partitions_of
from gv_stream.arena.present import live_board, present_fold
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Shelf
from gv_stream.log.export import own_deliveries, write_export
from gv_stream.log.exported import ExportedLog
from gv_stream.records.live import Checkpoint, ImportState, Key, Marker, Participant, SettingsChange
from gv_stream.records.packed import MAX_ROWS, Packed
from gv_stream.records.parse import dump_record, parse_with
from gv_stream.records.problems import InputError
from gv_stream.records.settings import Settings
from gv_stream.records.signing import Signer
from gv_stream.records.times import DAY, WEEK, Week, to_micros
from tests.arena.helpers import unstamped
from tests.faults.seasons import tiny_season
from tests.faults.world import FaultyLog, FaultyView, World
from tests.fuzz.mutations import damaged, odd_text, with_odd_field

_OPERATOR, _PROVIDER = (Signer.from_secret("gv1_" + letter * 43) for letter in "AQ")
_NOTICES = [
    SettingsChange(from_week="2021-W01", settings=Settings(replicates=3, min_situation_elements=1)),
    Key(public_key=_OPERATOR.public_key, participant=None),
    Key(public_key=_PROVIDER.public_key, participant="sharp"),
    Participant(participant="sharp"),
    Marker(close_id="c", week="2021-W30"),
    Checkpoint(close_id="c", week="2021-W30", counts={"2021/22": {"sharp": "0"}}),
    ImportState(import_id="i", state="ended"),
]


class Arena:
    """A season on a log that does not fail. The arena began before it, and a week has ended since."""

    def __init__(self, records):
        self.world = World(0, to_micros(records[0].received_at) - DAY)
        self.world.calm = True
        self.log = FaultyLog(self.world)
        self.operator = Operator(self.log, _OPERATOR)
        self.operator.announce(*_NOTICES)
        self.world.now = Week.holding(to_micros(records[-1].received_at)).as_of + DAY
        self.operator.load(records)

    def close(self):
        week = week_due(self.operator, self.world.now, 0)
        assert week, "the schedule sees no week to close"
        return close_weeks(self.operator, week, self.world.now, 0)

    def score(self):
        Occupancy(self.log, partitions_of(self.log, MATCHES), 0, self.world.now).step(0)
        around = Surroundings(self.log, view := FaultyView(self.world), lambda: self.world.now, 0)
        for kind in RatingsScorer, ElementsScorer:
            scorer = kind(around, partitions_of(self.log, kind.TOPIC))
            scorer.step(0)
            while scorer.unfinished:
                scorer.step(0)
        return LiveBoards(view, self.log.partitions).board(None, self.world.now)

    def must_carry_on(self):
        """Here even an `InputError` is a fault: it would come back at every try."""
        try:
            self.world.now += PATIENCE
            live = self.score()
            scratch = live_board(present_fold(self.log, self.world.now), live.season)
            assert (live.player, live.coach, live.element) == (scratch.player, scratch.coach, scratch.element)
            self.operator.abandon_imports()
            self.close()
            audit(self.log, Shelf(self.log).in_order)
        except InputError as error:
            raise AssertionError(f"the arena is stuck: {error}") from error


def gate(chance, _folder):
    """Any bytes anywhere, and damaged values under a good signature."""
    log = _closed_arena().log
    record = chance.choice([*map(unstamped, _season()), *_NOTICES * 3])
    draft = Draft(*address_of(record), damaged(dump_record(record), chance))
    envelope = Envelope(
        "id", chance.choice(["", "", STATED, odd_text(chance).encode(errors="replace").decode()])
    )
    draft = enveloped(chance.choice([_OPERATOR, _PROVIDER]), draft, envelope)
    headers = tuple((n, chance.choice([v] * 9 + [None, damaged(v, chance)])) for n, v in draft.headers)
    checker = Gate(log.partitions)
    for message in log.messages[Partition(CONTROL, 0)]:
        checker.admit(message)
    place = chance.choice([draft.destination(log.partitions)] * 30 + list(Reader(log).position))
    outcome = checker.admit(
        message._replace(partition=place, key=draft.key, value=draft.value, headers=headers)
    )
    if isinstance(outcome, Refusal):
        assert outcome.reason.encode()


def odd_records(chance, _folder):
    """Valid records that nobody would expect, beside or instead of the usual ones."""
    records = tiny_season(chance.randrange(3), chance.choice([3, 3, 13]), elements=chance.random() < 0.5)
    arena, by_type = Arena(records), {}
    for record in [*records, *_NOTICES]:
        by_type.setdefault(record.type, []).append(record)
    for _ in range(chance.randint(1, 12)):
        odd = _odd_twin(chance.choice(by_type[chance.choice([*by_type, "events", "events"])]), chance)
        stated = STATED if getattr(odd, "received_at", None) else ""
        arena.log.append([draft_of(odd, _OPERATOR, time=stated, delivery_id="id")])
    arena.must_carry_on()


def derived_records(chance, _folder):
    """Only workers should write to this topic, but a mistake there must not stop them all."""
    arena = Arena(_season())
    arena.score()
    good = chance.choice([m for p in partitions_of(arena.log, SEGMENTS) for m in arena.log.messages[p]])
    for offset in range(1_000, 1_005):
        value = json.dumps(json.loads(good.value) | {"offset": offset}).encode()
        arena.log.append([Draft(SEGMENTS, good.key, damaged(value, chance))])
    arena.score()


def snapshots(chance, _folder):
    """A damaged snapshot that gets to the log first may fail an audit, but not the next close."""
    arena, good = Arena(_season()), Shelf(_closed_arena().log).in_order[0]
    arena.log.append([Draft(SNAPSHOTS, b"", damaged(good.content, chance))])
    arena.world.now += WEEK
    arena.close()
    for snapshot in (shelf := Shelf(arena.log)).in_order:
        snapshot.board.model_dump_json()
    audit(arena.log, shelf.in_order)


def exports(chance, folder):
    shutil.copytree(_export(folder.parent, chance.random() < 0.6), folder, dirs_exist_ok=True)
    paths = sorted(path for path in folder.rglob("*.json*") if path.stat().st_size)
    path = chance.choices(paths, [1 if path.suffix == ".jsonl" else 3 for path in paths])[0]
    path.write_bytes(damaged(path.read_bytes(), chance))
    exported = ExportedLog(folder, [folder / "own.jsonl"])
    audit(exported, exported.snapshots)


def _season():
    return tiny_season(1, 3, elements=True)


def _odd_twin(record, chance):
    if isinstance(record, Packed) and chance.random() < 0.6:
        rows = record.table.repeat(chance.choice([0, 1, 1, MAX_ROWS // len(record.table)]))
        for column, bounds in chance.sample(sorted(record.ranges().items()), 3):
            rows[column] = chance.choice(bounds)
        record = record.model_copy(update={"rows": rows.tobytes()})
    while True:
        document = with_odd_field(json.loads(dump_record(record)), chance)
        try:
            return parse_with(live_adapter(), json.dumps(document), "")
        except InputError:
            continue


@cache
def _closed_arena():
    arena = Arena(_season())
    arena.close()
    return arena


@cache
def _export(scratch, public):
    log, folder = _closed_arena().log, scratch / f"export-{public}"
    write_export(log, Shelf(log).in_order, folder, public=public)
    (folder / "own.jsonl").write_text("".join(own_deliveries(log, "sharp")))
    return folder
