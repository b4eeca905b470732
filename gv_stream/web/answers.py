"""Writing answers as JSON.

pydantic keeps the interpreter to itself for the whole of a call, so a long list is written a part at a time
and in a thread. Otherwise every delivery would wait for it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from fastapi import Response
from pydantic import BaseModel
from pydantic_core import to_json

T = TypeVar("T")
_AT_A_TIME = 200


def json_answer(
    body: BaseModel | bytes, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    content = body if isinstance(body, bytes) else body.model_dump_json()
    return Response(content, status, headers, "application/json")


def long_list(items: Iterable[object]) -> bytes:
    return joined_list(to_json(some)[1:-1] for some in batched(items, _AT_A_TIME))


def long_object(model: BaseModel, **in_its_place: Iterable[object]) -> bytes:
    """A model with long lists in it. One that is given by name need never be whole in memory."""
    fields = (
        (to_json(name), long_list(value) if isinstance(value, list | Iterator) else to_json(value))
        for name, value in (dict(model) | in_its_place).items()
    )
    return b"{%b}" % b",".join(b"%b:%b" % field for field in fields)


def joined_list(items: Iterable[bytes]) -> bytes:
    """Of items that are JSON already."""
    return b"[%b]" % b",".join(items)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while some := list(islice(remaining, size)):
        yield some
