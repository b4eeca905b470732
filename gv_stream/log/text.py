"""Any bytes as JSON text and back. UTF-8 reads as itself; a stray byte xx is written as \\udcxx."""

from collections.abc import Iterable, Sequence

from gv_stream.arena.log import Headers


def to_text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def header_pairs(headers: Headers) -> list[tuple[str, str]]:
    return [(name, to_text(value or b"")) for name, value in headers]


def headers_of(pairs: Iterable[Sequence[str]]) -> Headers:
    return tuple((str(name), to_bytes(value)) for name, value in pairs)
