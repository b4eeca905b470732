"""XML feeds, read with no entities and no network, and without regard to namespaces."""

from typing import Any, TypeVar, cast

from lxml import etree
from lxml.etree import _Element as Element

from gv_stream.feeds.vendors.files import Source, convert, misshapen
from gv_stream.records.problems import InputError

__all__ = ["Element", "attributes", "child", "fields", "opening", "tag", "whole"]

T = TypeVar("T")
_OPENING_BYTES = 8_192
_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def opening(source: Source) -> dict[str, Element]:
    """The first element of each tag near the top, which tells a file's kind without reading it all."""
    parser: Any = etree.XMLPullParser(events=["start"], **_SAFE)
    try:
        parser.feed(source.read(_OPENING_BYTES))
    except etree.XMLSyntaxError as error:
        raise misshapen(str(source), error) from None
    return {tag(element): element for _, element in reversed(list(parser.read_events()))}


def whole(source: Source) -> Element:
    try:
        root = etree.fromstring(source.read(), etree.XMLParser(**_SAFE), base_url=str(source))
    except etree.XMLSyntaxError as error:
        raise misshapen(str(source), error) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError.of(str(source), "has a DOCTYPE, which could declare entities", "remove the DOCTYPE")
    return root


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def child(element: Element, path: str) -> Element:
    found = element.find(path)
    if found is None:
        raise misshapen(_place(element), f"<{tag(element)}> has no {path}")
    return found


def fields(element: Element) -> dict[str, Any]:
    return dict(cast("list[tuple[str, str]]", element.items()))


def attributes(element: Element, shape: type[T]) -> T:
    return convert(fields(element), shape, _place(element))


def _place(element: Element) -> str:
    return f"{element.base}:{element.sourceline}"
