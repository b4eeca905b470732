"""Where the live board is kept: named tables, each written by one worker at a time."""

import uuid
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from gv_stream.records.problems import Unavailable

LEASE_SECONDS = 20


class Fenced(Exception):
    """A later generation of workers has taken the table over."""


class Token(NamedTuple):
    """Says who wrote a table last. It changes with every change, and lapses if its writer falls silent."""

    generation: int  # of the consumer group, which only grows
    version: str

    def check_not_behind(self, stored: "Token | None") -> None:
        if stored and stored.generation > self.generation:
            raise Fenced


class View(Protocol):
    """Any method may raise `Unavailable`."""

    def write(
        self,
        name: str,
        last: Token,
        new: Token,
        changes: Mapping[str, bytes | None],
        whole: Mapping[str, bytes],
    ) -> None:
        """All at once: apply `changes` if the table is still at `last`, and otherwise replace it by `whole`.

        `None` deletes a field. Raises `Fenced`, writing nothing, if the table's generation is later.
        """

    def read(self, name: str) -> dict[str, bytes]: ...

    def read_fields(self, name: str, fields: Sequence[str]) -> list[bytes | None]: ...

    def tokens(self, names: Sequence[str]) -> list[Token | None]: ...


class Table:
    """A writer's own copy of one table, from which the view is mended after a flush or an outage."""

    def __init__(self, view: View, name: str) -> None:
        self.view, self.name = view, name
        self.cells: dict[str, bytes] = {}
        self._changes: dict[str, bytes | None] = {}
        self._token = Token(-1, "")

    def put(self, field: str, cell: bytes | None) -> None:
        if cell == self.cells.get(field):
            return
        self._changes[field] = cell
        if cell is None:
            del self.cells[field]
        else:
            self.cells[field] = cell

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    def flush(self, generation: int) -> None:
        """With no changes, it renews the lease and notices if the view has lost the table."""
        unchanged = self._token.version if not self._changes else ""
        token = Token(generation, unchanged or uuid.uuid4().hex)
        self.view.write(self.name, self._token, token, self._changes, self.cells)
        self._token, self._changes = token, {}

    def read_back(self, fields: Sequence[str]) -> list[bytes]:
        """After a flush. An emptied view has no fence, so a replaced writer may have refilled it."""
        cells = [cell for cell in self.view.read_fields(self.name, fields) if cell is not None]
        if len(cells) < len(fields) or self.view.tokens([self.name]) != [self._token]:
            raise Unavailable(f"The view lost {self.name}, which will be written again.")
        return cells
