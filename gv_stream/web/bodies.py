"""Reading a request's body, never past a limit, whether as sent or once unpacked."""

import asyncio
import codecs
import zlib
from collections.abc import AsyncIterator, Iterator
from typing import Any

from fastapi import Request
from pydantic import BaseModel

from gv_stream.records.api import JSON_LINES, Refused
from gv_stream.records.problems import InputError
from gv_stream.web.limits import MB, Limits, too_large

BODY = "the body"
LINES: dict[str, type[BaseModel] | None] = {JSON_LINES: None, "application/octet-stream": None}
_SMALL = 8_192
_LINES_AT_A_TIME = 100  # so that one stream never fills the queue that all deliveries share


def documented(media: dict[str, type[BaseModel] | None]) -> dict[str, Any]:
    """The OpenAPI entry of a body that its route reads itself. `None` stands for a file."""
    file = {"type": "string", "format": "binary"}
    content = {
        name: {"schema": model.model_json_schema() if model else file} for name, model in media.items()
    }
    return {"requestBody": {"required": True, "content": content}}


async def chunks_of(request: Request, most: int, limits: Limits) -> AsyncIterator[bytes]:
    declared, encoding = request.headers.get("content-length", ""), request.headers.get("content-encoding")
    if declared.isdecimal() and int(declared) > most:
        raise too_large(BODY, most)
    if encoding not in (None, "identity", "gzip"):
        raise Refused.because("bad_encoding", BODY, "has an unknown Content-Encoding", "use gzip, or none")
    unpacker = zlib.decompressobj(16 + zlib.MAX_WBITS) if encoding == "gzip" else None
    sent, size, more = 0, 0, True
    while more:
        chunk, more = await _receive_within(request, limits.silence_seconds)
        sent += len(chunk)
        for piece in _unpacked(unpacker, chunk) if unpacker else (chunk,):
            size += len(piece)
            if max(sent, size) > most:
                raise too_large(f"{BODY}, once unpacked," if unpacker else BODY, most)
            yield piece
    if unpacker and not unpacker.eof:
        raise _not_gzip()


async def whole_body(request: Request, most: int, limits: Limits) -> bytes:
    """A small one is read with no timer, which would cost a tenth of a delivery's time."""
    declared = request.headers.get("content-length", "")
    is_small = declared.isdecimal() and int(declared) <= min(most, _SMALL)
    if is_small and "content-encoding" not in request.headers:
        body, more = b"", True
        while more and len(body) <= _SMALL:
            chunk, more = await _receive(request)
            body += chunk
    else:
        body = b"".join([chunk async for chunk in chunks_of(request, most, limits)])
    return body.removeprefix(codecs.BOM_UTF8)


async def lines_of(
    chunks: AsyncIterator[bytes], longest: int, most: int
) -> AsyncIterator[list[tuple[str, bytes]]]:
    """Lines as they are completed, a few at a time, with their places. Blank ones are left out."""
    rest, count = b"", 0

    def placed(lines: list[bytes]) -> list[tuple[str, bytes]]:
        numbered = enumerate(lines, start=count + 1)
        return [(f"line {n}", line.removeprefix(codecs.BOM_UTF8)) for n, line in numbered if line.strip()]

    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        if count + len(lines) > most:
            raise Refused.because("too_large", BODY, f"has over {most:,} lines", "send it in parts")
        for number, line in enumerate([*lines, rest], start=count + 1):
            if len(line) > longest:
                raise too_large(f"line {number}", longest)
        for start in range(0, len(lines), _LINES_AT_A_TIME):
            yield placed(some := lines[start : start + _LINES_AT_A_TIME])
            count += len(some)
    yield placed([rest])


async def _receive_within(request: Request, patience: float) -> tuple[bytes, bool]:
    try:
        async with asyncio.timeout(patience):
            return await _receive(request)
    except TimeoutError:
        raise Refused.because(
            "too_slow", BODY, f"stopped for {patience:g} seconds", "send it again"
        ) from None


async def _receive(request: Request) -> tuple[bytes, bool]:
    message = await request.receive()
    if message["type"] != "http.request":
        raise InputError.of(BODY, "was cut short", "send it again")
    return message.get("body", b""), message.get("more_body", False)


def _unpacked(unpacker: "zlib._Decompress", chunk: bytes) -> Iterator[bytes]:
    while True:
        try:
            piece = unpacker.decompress(chunk, MB // 4)
        except zlib.error:
            raise _not_gzip() from None
        if unpacker.unused_data:
            raise _not_gzip()
        yield piece
        if not (chunk := unpacker.unconsumed_tail) and len(piece) < MB // 4:
            return


def _not_gzip() -> InputError:
    return InputError.of(BODY, "is not one whole gzip stream", "pack it again, or drop Content-Encoding")
