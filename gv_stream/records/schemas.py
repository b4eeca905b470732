"""The published JSON Schemas. `python -m gv_stream.records.schemas FOLDER` writes them."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from gv_stream.records import vocabulary
from gv_stream.records.parse import record_adapter
from gv_stream.records.settings import Settings

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def published() -> dict[str, str]:
    """The text of each file in `schemas/`, by name."""
    documents: dict[str, Any] = {
        "record.schema.json": _DIALECT | record_adapter().json_schema(),
        "settings.schema.json": _DIALECT | Settings.model_json_schema(),
        f"situation-{vocabulary.VERSION}.schema.json": _DIALECT | _situation(),
    }
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


def _situation() -> dict[str, Any]:
    meanings = {
        "zone": "Eight equal columns from the acting side's own goal, and six rows from its right touchline.",
        "action": "What was tried, never whether it came off.",
        "state": "The acting side's lead, from goals strictly before that second.",
    }
    choices = "/".join(f"({'|'.join(part)})" for part in vocabulary.PARTS)
    return {
        "title": f"Situation, vocabulary {vocabulary.VERSION}",
        "description": "zone/action/state, as in h3/shot/-1. A part that is * is not declared.",
        "type": "string",
        "pattern": "^" + re.sub(r"([*+])", r"\\\1", choices) + "$",
        "$defs": {
            name: {"description": meaning, "enum": list(part)}
            for (name, meaning), part in zip(meanings.items(), vocabulary.PARTS, strict=True)
        },
    }


if __name__ == "__main__":
    for name, text in published().items():
        (Path(sys.argv[1]) / name).write_text(text, encoding="utf-8")
