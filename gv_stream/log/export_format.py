"""What an export holds: a manifest, and a line of JSON for each message."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, PositiveInt

from gv_stream.arena.envelope import digest_of
from gv_stream.arena.log import (
    Message,
    Partition,
)
from gv_stream.log.text import header_pairs, headers_of, to_bytes, to_text
from gv_stream.records.problems import InputError
from gv_stream.records.times import NEVER

FORMAT = 1
MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: int
    kind: Literal["full", "public"]
    ends: dict[str, list[int]]
    snapshots: PositiveInt


def message_line(message: Message, *, seal: bool) -> str:
    line: dict[str, Any] = {"format": FORMAT, **message.partition._asdict(), "offset": message.offset}
    line |= {"appended_at": message.appended_at, "key": to_text(message.key)}
    if seal:
        line |= {"sealed": digest_of(message).hex()} | ({"refused": True} if message.refused else {})
    else:
        line |= {"headers": header_pairs(message.headers), "value": to_text(message.value)}
    return json.dumps(line, separators=(",", ":")) + "\n"


def read_lines(path: Path) -> Iterator[tuple[str, Message]]:
    """Each message, with its place in the file."""
    if not path.exists():
        raise InputError.of(str(path), "is missing", "check the path, or get the whole export again")
    with path.open("rb") as file:
        for number, text in enumerate(file, start=1):
            place = f"{path}:{number}"
            try:
                message = _message(json.loads(text))
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise InputError.of(place, "is not an exported message", "get the file again") from None
            yield place, message


def _message(line: Any) -> Message:
    sealed = bytes.fromhex(line.get("sealed", "")) or None
    return Message(
        partition=Partition(str(line["topic"]), _whole(line["number"])),
        offset=_whole(line["offset"]),
        appended_at=_whole(line["appended_at"]),
        key=to_bytes(line["key"]),
        value=b"" if sealed else to_bytes(line["value"]),
        headers=() if sealed else headers_of(line["headers"]),
        sealed=sealed,
        refused=line.get("refused") is True,
    )


def _whole(number: object) -> int:
    if not isinstance(number, int) or abs(number) >= NEVER:
        raise ValueError
    return number
