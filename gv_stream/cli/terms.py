"""The operator's commands for deadlines and exceptions."""

import json
from typing import Annotated, Any

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import plain, progress, warn

commands = typer.Typer()
Matches = Annotated[list[str], typer.Argument(metavar="MATCH_ID...")]
_TIME = "With an offset, as in 2018-05-17T14:00:00Z."


@commands.command()
def deadline(match_ids: Matches, due_at: Annotated[str, typer.Option(metavar="TIME", help=_TIME)]) -> None:
    """Set or move these matches' deadline, for everybody."""
    _send(type="deadline", match_ids=match_ids, due_at=due_at)
    print(plain(f"Due at {due_at}: {', '.join(match_ids)}."))


@commands.command()
def exception(
    participant: Annotated[str, typer.Argument(metavar="NAME")],
    match_ids: Matches,
    until: Annotated[str, typer.Option(metavar="TIME", help=_TIME)],
    reason: Annotated[str, typer.Option(help="It is public.")],
) -> None:
    """Let one participant deliver for these matches until a later time. Its row says so."""
    _send(type="exception", participant=participant, match_ids=match_ids, until=until, reason=reason)
    print(plain(f"{participant} may deliver until {until} for: {', '.join(match_ids)}."))


def _send(**fields: Any) -> None:
    from gv_stream.arena.reader import football_in
    from gv_stream.arena.terms import check_terms
    from gv_stream.records.parse import parse_record

    record = parse_record(json.dumps(fields), f"gv {fields['type']}")
    assert record.type == "deadline" or record.type == "exception"
    with open_arena() as arena, progress() as report:
        ledger = football_in(arena.log, report, only=record.match_ids)
        warnings = check_terms(record, ledger, arena.operator.registry(), arena.clock())
        arena.operator.send([record], ledger, deadline_hours=0)  # the hours are only for fixtures
    for warning in warnings:
        warn(warning)
