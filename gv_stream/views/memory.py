"""The embedded arena's view."""

import threading
from collections.abc import Mapping, Sequence

from gv_stream.arena.live.view import Token


class MemoryView:
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, bytes]] = {}
        self._tokens: dict[str, Token] = {}
        self._lock = threading.Lock()

    def write(
        self,
        name: str,
        last: Token,
        new: Token,
        changes: Mapping[str, bytes | None],
        whole: Mapping[str, bytes],
    ) -> None:
        with self._lock:
            new.check_not_behind(self._tokens.get(name))
            if changes or self._tokens.get(name) != last:
                self._tables[name] = dict(whole)
            self._tokens[name] = new

    def read(self, name: str) -> dict[str, bytes]:
        return dict(self._tables.get(name, {}))

    def read_fields(self, name: str, fields: Sequence[str]) -> list[bytes | None]:
        return list(map(self._tables.get(name, {}).get, fields))

    def tokens(self, names: Sequence[str]) -> list[Token | None]:
        return list(map(self._tokens.get, names))
