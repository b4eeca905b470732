"""Receipts as a provider keeps them: the API's answers, or JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gv_stream.records.parse import explain
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.receipts import Acknowledgement, Receipt

_START = re.compile(r"\S")


def checked_receipts(path: Path, arena_keys: Collection[str]) -> list[Receipt]:
    """Raises `InputError` unless every receipt is unaltered and signed with one of these public keys."""
    receipts, problems = list[Receipt](), []
    for number, document in enumerate(_documents(path), start=1):
        place = f"{path}, receipt {number}"
        try:
            receipts.append(receipt := Acknowledgement.model_validate(document))
        except ValidationError as error:
            problems += explain(error, place)
            continue
        if receipt.arena_key not in arena_keys:
            cause = f"it names the key {quoted(receipt.arena_key)}, which is not among the arena's"
            problems.append(Problem(place, cause, "give the keys of the arena that issued it"))
        elif not receipt.is_signed_by(receipt.arena_key):
            problems.append(
                Problem(place, "it was altered after it was signed", "fetch it with gv receipt get")
            )
    if problems or not receipts:
        raise InputError(problems or [Problem(str(path), "holds no receipt", "name another file")])
    return receipts


def _documents(path: Path) -> Iterator[Any]:
    text, end = path.read_text(encoding="utf-8-sig", errors="replace"), 0
    while start := _START.search(text, end):
        try:
            document, end = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            place = f"{path}:{text.count(chr(10), 0, start.start()) + 1}"
            raise InputError.of(place, "is not JSON", "give the file as the arena sent it") from None
        many = document.get("receipts") if isinstance(document, dict) else None
        yield from many if isinstance(many, list) else [document]
