"""What the control topic says of participants, keys, settings and imports."""

from typing import NamedTuple

from gv_stream.records.live import Checkpoint, Notice
from gv_stream.records.settings import Settings
from gv_stream.records.times import LONG_AGO, NEVER, Week

_DEFAULTS = Settings()


class Stale(Exception):
    """A key or its revocation turned up after a delivery that it decides. Read again from the start."""


class Holder(NamedTuple):
    participant: str | None  # None for the operator
    valid_from: int


class Registry:
    def __init__(self) -> None:
        self.participants: set[str] = set()
        self.keys: dict[str, Holder] = {}
        self.revoked_at: dict[str, int] = {}
        self.open_imports: set[str] = set()
        self.last_import_offset = -1
        self.checkpoints: list[tuple[int, Checkpoint]] = []  # each with its time
        self._settings: list[tuple[str, Settings]] = []
        self._last_judged: dict[str, int] = {}

    def apply(self, notice: Notice, at: int, offset: int) -> None:
        if notice.type == "participant":
            self.participants.add(notice.participant)
        elif notice.type == "key" and notice.public_key not in self.keys:
            # The operator uses a key the moment it is added, and two brokers' clocks may differ by more.
            holder = Holder(notice.participant, LONG_AGO if notice.participant is None else at)
            self._check_unjudged(notice.public_key, holder.valid_from)
            self.keys[notice.public_key] = holder
        elif notice.type == "revocation" and notice.public_key not in self.revoked_at:
            self._check_unjudged(notice.public_key, at)
            self.revoked_at[notice.public_key] = at
        elif notice.type == "settings":
            self._settings.append((notice.from_week, notice.settings))
        elif notice.type == "import":
            self.last_import_offset = offset
            (self.open_imports.add if notice.state == "begun" else self.open_imports.discard)(
                notice.import_id
            )
        elif notice.type == "checkpoint":
            self.checkpoints.append((at, notice))

    def holder(self, public_key: str, at: int) -> Holder | None:
        """Whose the key was at that time, if it was anybody's."""
        holder = self.keys.get(public_key)
        return holder if holder and holder.valid_from <= at < self.revoked_at.get(public_key, NEVER) else None

    def judge(self, public_key: str, at: int) -> Holder | None:
        """As `holder`, for a record in the log, whose fate a notice read later must not change unseen."""
        self._last_judged[public_key] = max(at, self._last_judged.get(public_key, at))
        return self.holder(public_key, at)

    def settings_for(self, week: Week, defaults: Settings = _DEFAULTS) -> Settings:
        label = week.label
        return next((settings for start, settings in reversed(self._settings) if start <= label), defaults)

    def _check_unjudged(self, public_key: str, since: int) -> None:
        if public_key in self._last_judged and self._last_judged[public_key] >= since:
            raise Stale
