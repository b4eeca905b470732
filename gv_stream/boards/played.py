"""A season's finished matches as tables that only grow.

Each version of a match has a slot of its own. A correction retires the old slot and adds a new one, so
whatever points at a row stays true, and scoring has two moves only: retract and add.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gv_stream.football.clock import SEGMENTS
from gv_stream.football.match import Match
from gv_stream.pairs.arrays import Array, Ints, spans
from gv_stream.records.times import NEVER, to_micros

ROLES = {"GK": 0, "DF": 1, "MF": 2, "FW": 3, None: 4}  # no role and no place on the sheet are one role

MATCH = np.dtype(
    [
        ("kickoff", "i8"),
        ("due_at", "i8"),  # NEVER with no deadline
        ("in_force", "?"),
        ("competition", "i8"),
        ("length", "i8"),
        ("first", "i8"),  # its appearances are the rows from `first` to `stop`
        ("stop", "i8"),
        ("club", "i8", 2),
        ("has_lineup", "?", 2),
        ("score", "i8", 2),
        ("sound", "?"),
        ("state", "i8", SEGMENTS),
        ("outcome", "i8", SEGMENTS),
        ("resolved", "?", SEGMENTS),
    ]
)


class Appearances(NamedTuple):
    """One row for each player who was on a side's sheet or on the pitch."""

    slot: Ints
    side: Ints
    player: Ints
    role: Ints
    listed: Ints
    seconds: Ints
    segments: Ints  # bit i is set if he counts for segment i and it resolves


class Turnover(NamedTuple):
    retired: Ints
    added: Ints


class Codes(dict[str, int]):
    """Numbers for ids, given out as they are first seen."""

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


class Played:
    def __init__(self) -> None:
        self.matches: Array = np.empty(0, MATCH)
        self.appearances = Appearances(*np.empty((len(Appearances._fields), 0), np.int64))
        self.slot_of: dict[str, int] = {}  # the matches in force
        self.by_slot: list[Match] = []
        self.player_ids: list[list[str]] = []  # by slot, in the order of its appearances
        self._competitions, self.clubs, self._players = Codes(), Codes(), Codes()
        self._keyed: list[tuple[str, str, int]] = []  # competition, match id and slot
        self._in_order: Ints | None = None

    def update(self, changed: Mapping[str, tuple[Match, int] | None]) -> Turnover:
        """Take in matches with their deadlines. `None` stands for one that no longer takes part."""
        retired, added = [], []
        for match_id, version in changed.items():
            slot = self.slot_of.get(match_id)
            if version == (None if slot is None else (self.by_slot[slot], self.matches["due_at"][slot])):
                continue
            if slot is not None:
                retired.append(self.slot_of.pop(match_id))
            if version:
                added.append(version)
        self.matches["in_force"][retired] = False
        before = len(self.matches)
        if added:
            self._append(added)
        if added or retired:
            self._in_order = None
        return Turnover(np.array(retired, np.int64), np.arange(before, len(self.matches)))

    def informed_by(self, slots: Ints) -> Ints:
        """These slots, where they are in force, and all that they inform or once informed."""
        affected = self.matches["kickoff"] >= self.matches["due_at"][slots].min(initial=NEVER)
        affected[slots] = True
        return np.flatnonzero(affected & self.matches["in_force"])

    def rows_of(self, slots: Array) -> Ints:
        return spans(self.matches["first"][slots], self.matches["stop"][slots])

    def is_in(self, competitions: Iterable[str]) -> Array:
        """By slot, whether the match is in force and in one of these competitions."""
        codes = [self._competitions.get(name, -1) for name in competitions]
        return np.asarray(self.matches["in_force"] & np.isin(self.matches["competition"], codes))

    def in_order(self) -> Ints:
        """The slots in force, by competition and then match id: an order that arrival has no part in."""
        if self._in_order is None:
            # Quick, since all but the latest are in order already.
            self._keyed = sorted(key for key in self._keyed if self.slot_of.get(key[1]) == key[2])
            self._in_order = np.array([slot for _, _, slot in self._keyed], np.int64)
        return self._in_order

    def _append(self, added: Iterable[tuple[Match, int]]) -> None:
        matches = []
        columns: list[list[int]] = [[] for _ in Appearances._fields]
        stop = len(self.appearances.slot)
        for match, due_at in added:
            slot = self.slot_of[match.fixture.match_id] = len(self.by_slot)
            self.by_slot.append(match)
            self._keyed.append((match.fixture.competition, match.fixture.match_id, slot))
            self.player_ids.append(self._add_appearances(match, slot, columns))
            first, stop = stop, stop + len(self.player_ids[slot])
            matches.append(self._match_row(match, due_at, first, stop))
        self.matches = np.concatenate([self.matches, np.array(matches, MATCH)])
        pairs = zip(self.appearances, columns, strict=True)
        self.appearances = Appearances(
            *(np.concatenate([old, np.array(new, np.int64)]) for old, new in pairs)
        )

    def _match_row(self, match: Match, due_at: int, first: int, stop: int) -> tuple[object, ...]:
        return (
            to_micros(match.fixture.kickoff),
            due_at,
            True,
            self._competitions[match.fixture.competition],
            match.axis.length,
            first,
            stop,
            [self.clubs[side.team_id] for side in match.sides],
            [side.sheet is not None for side in match.sides],
            match.score,
            not match.unsound,
            [segment.state for segment in match.segments],
            [segment.outcome for segment in match.segments],
            [not segment.unresolved for segment in match.segments],
        )

    def _add_appearances(self, match: Match, slot: int, columns: list[list[int]]) -> list[str]:
        slots, sides, players, roles, listed, seconds, segments = columns
        resolved = sum(1 << index for index, segment in enumerate(match.segments) if not segment.unresolved)
        player_ids: list[str] = []
        for index, (_, sheet, spells, counts_for) in enumerate(match.sides):
            sheet = sheet or {}
            ids = list(sheet | spells)
            player_ids += ids
            slots += [slot] * len(ids)
            sides += [index] * len(ids)
            players += map(self._players.__getitem__, ids)
            roles += map(ROLES.__getitem__, map(sheet.get, ids))
            listed += map(sheet.__contains__, ids)
            seconds += [spell.end - spell.start if spell else 0 for spell in map(spells.get, ids)]
            segments += [counts_for.get(player, 0) & resolved for player in ids]
        return player_ids
