"""Checks on a deadline or an exception set by hand, where a slip would silently have no effect."""

from gv_stream.arena.registry import Registry
from gv_stream.football.facts import SHORTEST_DEADLINE
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Deadline, Excuse
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.times import NEVER, to_micros, to_text


def check_terms(record: Deadline | Excuse, ledger: Ledger, registry: Registry, now: int) -> list[str]:
    """Returns warnings, or raises `InputError`."""
    problems, warnings = [], []
    if record.type == "exception" and record.participant not in registry.participants:
        problems.append(
            Problem(quoted(record.participant), "is not a participant", "see gv participant list")
        )
    for match_id in record.match_ids:
        place = f"match {quoted(match_id)}"
        if not (fixture := ledger.fixture(match_id)):
            problems.append(Problem(place, "has no fixture", "check the id, or send the fixture first"))
            continue
        due_at = ledger.facts[match_id].due_at
        if record.type == "deadline":
            if to_micros(record.due_at) < (earliest := to_micros(fixture.kickoff) + SHORTEST_DEADLINE):
                cause = "a time under three hours after kick-off is no deadline"
                problems.append(Problem(place, cause, f"give {to_text(earliest)} or later"))
            elif to_micros(record.due_at) < now:
                warnings.append(f"{place}: the deadline is past, so deliveries made since are now late.")
        elif due_at == NEVER:
            problems.append(Problem(place, "has no deadline, so no exception applies", "set one first"))
        elif to_micros(record.until) <= due_at:
            warnings.append(
                f"{place}: it is due at {to_text(due_at)}, so this only ends any earlier exception."
            )
    if problems:
        raise InputError(problems)
    return warnings
