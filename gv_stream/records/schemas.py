"""The published JSON Schemas. `python -m gv_stream.records.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from gv_stream.records.parse import record_adapter
from gv_stream.records.settings import Settings

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def published() -> dict[str, str]:
    """The text of each file in `schemas/`, by name."""
    documents: dict[str, Any] = {
        "record.schema.json": _DIALECT | record_adapter().json_schema(),
        "settings.schema.json": _DIALECT | Settings.model_json_schema(),
    }
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


if __name__ == "__main__":
    for name, text in published().items():
        (Path(sys.argv[1]) / name).write_text(text, encoding="utf-8")
