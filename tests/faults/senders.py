"""The processes that write to the log: feeds, providers, the operator, and closers."""

from collections import deque
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gv_stream.arena.closer import close_weeks, week_due
from gv_stream.arena.envelope import STATED, draft_of
from gv_stream.arena.intake import Operator
from gv_stream.arena.log import CONTROL, Draft
from gv_stream.records.live import Key, Revocation
from gv_stream.records.problems import InputError, Unavailable
from gv_stream.records.signing import Signer
from gv_stream.records.times import SECOND
from tests.arena.helpers import unstamped

GRACE = 2 * SECOND  # shorter than the brokers' clocks can be out by


def new_signer(chance):
    return Signer(Ed25519PrivateKey.from_private_bytes(chance.randbytes(32)))


class Sender:
    """Does its jobs in order, each again until it is acknowledged."""

    def __init__(self, name, log, signer):
        self._name, self._log, self._signer = name, log, signer
        self.jobs = deque()
        self.restart()

    def __str__(self):
        return self._name

    @property
    def has_work(self):
        return bool(self.jobs)

    def restart(self):
        self.operator = Operator(self._log, self._signer)

    def step(self):
        with suppress(Unavailable):
            while self.jobs:
                self.jobs[0](self.operator)
                self.jobs.popleft()


class Closer(Sender):
    def __init__(self, name, world, log, signer):
        super().__init__(name, log, signer)
        self._world = world
        self.published = []

    def wake(self):
        self.jobs = deque([self._close])

    def _close(self, operator):
        if week := week_due(operator, self._world.now, GRACE):
            try:
                self.published += close_weeks(operator, week, self._world.now, GRACE)
            except InputError as error:
                if "during an import" not in str(error) and "by the log's clock" not in str(error):
                    raise


class Traffic:
    """Turns a season's records into senders' jobs, and remembers which drafts it spoilt, and how."""

    def __init__(self, world, log, signer):
        self._world, self._log, self._signer = world, log, signer
        self.senders = {
            name: Sender(name, log, signer) for name in ("feed", "importer", "admin", "sharp", "edgy")
        }
        self.spoilt = {}  # the refusal's code, by topic, key, value and headers
        self._keys, self._sent, self._held_back = {}, [], []

    def announce(self, *notices):
        self.senders["admin"].jobs.append(lambda operator: operator.announce(*notices))

    def rotate_key(self, participant):
        """The provider takes the new key up at once, perhaps before it is in the log."""
        old, new = self._keys.get(participant), new_signer(self._world.chance)
        self._keys[participant] = new
        self.announce(Key(public_key=new.public_key, participant=participant))
        if old:
            self.announce(Revocation(public_key=old.public_key))

    def send(self, record):
        world = self._world
        if world.happens("left for an import", 0.1):
            self._held_back.append(record)
            return
        provider = record.participant if record.type in ("ratings", "elements") else None
        signer, delivery_id = (self._keys[provider], f"d{len(self._sent)}") if provider else (None, "")
        draft = draft_of(unstamped(record), signer, delivery_id=delivery_id)
        self._sent.append((record, signer, delivery_id, draft))
        self._queue(provider or "feed", draft)
        if world.happens("repeat", 0.1):
            self._queue(provider or "feed", world.chance.choice(self._sent[-8:])[-1])
        if world.happens("bad record", 0.1):
            code, spoilt = world.chance.choice(self._spoil(*self._sent[-1]))
            self.spoilt[spoilt[:4]] = code
            self._queue(provider or "feed", spoilt)

    def start_import(self):
        records, self._held_back = self._held_back, []
        if records:
            self.senders["importer"].jobs.append(lambda operator: operator.load(records))

    def _queue(self, sender, draft):
        self.senders[sender].jobs.append(lambda _: self._log.append([draft]))

    def _spoil(self, record, signer, delivery_id, draft):
        if signer is None:
            return [
                ("malformed", draft._replace(value=draft.value[:-1])),
                ("stated_time", draft_of(record, None)),
                ("wrong_topic", draft._replace(topic="matches" if draft.topic == CONTROL else CONTROL)),
                ("malformed", Draft(self._world.chance.choice(["snapshots", "segments"]), b"", b"\xff{")),
            ]
        anothers = unstamped(record).model_copy(update={"participant": "somebody else"})
        return [
            ("unsigned", draft._replace(headers=())),
            ("bad_signature", draft._replace(value=draft.value + b" ")),
            ("not_yours", draft_of(anothers, signer, delivery_id=delivery_id)),
            ("stated_time", draft_of(record, signer, delivery_id=delivery_id, time=STATED)),
            ("wrong_partition", draft._replace(key=b"elsewhere")),
            ("bad_id", draft_of(unstamped(record), signer)),
        ]
