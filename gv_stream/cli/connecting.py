"""What the commands that call an arena's API share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gv_stream.cli.output import warn
from gv_stream.records.problems import InputError

if TYPE_CHECKING:
    from gv_stream.client.client import Client
    from gv_stream.records.api import Delivered

_SOME_DO_NOT_COUNT = 3  # an exit code
_PATIENCE_TO_READ = 2  # seconds; somebody is waiting at a terminal

Url = Annotated[str | None, typer.Option(help="The arena. By default GV_URL, or else http://127.0.0.1:8000.")]
KeyFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Holds your key. By default, GV_KEY does.")
]
OfType = Annotated[
    Literal["ratings", "elements"] | None, typer.Option("--type", help="By default, told from what there is.")
]
Patience = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="How long to keep trying.")]


def connect(
    url: str | None, key_file: Path | None, patience: float = _PATIENCE_TO_READ, *, needs_key: bool = True
) -> "Client":
    from gv_stream.client.client import Client

    # An empty file is refused as a bad key, and does not fall back on GV_KEY.
    key = (key_file.read_text(encoding="utf-8-sig", errors="replace") or " ") if key_file else None
    client = Client(url, key, patience=patience)
    if needs_key and not client.has_key:
        raise InputError.of(
            "GV_KEY", "is not set", "set it to the key that the operator gave you, or give --key-file"
        )
    return client


def report_delivery(delivered: "Delivered", as_json: bool = False) -> None:
    from gv_stream.cli.provider_view import print_delivered

    for warning in delivered.warnings:
        warn(warning)
    if as_json:
        print(delivered.model_dump_json(indent=2))
    else:
        print_delivered(delivered)
    if any(receipt.verdict in ("late", "no_deadline") for receipt in delivered.receipts):
        raise typer.Exit(_SOME_DO_NOT_COUNT)
