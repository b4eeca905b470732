"""Validates an uploaded table in a process of its own, under a cap on memory.

A small Parquet or xlsx file can unpack to any size, and no look at its header can be trusted to say so.
"""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path

from gv_stream.arena.validation import Known
from gv_stream.records.api import Refused
from gv_stream.records.fields import DeliveryType
from gv_stream.web.answers import long_object
from gv_stream.web.limits import MB, Limits
from gv_stream.web.table_process import UPLOAD, Outcome, Task

_COMMAND = sys.executable, "-P", "-m", Task.__module__
_LOGGER = logging.getLogger(__name__)


async def read_table(
    folder: Path, delivery_type: DeliveryType, participant: str, known: Known, most: int, limits: Limits
) -> list[str]:
    """Turns the folder's `UPLOAD` into its `RECORDS`, and returns the warnings."""
    task = Task(
        type=delivery_type, participant=participant, most_bytes=most, memory_bytes=limits.table_memory_bytes
    )
    matches = ((match_id, teams, known.players[match_id]) for match_id, teams in known.teams.items())
    instructions = await asyncio.to_thread(long_object, task, matches=matches)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GV_")}
    # Every thread's stack counts against the cap. Scratch files go where they are deleted after a kill.
    settings = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "TMPDIR": str(folder)}
    child = await asyncio.create_subprocess_exec(
        *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=inherited | settings
    )
    try:
        async with asyncio.timeout(limits.table_seconds):
            said, _ = await child.communicate(instructions)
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
    outcome = Outcome.model_validate_json(said)
    if outcome.problems:
        raise Refused(outcome.code, outcome.problems)
    return outcome.warnings
