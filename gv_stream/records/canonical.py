"""The one spelling of a JSON document that hashes and signatures are made over."""

import json
from typing import Any

_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)


def canonical(document: Any) -> bytes:
    """Sorted keys, no spaces, ASCII, and each float as the shortest text that reads back as it."""
    return _ENCODER.encode(document).encode()
