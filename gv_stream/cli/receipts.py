"""`gv receipt`: fetching receipts, and checking them with no service."""

from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.connecting import KeyFile, OfType, Url, connect
from gv_stream.cli.output import plain

commands = typer.Typer(name="receipt", help="Fetch and check signed receipts.", no_args_is_help=True)


@commands.command()
def get(
    delivery_id: Annotated[str, typer.Argument(metavar="ID")],
    kind: OfType = None,
    url: Url = None,
    key_file: KeyFile = None,
) -> None:
    """Print the receipt of a delivery of yours."""
    with connect(url, key_file) as client:
        print(client.receipt(delivery_id, kind).model_dump_json())


@commands.command()
def keys(url: Url = None) -> None:
    """Print the arena's public keys, one on each line. Keep them with your receipts."""
    with connect(url, None, needs_key=False) as client:
        print("\n".join(client.arena_keys().operator))


@commands.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Receipts, as the API or gv submit gave them.")
    ],
    keys: Annotated[Path, typer.Option(metavar="FILE", help="The arena's keys, from gv receipt keys.")],
) -> None:
    """Check that the arena signed each receipt, and that none was altered. It needs no service."""
    from gv_stream.cli.provider_view import receipt_line
    from gv_stream.client.receipt_files import checked_receipts

    receipts = checked_receipts(file, keys.read_text(encoding="utf-8-sig", errors="replace").split())
    for receipt in receipts:
        print(
            plain(f"{receipt.verdict}: {receipt.type} of {receipt.participant} for {receipt_line(receipt)}")
        )
    print(f"Good: the arena signed {'it' if len(receipts) == 1 else f'all {len(receipts):,}'}.")
