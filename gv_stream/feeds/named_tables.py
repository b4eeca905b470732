"""Tables that are named beside a season's records, and count as delivered on time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from gv_stream.arena.cross_checks import unknown_players
from gv_stream.football.ledger import Ledger
from gv_stream.football.outlines import outlined
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.models import Entry, Record
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.progress import Report
from gv_stream.records.times import LONG_AGO

if TYPE_CHECKING:
    from gv_stream.feeds.tables import Dialect

Placed = list[tuple[str, Entry]]
_MATCHES_SAMPLED = 20
_ELEMENTS_IN_MEMORY = 6_000_000  # the tables past this many are read back from disk when they are needed


@dataclass
class NamedTables:
    """Reads them, and notes what is wrong. With none, polars is never imported."""

    records: Placed
    football: Ledger
    columns: Mapping[str, str]
    ids: Mapping[str, Any]
    problems: list[Problem]
    report: Report
    warnings: list[str] = field(default_factory=list)
    _elements_read: int = 0

    def read(self, ratings: Mapping[str, Any], elements: Mapping[str, Any], actions: Any) -> Placed:
        for participant in sorted(self.ids.keys() - ratings.keys() - elements.keys()):
            cause = f"{quoted(participant)} has no table"
            self.problems.append(Problem("ids", cause, "use the name that its table has"))
        tables = {
            f"the {kind} of {owner}": partial(read, owner, source)
            for kind, read, sources in (
                ("ratings", self._read_ratings, ratings),
                ("elements", self._read_elements, elements),
            )
            for owner, source in sources.items()
        }
        if actions is not None:
            tables["the actions of the arena"] = partial(self._read_actions, actions)
        placed: Placed = []
        for done, (what, read_table) in enumerate(tables.items()):
            self.report(f"Reading {what}", done, len(tables))
            try:
                placed += read_table()
            except InputError as error:
                self.problems += error.problems
        return placed

    def _read_ratings(self, owner: str, source: Any) -> Placed:
        from gv_stream.feeds.rating_tables import read_ratings

        self._check_name("ratings", owner)
        return _on_time(read_ratings(source, owner, self._dialect(owner)))

    def _read_elements(self, owner: str, source: Any) -> Placed:
        from gv_stream.feeds.element_tables import read_elements

        self._check_name("elements", owner)
        elements = read_elements(source, owner, self._teams(), self._dialect(owner))
        self.warnings += elements.warnings
        if all(unknown_players(record, self.football) for _, record in islice(elements, _MATCHES_SAMPLED)):
            self.warnings.append(
                f"The player ids in the elements of {quoted(owner)} match nobody on the team sheets."
                " The score does not read them, but the disagreement map does: map them with --ids."
            )
        self._elements_read += elements.rows
        if self._elements_read <= _ELEMENTS_IN_MEMORY:
            return _on_time(elements)
        return [
            (place, outlined(Entry(record, LONG_AGO, reread=partial(elements.record, record.match_id))))
            for place, record in elements
        ]

    def _read_actions(self, source: Any) -> Placed:
        from gv_stream.feeds.element_tables import read_actions
        from gv_stream.feeds.tables import Dialect

        actions = read_actions(source, self._teams(), Dialect(self.columns))
        self.warnings += actions.warnings
        held = {entry.record.match_id for _, entry in self.records if entry.record.type == "actions"}
        if twice := len(held.intersection(actions.match_ids)):
            self.warnings.append(f"The records hold actions for {twice:,} of the table's matches, and win.")
        return _on_time(actions)

    def _check_name(self, kind: str, owner: str) -> None:
        alike = (entry.record for _, entry in self.records if entry.record.type == kind)
        taken = any(getattr(record, "participant", None) == owner for record in alike)
        if taken or not 0 < len(owner) <= MAX_ID_LENGTH:
            cause = f"has {kind} in the records too" if taken else "is empty or too long"
            raise InputError.of(kind, f"the name {quoted(owner)} {cause}", "choose another")

    def _dialect(self, owner: str) -> "Dialect":
        from gv_stream.feeds.id_maps import read_id_map
        from gv_stream.feeds.tables import Dialect

        return Dialect(self.columns, read_id_map(self.ids[owner]) if owner in self.ids else {})

    def _teams(self) -> dict[str, tuple[str, str]]:
        return {fixture.match_id: (fixture.home.id, fixture.away.id) for fixture in self.football.fixtures()}


def _on_time(records: Iterable[tuple[str, Record]]) -> Placed:
    """Received before any deadline, whatever the records later make of the deadlines."""
    return [(place, Entry(record, LONG_AGO)) for place, record in records]
