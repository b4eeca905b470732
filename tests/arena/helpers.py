"""Small seasons and ways of putting them on a log."""

from datetime import UTC, datetime
from functools import cache

from gv_stream.arena.envelope import draft_of
from gv_stream.arena.intake import Operator
from gv_stream.log.sqlite import SqliteLog
from gv_stream.records.live import SettingsChange
from gv_stream.records.settings import Settings
from gv_stream.records.signing import Signer
from gv_stream.records.times import SECOND, to_micros
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import FIRST_SATURDAY, simulate

QUICK = Settings(replicates=40)


@cache
def small_season(*, start=FIRST_SATURDAY, actions=False, rounds=12, entrants=ENTRANTS):
    return simulate(
        3,
        leagues=2,
        clubs=6,
        rounds=rounds,
        actions=actions,
        entrants=entrants,
        event_by_event=True,
        start=start,
    ).records


def use_quick_settings(operator):
    operator.announce(SettingsChange(from_week="2000-W01", settings=QUICK))


def unstamped(record):
    return record.model_copy(update={"received_at": None})


def figures(document):
    """A snapshot or a board, less what ties it to one log."""
    return {name: value for name, value in document.items() if name not in ("position", "inputs", "previous")}


class _UnsyncedLog(SqliteLog):
    """A season played record by record would mostly wait for the disk."""

    def _connect(self):
        database = super()._connect()
        database.execute("PRAGMA synchronous = OFF")
        return database


class Bench:
    """An embedded arena whose clock the test sets."""

    def __init__(self, folder, now=datetime(2021, 8, 1, tzinfo=UTC)):
        self.now = to_micros(now)
        self.log = _UnsyncedLog(folder / "log.sqlite", lambda: self.now)
        self.operator = Operator(self.log, Signer())
        self.keys = {}
        use_quick_settings(self.operator)

    def key_of(self, participant):
        if participant not in self.keys:
            self.operator.add_participant(participant)
            self.keys[participant] = self.operator.issue_key(participant)
        return self.keys[participant]

    def play(self, records):
        """Append each record as live, at the time that it states."""
        for record in records:
            self.now = to_micros(record.received_at)
            signer = self.key_of(record.participant) if record.type in ("ratings", "elements") else Signer()
            self.log.append([draft_of(unstamped(record), signer, delivery_id=f"{self.now}-{id(record)}")])

    def wait(self, seconds=1):
        self.now += seconds * SECOND
