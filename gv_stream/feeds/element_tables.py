"""A table of elements or actions, checked whole and then given out as one record for each match."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, Generic, TypeVar

import numpy as np

from gv_stream.boards.played import Codes
from gv_stream.feeds.batches import Batch, checked_batches
from gv_stream.feeds.element_rules import (
    Bearings,
    Teams,
    read_action_columns,
    read_element_columns,
    read_who_and_when,
)
from gv_stream.feeds.spool import Spool
from gv_stream.feeds.table_files import LINE
from gv_stream.feeds.tables import Dialect, Source, Table, open_table
from gv_stream.pairs.arrays import Array
from gv_stream.pairs.rounding import written_billionths
from gv_stream.records.models import Actions, Elements
from gv_stream.records.packed import ACTION_ROW, ELEMENT_ROW, MAX_NAMES, MAX_ROWS
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.vocabulary import LABELS, PARTS, SHAPE

MAX_MATCHES = 100_000
_WHO, _WHEN = ("match_id", "team_id", "player_id"), ("period", "minute", "second")
ELEMENT_COLUMNS = (*_WHO, *_WHEN, "element_type", "situation", "value")
ACTION_COLUMNS = (*_WHO, *_WHEN, "zone", "action")
_NUMBERS = (*_WHEN, "value")
# The fields that index a record's own list: that list's name, and the column that fills it.
_LISTED = {"player": ("players", "player_id"), "element_type": ("element_types", "element_type")}
_LABEL_NUMBERS = {label: number for number, label in enumerate(LABELS)}
_PART_NUMBERS = [{name: number for number, name in enumerate(part)} for part in PARTS]
_PARTS_OF = np.array(np.unravel_index(np.arange(len(LABELS)), SHAPE), np.uint8)

R = TypeVar("R", bound=Elements | Actions)


def read_elements(
    source: Source, participant: str, teams: Teams, dialect: Dialect | None = None
) -> "MatchRecords[Elements]":
    """Raises `InputError`, with every problem, before it returns. `teams` holds the known matches."""
    with open_table(source, f"the elements of {participant}", ELEMENT_COLUMNS, dialect=dialect) as table:
        read_who_and_when(table, teams)
        read_element_columns(table)
        return MatchRecords(
            table, ELEMENT_COLUMNS, ELEMENT_ROW, teams, partial(Elements, participant=participant)
        )


def read_actions(source: Source, teams: Teams, dialect: Dialect | None = None) -> "MatchRecords[Actions]":
    with open_table(source, "the actions", ACTION_COLUMNS, dialect=dialect) as table:
        read_who_and_when(table, teams)
        read_action_columns(table)
        return MatchRecords(table, ACTION_COLUMNS, ACTION_ROW, teams, Actions)


class MatchRecords(Generic[R]):
    """Yields each known match's record, with the place of its first row, as often as it is iterated.

    The source is not needed any more. Rows of unknown matches are left out, and counted in `unknown`.
    """

    def __init__(
        self,
        table: Table,
        columns: Sequence[str],
        row: np.dtype[np.void],
        teams: Teams,
        make: Callable[..., R],
    ) -> None:
        self._row, self._teams, self._place = row, teams, table.place
        self._make: Callable[..., R] = make
        self._matches = Codes()
        self._first_lines: dict[str, int] = {}
        fields = dict(row.descr)  # type: ignore[arg-type]
        self._names = {field: Codes() for field in _LISTED if field in fields}
        # Until a match's own lists are made, its rows index lists that the whole file shares.
        self._wide = np.dtype(list((fields | dict.fromkeys(self._names, "<u4")).items()))
        self._spool = Spool(self._wide)
        bearings = Bearings()
        texts = [column for column in columns if column not in _NUMBERS]
        for batch in checked_batches(table, texts, [LINE, *(c for c in columns if c in _NUMBERS)]):
            matches, rows = self._encode(batch)
            bearings.add(matches, rows)
            self._spool.add(matches, rows)
            self._check_sizes(table.name)
        self._lists = {field: list(names) for field, names in self._names.items()}
        sizes = dict(zip(self._matches, self._spool.sizes.tolist(), strict=True))
        self.unknown = {match_id: size for match_id, size in sizes.items() if match_id not in teams}
        self.match_ids = [match_id for match_id in sizes if match_id in teams]
        self.rows = sum(sizes.values()) - sum(self.unknown.values())
        self._turned = list(compress(self._matches, bearings.turned_matches()))
        if problems := [*bearings.problems(table.name), *self._no_match(table.name), *self._overfull_lists()]:
            raise InputError(problems)

    def __len__(self) -> int:
        return len(self.match_ids)

    def __iter__(self) -> Iterator[tuple[str, R]]:
        return ((self.place(match_id), self.record(match_id)) for match_id in self.match_ids)

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.unknown:
            left_out = f"{sum(self.unknown.values()):,} rows of {len(self.unknown):,} such matches"
            first = self._about(next(iter(self.unknown)))
            warnings.append(f"{first} has no fixture. In all, {left_out} are left out.")
        if self._turned:
            doubt = f"Its pitch may be turned ({len(self._turned):,} such in all)"
            warnings.append(f"{self._about(self._turned[0])} has many shots in columns a and b. {doubt}.")
        return warnings

    def place(self, match_id: str) -> str:
        return self._place(self._first_lines[match_id])

    def record(self, match_id: str) -> R:
        """The same rows give the same bytes, whatever else the file holds."""
        wide = self._spool.rows(self._matches[match_id])
        rows, lists = wide.astype(self._row), dict[str, Any]()
        for field, names in self._lists.items():
            used = sorted(np.flatnonzero(np.bincount(wide[field])).tolist(), key=names.__getitem__)
            own_numbers = np.zeros(len(names), np.uint8)
            own_numbers[used] = range(len(used))
            rows[field], lists[_LISTED[field][0]] = own_numbers.take(wide[field]), [names[n] for n in used]
        return self._make(match_id=match_id, teams=list(self._teams[match_id]), rows=rows.tobytes(), **lists)

    def _about(self, match_id: str) -> str:
        return f"{self.place(match_id)}: match {quoted(match_id)}"

    def _encode(self, batch: Batch) -> tuple[Array, Array]:
        texts, numbers = batch
        match_ids, team_ids = texts["match_id"], texts["team_id"]
        for row in np.sort(match_ids.first_rows).tolist():
            match_id = match_ids.distinct[match_ids.codes[row]]
            self._first_lines.setdefault(match_id, int(numbers[LINE][row]))
            self._matches.setdefault(match_id, len(self._matches))
        rows, teams = np.empty(len(match_ids.codes), self._wide), Codes()
        homes = {match_id: teams[self._teams.get(match_id, ("",))[0]] for match_id in match_ids.distinct}
        rows["team"] = team_ids.numbered(teams, np.uint32) != match_ids.numbered(homes, np.uint32)
        rows["period"] = numbers["period"]
        rows["clock"] = 60 * numbers["minute"] + np.floor(numbers["second"])
        for field, names in self._names.items():
            rows[field] = texts[_LISTED[field][1]].numbered(names, np.uint32)
        if "situation" in texts:
            labels = texts["situation"].numbered(_LABEL_NUMBERS, np.uint16)
            rows["zone"], rows["action"], rows["state"] = _PARTS_OF.take(labels, axis=1)
            rows["value"] = written_billionths(numbers["value"])
        else:
            for part, known in zip(("zone", "action"), _PART_NUMBERS, strict=False):
                rows[part] = texts[part].numbered(known, np.uint8)
        small = len(self._matches) <= 2**16  # and so can be sorted by radix
        return match_ids.numbered(self._matches, np.uint16 if small else np.uint32), rows

    def _check_sizes(self, name: str) -> None:
        if len(self._matches) > MAX_MATCHES:
            raise InputError.of(name, f"names over {MAX_MATCHES:,} matches", "check the match_id column")
        if self._spool.sizes.max() > MAX_ROWS:
            match_id = list(self._matches)[int(self._spool.sizes.argmax())]
            cause = f"match {quoted(match_id)} has more rows than the limit of {MAX_ROWS:,}"
            raise InputError.of(self.place(match_id), cause, "give each element once, or value fewer moments")

    def _no_match(self, name: str) -> list[Problem]:
        if not self._matches:
            return [Problem(name, "has a header and no rows", "add a row for each element or action")]
        if self.match_ids:
            return []
        ours = f"the arena like {quoted(min(self._teams))}" if self._teams else "and the arena has none"
        cause = f"no match in it has a fixture: it has ids like {quoted(min(self._matches))}, {ours}"
        return [Problem(name, cause, "use the arena's ids, or map yours to them with --ids")]

    def _overfull_lists(self) -> Iterator[Problem]:
        fields = [field for field, names in self._names.items() if len(names) > MAX_NAMES]
        for match_id in self.match_ids if fields else ():
            rows = self._spool.rows(self._matches[match_id])
            for field in fields:
                if (count := np.count_nonzero(np.diff(np.sort(rows[field]))) + 1) > MAX_NAMES:
                    column = _LISTED[field][1]
                    cause = f"match {quoted(match_id)} has {count:,} values of {column}"
                    yield Problem(self.place(match_id), cause, f"keep to {MAX_NAMES} in a match")
