"""`gv participant`: who may deliver, and with which keys."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import plain

if TYPE_CHECKING:
    from gv_stream.arena.intake import Operator

commands = typer.Typer(
    name="participant", help="Add participants, and issue and revoke keys.", no_args_is_help=True
)
Name = Annotated[str, typer.Argument(metavar="NAME")]


@commands.command()
def add(
    name: Name,
    public_key: Annotated[
        str | None, typer.Option(help="The public half of a key that the provider made, in base64url.")
    ] = None,
) -> None:
    """Add a participant and print its key, which is shown only now."""
    with open_arena(create=True) as arena:
        arena.operator.add_participant(name, public_key)
        if not public_key:
            _issue(arena.operator, name)


@commands.command()
def rotate(
    name: Name,
    keep_old: Annotated[bool, typer.Option("--keep-old", help="Revoke the old keys later, by hand.")] = False,
) -> None:
    """Print a new key for a participant, and revoke its others."""
    with open_arena() as arena:
        old = [] if keep_old else arena.operator.keys_of(name)
        _issue(arena.operator, name)
        arena.operator.revoke(old)


@commands.command()
def revoke(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    public_key: Annotated[
        str | None, typer.Option(help="Only this key, which may be the operator's.")
    ] = None,
) -> None:
    """Revoke a participant's keys. What they signed so far still counts."""
    if bool(name) == bool(public_key):
        raise typer.BadParameter("name a participant or give --public-key, not both")
    with open_arena() as arena:
        keys = [public_key] if public_key else arena.operator.keys_of(name)
        arena.operator.revoke(keys)
    print(f"Revoked {len(keys)} keys.")


@commands.command("operator-key")
def operator_key() -> None:
    """Print a new key that speaks for the operator, as a feed's script needs."""
    with open_arena(create=True) as arena:
        _issue(arena.operator, None)


@commands.command("list")
def list_keys() -> None:
    """List every public key, with its holder."""
    from gv_stream.records.times import to_text

    with open_arena() as arena:
        registry = arena.operator.registry()
    for public_key, holder in registry.keys.items():
        revoked_at = registry.revoked_at.get(public_key)
        state = f"revoked {to_text(revoked_at)}" if revoked_at else "in use"
        print(plain(holder.participant or "(operator)"), public_key, state, sep="\t")


def _issue(operator: "Operator", name: str | None) -> None:
    print(operator.issue_key(name).secret)
    print("This key is stored nowhere. Hand it over by a safe route.", file=sys.stderr)
