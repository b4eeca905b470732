"""A provider's status and receipts, in words."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from gv_stream.cli.output import plain
from gv_stream.records.api import Delivered, MatchStatus, Status
from gv_stream.records.receipts import Receipt

_SHOWN = 10
_VERDICTS = {
    "on_time": "on time",
    "by_exception": "in time by an exception",
    "late": "late, and counting for nothing",
    "no_deadline": "for a match with no deadline, and counting for nothing until it has one",
}


def print_delivered(delivered: Delivered) -> None:
    receipts = delivered.receipts
    again = f", {delivered.repeats:,} of them there already" if delivered.repeats else ""
    print(f"The log holds your {receipts[0].type} for {_matches(len(receipts))}{again}.")
    for verdict, words in _VERDICTS.items():
        if alike := [receipt for receipt in receipts if receipt.verdict == verdict]:
            _section(f"{len(alike):,} {words}", [receipt_line(receipt) for receipt in alike], "--json")


def receipt_line(receipt: Receipt) -> str:
    due = f"due {_when(datetime.fromisoformat(receipt.due_at))}" if receipt.due_at else "no deadline"
    received = _when(datetime.fromisoformat(receipt.received_at))
    return f"match {receipt.match_id}: received {received}, {due}, id {receipt.id}"


def print_status(status: Status, *, everywhere: bool, every_match: bool) -> None:
    shown = status.matches if everywhere else status.followed()
    print(plain(f"{status.participant}, season {status.season or 'none yet'}, as of {_when(status.as_of)}"))
    for kind in dict.fromkeys(line.type for line in shown):
        states = Counter(line.state.replace("_", " ") for line in shown if line.type == kind)
        print(f"{kind.capitalize()}: {', '.join(f'{count:,} {state}' for state, count in states.items())}")
    owed = status.owed(everywhere=everywhere)
    troubled = [m for m in reversed(shown) if m.state in ("late", "missed", "no_deadline")]
    ignored = [
        m for m in reversed(shown) if m.state != "late" and any(d.fate == "late" for d in m.deliveries)
    ]
    sections = {
        "Owed": [_line(match) for match in owed],
        "Not counted": [f"{_line(match)}. {match.reason}" for match in troubled],
        "Corrected too late, so the earlier delivery counts": [_line(match) for match in ignored],
        "Refused": [f"{_when(r.at)}, {r.code}: {r.reason}" for r in reversed(status.refusals)],
    }
    if every_match:
        sections["Every match"] = [f"{_line(match)}: {match.state}. {match.reason}" for match in shown]
    if not owed:
        print("Nothing is owed now.")
    for title, lines in sections.items():
        if lines:
            _section(title, lines, "" if every_match else "--all")


def _section(title: str, lines: Sequence[str], for_the_rest: str) -> None:
    print(f"\n{title}:")
    shown = lines[:_SHOWN] if for_the_rest else lines
    for line in shown:
        print(f"  {plain(line)}")
    if len(shown) < len(lines):
        print(f"  ... and {len(lines) - len(shown):,} more, which {for_the_rest} shows.")


def _line(line: MatchStatus) -> str:
    match, due = line.match, f", due {_when(line.due_at)}" if line.due_at else ""
    return f"{line.type} for {match.match_id}, {match.home.name} v {match.away.name}{due}"


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count:,} matches"
