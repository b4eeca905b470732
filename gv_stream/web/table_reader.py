"""Validates an uploaded table in a process of its own, under a cap on memory.

A small Parquet or xlsx file can unpack to any size, and no look at its header can be trusted to say so.
"""

import asyncio
import logging
import os
import sys
from pathlib import Path

from pydantic import BaseModel

from gv_stream.arena.validation import Known
from gv_stream.records.api import Refused
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.receipts import DeliveryType
from gv_stream.web.limits import MB, Limits, too_large

UPLOAD, RECORDS = "upload", "records"  # files in the folder
_MOST_PROBLEMS = 200
_SHORTEST_ROW = 8  # bytes, in a record
_LOGGER = logging.getLogger(__name__)


class _Task(BaseModel):
    type: DeliveryType
    participant: str
    known: Known
    most_bytes: int
    memory_bytes: int


class _Outcome(BaseModel):
    code: str = "invalid"
    problems: list[Problem] = []
    warnings: list[str] = []


async def read_table(
    folder: Path, delivery_type: DeliveryType, participant: str, known: Known, most: int, limits: Limits
) -> list[str]:
    """Turns the folder's `UPLOAD` into its `RECORDS`, and returns the warnings."""
    task = _Task(
        type=delivery_type,
        participant=participant,
        known=known,
        most_bytes=most,
        memory_bytes=limits.table_memory_bytes,
    )
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GV_")}
    # Every thread's stack counts against the cap. Scratch files go where they are deleted after a kill.
    settings = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "TMPDIR": str(folder)}
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    child = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-m",
        __name__,
        stdin=pipe,
        stdout=pipe,
        stderr=nowhere,
        env=inherited | settings,
    )
    try:
        async with asyncio.timeout(limits.table_seconds):
            said, _ = await child.communicate(task.model_dump_json().encode())
    except TimeoutError:
        said = b""
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        _LOGGER.warning("The reader of a table from %r ended with status %d.", participant, child.returncode)
        within = f"{limits.table_memory_bytes // MB:,} MB of memory and {limits.table_seconds:g} seconds"
        cause = f"could not be read in {within}"
        raise Refused.because("too_large", UPLOAD, cause, "check it with gv validate, or send fewer matches")
    outcome = _Outcome.model_validate_json(said)
    if outcome.problems:
        raise Refused(outcome.code, outcome.problems)
    return outcome.warnings


def _read(task: _Task) -> list[str]:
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
    table = validate(UPLOAD, task.type, task.participant, task.known, dialect)
    with Path(RECORDS).open("wb") as file:
        for _, record in table.deliveries:
            file.write(dump_record(record) + b"\n")
            if file.tell() > task.most_bytes:
                raise too_large(f"{UPLOAD}, once unpacked,", task.most_bytes)
    return table.warnings


def _main() -> None:
    try:
        outcome = _Outcome(warnings=_read(_Task.model_validate_json(sys.stdin.buffer.read())))
    except InputError as error:
        outcome = _Outcome(code=getattr(error, "code", "invalid"), problems=error.problems[:_MOST_PROBLEMS])
    sys.stdout.buffer.write(outcome.model_dump_json().encode())


if __name__ == "__main__":
    _main()
