"""The process that reads one uploaded table: a `Task` on standard input, an `Outcome` on standard output."""

import os
import sys
from pathlib import Path

from pydantic import BaseModel

from gv_stream.arena.validation import Known
from gv_stream.records.fields import DeliveryType
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError, Problem
from gv_stream.web.limits import too_large

UPLOAD, RECORDS = "upload", "records"  # files in the folder that TMPDIR names
_MOST_PROBLEMS = 200
_SHORTEST_ROW = 8  # bytes, in a record


class Task(BaseModel):
    type: DeliveryType
    participant: str
    most_bytes: int
    memory_bytes: int
    matches: list[tuple[str, tuple[str, str], set[str]]] = []  # each one's id, teams and players


class Outcome(BaseModel):
    code: str = "invalid"
    problems: list[Problem] = []
    warnings: list[str] = []


def _read(task: Task) -> list[str]:
    import resource

    inherited, _ = resource.getrlimit(resource.RLIMIT_DATA)
    cap = task.memory_bytes if inherited == resource.RLIM_INFINITY else min(inherited, task.memory_bytes)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the provider's values
    from gv_stream.feeds.delivery_tables import rows_in, validate
    from gv_stream.feeds.tables import Dialect

    os.chdir(os.environ["TMPDIR"])  # so that messages name the upload, and no path of the server's
    dialect = Dialect(max_bytes=task.most_bytes)
    with Path(UPLOAD).open("rb") as file:
        if file.read(4) == b"PAR1" and rows_in(UPLOAD, dialect) * _SHORTEST_ROW > task.most_bytes:
            raise too_large(f"{UPLOAD}, once unpacked,", task.most_bytes)  # sooner than the cap would
    known = Known({m: teams for m, teams, _ in task.matches}, {m: players for m, _, players in task.matches})
    table = validate(UPLOAD, task.type, task.participant, known, dialect)
    with Path(RECORDS).open("wb") as file:
        for _, record in table.deliveries:
            file.write(dump_record(record) + b"\n")
            if file.tell() > task.most_bytes:
                raise too_large(f"{UPLOAD}, once unpacked,", task.most_bytes)
    return table.warnings


def _main() -> None:
    try:
        outcome = Outcome(warnings=_read(Task.model_validate_json(sys.stdin.buffer.read())))
    except InputError as error:
        outcome = Outcome(code=getattr(error, "code", "invalid"), problems=error.problems[:_MOST_PROBLEMS])
    sys.stdout.buffer.write(outcome.model_dump_json().encode())


if __name__ == "__main__":
    _main()
