"""A frozen week, and the shelf of them that the log holds."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError
from pydantic.main import IncEx

from gv_stream.arena.gate import Refusal
from gv_stream.arena.log import SNAPSHOTS, SOURCES, Log, Message, Partition, Position
from gv_stream.boards.results import Board
from gv_stream.records.canonical import canonical
from gv_stream.records.live import WeekLabel
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.settings import Settings
from gv_stream.records.times import Week


class Format(NamedTuple):
    defaults: Settings  # in force where the log states no settings
    left_out: IncEx  # of the board's fields


# Whatever changes a snapshot's bytes needs a new format, and the old ones stay for replay.
FORMATS = {
    1: Format(
        Settings(element_interval_method="centred-v1"),
        {"head_to_head": True, "player": {"__all__": {"club_interval"}}},
    ),
    2: Format(Settings(), {"head_to_head"}),
}
FORMAT = max(FORMATS)
PROTOCOL = 1


class _Cover(BaseModel):
    """What a snapshot of any format has."""

    model_config = ConfigDict(strict=True, defer_build=True)

    format: int
    season: str
    week: WeekLabel
    previous: str | None
    position: dict[str, list[NonNegativeInt]]


@dataclass(frozen=True)
class Snapshot:
    content: bytes
    season: str
    week: Week
    previous: str | None
    position: Position
    format: int

    @classmethod
    def parse(cls, content: bytes) -> "Snapshot":
        """Raises `ValueError` if it is no snapshot."""
        cover = _Cover.model_validate_json(content)
        position = {Partition(t, n): end for t in SOURCES for n, end in enumerate(cover.position.get(t, []))}
        return cls(content, cover.season, Week.parse(cover.week), cover.previous, position, cover.format)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def document(self) -> dict[str, Any]:
        return dict(json.loads(self.content))

    @property
    def board(self) -> Board:
        try:
            return Board.model_validate_json(self.content)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise mismatch(self, f"{field} is missing or malformed") from None

    def __str__(self) -> str:
        return f"week {self.week.label} of {quoted(self.season)}"


def mismatch(snapshot: Snapshot, cause: str) -> InputError:
    mend = "the snapshot or the log was altered; compare both with a backup or another export"
    return InputError.of(str(snapshot), cause, mend)


def published(board: Board, format: int) -> dict[str, Any]:
    return board.model_dump(mode="json", exclude=FORMATS[format].left_out)


def freeze(
    board: Board, position: Position, inputs: str, previous: str | None, format: int = FORMAT
) -> Snapshot:
    offsets: dict[str, list[int]] = {}
    for (topic, _), offset in sorted(position.items()):
        offsets.setdefault(topic, []).append(offset)
    binding = {
        "format": format,
        "protocol": PROTOCOL,
        "position": offsets,
        "inputs": inputs,
        "previous": previous,
    }
    return Snapshot.parse(canonical(published(board, format) | binding))


class Shelf:
    """Each season's chain. The first snapshot of a week wins, if it follows the one before."""

    def __init__(self, log: Log) -> None:
        self._log, self._offset = log, 0
        self.chains: dict[str, list[Snapshot]] = {}
        self.in_order: list[Snapshot] = []  # as they were published
        self.refusals: list[Refusal] = []
        self.refresh()

    def refresh(self) -> bool:
        """Whether any snapshot is new."""
        partition, before = Partition(SNAPSHOTS, 0), len(self.in_order)
        for message in self._log.read(partition, self._offset, self._log.ends([partition])[partition]):
            self._take(message)
            self._offset = message.offset + 1
        return len(self.in_order) > before

    def last(self, season: str) -> Snapshot | None:
        return self.chains[season][-1] if season in self.chains else None

    def find(self, week: Week, season: str | None = None) -> Snapshot:
        """With no season, the one that began last among those that have the week."""
        chains = sorted(
            self.chains.values(), key=lambda chain: (chain[0].week, chain[0].season), reverse=True
        )
        for chain in chains:
            if season in (None, chain[0].season) and chain[0].week <= week <= chain[-1].week:
                return next(snapshot for snapshot in chain if snapshot.week == week)
        closed = "; ".join(
            f"{quoted(c[0].season)} from {c[0].week.label} to {c[-1].week.label}" for c in chains
        )
        mend = f"name a closed week ({closed})" if closed else f"run gv close {week.label}"
        raise InputError.of(week.label, "has no snapshot" + (f" in {quoted(season)}" if season else ""), mend)

    def chain_to(self, week: Week | None, season: str | None) -> list[Snapshot]:
        """A season's snapshots up to a week, by default its last."""
        weeks = [chain[-1].week for name, chain in self.chains.items() if season in (None, name)]
        if week is None and not weeks:
            raise InputError.of("season" if season else "the arena", "has no closed week", "run gv close")
        last = self.find(week or max(weeks), season)
        return [snapshot for snapshot in self.chains[last.season] if snapshot.week <= last.week]

    def _take(self, message: Message) -> None:
        try:
            snapshot = Snapshot.parse(message.value)
        except (ValidationError, InputError):
            self.refusals.append(Refusal.of(message, "malformed", "it is not a snapshot"))
            return
        last = self.last(snapshot.season)
        if snapshot.previous == (last and last.hash) and (last is None or snapshot.week == last.week.next):
            self.chains.setdefault(snapshot.season, []).append(snapshot)
            self.in_order.append(snapshot)
        else:
            reason = f"{snapshot} was closed already, or does not follow the week before"
            self.refusals.append(Refusal.of(message, "not_in_chain", reason))
