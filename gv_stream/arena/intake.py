"""The operator's ways of writing to the log."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from pydantic import ValidationError

from gv_stream.arena.envelope import STATED, draft_of
from gv_stream.arena.log import CONTROL, Draft, Log, Message
from gv_stream.arena.reader import Reader
from gv_stream.arena.registry import Registry
from gv_stream.football.ledger import Ledger
from gv_stream.records.live import ImportState, Key, Notice, Participant, Revocation
from gv_stream.records.models import Deadline, Record
from gv_stream.records.parse import explain
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.progress import Report, quietly
from gv_stream.records.signing import Signer

_BATCH_BYTES = 4 * 2**20


class Operator:
    """Speaks with one of the operator's keys, which it puts in the log before it first signs with it."""

    def __init__(self, log: Log, signer: Signer) -> None:
        self.log, self._signer = log, signer
        self._control = Reader(log, (CONTROL,))
        self._reading = threading.Lock()

    def registry(self) -> Registry:
        """As the log has it now."""
        with self._reading:
            return self._control.skim().gate.registry

    def signer(self) -> Signer:
        registry, public_key = self.registry(), self._signer.public_key
        if public_key in registry.revoked_at:
            raise InputError.of(
                "the arena's key", "has been revoked", "delete arena.key, and a new one is made"
            )
        if public_key not in registry.keys:
            self.announce(Key(public_key=public_key, participant=None))
        return self._signer

    def announce(self, *notices: Notice) -> list[Message]:
        return self.log.append([draft_of(notice, self._signer) for notice in notices])

    def add_participant(self, participant: str, public_key: str | None = None) -> None:
        """With the public half of a key, if the provider has made its own."""
        registry = self.registry()
        if participant in registry.participants:
            raise InputError.of(quoted(participant), "is a participant already", "use gv participant rotate")
        if public_key in registry.keys:
            raise InputError.of("the public key", "is in the log already", "ask for a key that is new")
        try:
            notices: list[Notice] = [Participant(participant=participant)]
            notices += [Key(public_key=public_key, participant=participant)] if public_key else []
        except ValidationError as error:
            raise InputError(explain(error, quoted(participant))) from None
        self.announce(*notices)

    def keys_of(self, participant: str | None) -> list[str]:
        """The public keys in use by a participant, or by the operator."""
        registry = self._registry_with(participant)
        held = (key for key, holder in registry.keys.items() if holder.participant == participant)
        return [key for key in held if key not in registry.revoked_at]

    def issue_key(self, participant: str | None) -> Signer:
        """A new key for a participant, or for the operator. Only its public half is stored."""
        self._registry_with(participant)
        signer = Signer()
        self.announce(Key(public_key=signer.public_key, participant=participant))
        return signer

    def revoke(self, public_keys: Sequence[str]) -> None:
        if not self.registry().keys.keys() >= set(public_keys):
            raise InputError.of(
                "the key", "is not a public key in the log", "take one from gv participant list"
            )
        self.announce(*(Revocation(public_key=public_key) for public_key in public_keys))

    def send(self, records: Sequence[Record], ledger: Ledger, deadline_hours: int) -> list[Message]:
        """Football, deadlines and exceptions, timed by the log. `ledger` is what the log holds so far."""
        # Deadlines first: after a failure in between, a second try must still see that a kick-off moved.
        defaults = [draft_of(d, self._signer) for d in default_deadlines(records, ledger, deadline_hours)]
        stored = self.log.append(defaults)
        for batch in _batches(draft_of(record, self._signer) for record in records):
            stored += self.log.append(batch)
        return stored

    def load(self, records: Sequence[Record], report: Report = quietly) -> None:
        """An import, whose records state their times. Repeating one that was cut short completes it."""
        signer = self.signer()
        drafts, content = [], hashlib.sha256()
        for record in records:
            drafts.append(draft_of(record, signer, time=STATED))
            content.update(drafts[-1].value)
        import_id, done = content.hexdigest()[:16], 0
        self.announce(ImportState(import_id=import_id, state="begun"))
        for batch in _batches(drafts):
            report("Writing to the log", done, len(drafts))
            done += len(self.log.append(batch))
        self.announce(ImportState(import_id=import_id, state="ended"))

    def abandon_imports(self) -> int:
        """Let weeks close again after imports that will not be completed. What they wrote stays."""
        unfinished = sorted(self.registry().open_imports)
        return len(self.announce(*(ImportState(import_id=name, state="abandoned") for name in unfinished)))

    def _registry_with(self, participant: str | None) -> Registry:
        registry = self.registry()
        if participant is not None and participant not in registry.participants:
            raise InputError.of(quoted(participant), "is not a participant", "add it with gv participant add")
        return registry


def default_deadlines(records: Sequence[Record], ledger: Ledger, hours: int) -> Iterator[Deadline]:
    """For each fixture that has no deadline or whose kick-off moved, unless these records set one."""
    stated = {match_id for record in records if record.type == "deadline" for match_id in record.match_ids}
    for match_id, fixture in {r.match_id: r for r in records if r.type == "fixture"}.items():
        known, facts = ledger.fixture(match_id), ledger.facts.get(match_id)
        moved = known is not None and known.kickoff != fixture.kickoff
        if match_id not in stated and (moved or facts is None or facts.deadline.value is None):
            try:
                yield Deadline(match_ids=[match_id], due_at=fixture.kickoff + timedelta(hours=hours))
            except ValidationError:
                cause = "kicks off too far ahead to have a deadline"
                raise InputError.of(f"match {quoted(match_id)}", cause, "correct its kickoff") from None


def _batches(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    """Of a size that keeps other writers waiting only briefly."""
    batch, size = [], 0
    for draft in drafts:
        batch.append(draft)
        if (size := size + len(draft.value)) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
