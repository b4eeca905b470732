"""What a log should mean, worked out from what its senders meant, with no gate and no registry."""

import json
from functools import lru_cache

from gv_stream.arena.fold import Fold
from gv_stream.arena.log import SOURCES, partitions_of
from gv_stream.records.models import Entry
from gv_stream.records.parse import parse_record
from gv_stream.records.settings import Settings
from gv_stream.records.times import LONG_AGO, NEVER, to_micros

_RECORDS = "fixture", "events", "actions", "deadline", "exception", "ratings", "elements"


@lru_cache(maxsize=4096)
def _parsed(value, place):
    """A record, or the dictionary of a notice or a marker."""
    document = json.loads(value)
    return parse_record(value, place) if document["type"] in _RECORDS else document


class Oracle:
    def __init__(self, log, spoilt, position):
        self.entries, self.refused, self.open_imports = [], {}, set()
        self._spoilt, self._ids = spoilt, set()
        self._added, self._revoked, self._settings = {}, {}, []
        for partition in partitions_of(log, *SOURCES):
            now = LONG_AGO
            for message in log.messages[partition][: position[partition]]:
                now = max(now, message.appended_at)
                if code := self._why_refused(message, now):
                    self.refused[message.place] = code
                else:
                    self._take(message, now)

    def board(self, season, week, as_of):
        """From scratch, and in another order than any reader's."""
        stated = [settings for start, settings in self._settings if start <= week.label]
        fold = Fold(Settings(**stated[-1]) if stated else Settings(), as_of)
        fold.extend(sorted(self.entries, key=lambda entry: -entry.received_at))
        return fold.board(season, week)

    def _why_refused(self, message, now):
        if key := dict(message.headers).get("gv-key", b"").decode():
            if now >= self._revoked.get(key, NEVER):
                return "revoked_key"
            if now < self._added.get(key, NEVER):
                return "unknown_key"
        return self._spoilt.get((message.partition.topic, message.key, message.value, message.headers))

    def _take(self, message, now):
        record, delivery_id = _parsed(message.value, message.place), dict(message.headers).get("gv-id")
        if isinstance(record, dict):
            self._note(record, now)
        elif record.received_at:
            if (stated := to_micros(record.received_at)) <= now:
                self.entries.append(Entry(record, stated, imported=True))
            else:
                self.refused[message.place] = "stated_time"
        elif delivery_id is None or delivery_id not in self._ids:
            self._ids.add(delivery_id)
            self.entries.append(Entry(record, now, imported=False))

    def _note(self, notice, now):
        match notice:
            case {"type": "key", "public_key": key, "participant": participant}:
                self._added.setdefault(key, now if participant else LONG_AGO)
            case {"type": "revocation", "public_key": key}:
                self._revoked.setdefault(key, now)
            case {"type": "settings", "from_week": start, "settings": settings}:
                self._settings.append((start, settings))
            case {"type": "import", "import_id": name, "state": "begun"}:
                self.open_imports.add(name)
            case {"type": "import", "import_id": name}:
                self.open_imports.discard(name)
