"""Which of a participant's deliveries for a match counts."""

from collections.abc import Sequence
from typing import NamedTuple

from gv_stream.records.models import Entry
from gv_stream.records.times import NEVER


class Standing(NamedTuple):
    counted: Entry | None
    due_at: int  # the deadline that holds for this participant: the match's, or an exception's
    by_exception: bool = False


def judge(deliveries: Sequence[Entry], due_at: int, until: int | None) -> Standing:
    """`deliveries` are in the order of the log. `until` is the participant's exception, if it has one."""
    if due_at == NEVER:
        return Standing(None, NEVER)
    on_time = _last_by(deliveries, due_at)
    if on_time or until is None or until <= due_at:
        return Standing(on_time, due_at)
    excused = _last_by(deliveries, until)
    return Standing(excused, until, excused is not None)


def _last_by(deliveries: Sequence[Entry], limit: int) -> Entry | None:
    last = None
    for delivery in deliveries:
        if delivery.received_at <= limit and (last is None or delivery.received_at >= last.received_at):
            last = delivery
    return last
