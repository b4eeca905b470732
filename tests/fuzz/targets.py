"""Every parser that is fuzzed. It may give a result, an `InputError` or a `Refusal`, and nothing else."""

import logging
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gv_stream.feeds.vendors import FORMATS
from gv_stream.records.problems import InputError
from tests.fuzz import files, logs


class Target(NamedTuple):
    run: Callable[[random.Random, Path], None]
    inputs: int  # about a second's worth


TARGETS = {
    "records": Target(files.records, 300),
    "week_labels": Target(files.week_labels, 1_000),
    "secrets": Target(files.secrets, 1_000),
    "receipts": Target(files.receipts, 500),
    "rating_tables": Target(files.rating_tables, 100),
    "element_tables": Target(files.element_tables, 60),
    **{vendor: Target(files.importer(vendor), 100) for vendor in FORMATS},
    "gate": Target(logs.gate, 500),
    "odd_records": Target(logs.odd_records, 15),
    "derived_records": Target(logs.derived_records, 15),
    "snapshots": Target(logs.snapshots, 15),
    "exports": Target(logs.exports, 50),
}


def is_accepted(name, seed, scratch):
    """Whether this seed's input gave a result. A crash is raised."""
    logging.disable()
    try:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            TARGETS[name].run(random.Random(seed), Path(folder))
    except InputError as error:
        assert error.problems and all(problem.cause and problem.mend for problem in error.problems)
        return False
    finally:
        logging.disable(logging.NOTSET)
    return True
