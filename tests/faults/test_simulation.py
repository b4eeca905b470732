import os
import subprocess
import sys
from collections import Counter

from gv_stream.arena.log import SEGMENTS, SNAPSHOTS, SOURCES
from tests.faults.simulation import Run

_TRACE = "from tests.faults.simulation import Run; print(*(Run(seed).play().world.trace for seed in (3, 7)))"


def test_the_invariants_hold_in_200_runs_that_meet_every_kind_of_fault():
    faults, coach_rows = Counter(), 0
    for seed in range(200):
        run = Run(seed)
        try:
            run.play()
        except Exception as error:
            error.add_note(f"See how it came about: python -m ops.fault_simulator {seed} --trace")
            raise
        faults += run.world.faults
        coach_rows += sum(row.rows for s in run.closers[0].published[-1:] for row in s.board.coach)

    commits = [f"a write to {topic}" for topic in (*SOURCES, SNAPSHOTS, SEGMENTS)] + ["a flush"]
    for fault in "outage", "crash":
        assert faults.keys() >= {f"{fault} {when} {step}" for when in ("before", "after") for step in commits}
    assert faults.keys() >= {"view emptied", "view down", "derived topic deleted", "key rotated", "import"}
    assert coach_rows > 0


def test_a_seed_gives_the_same_run_in_another_process():
    first, second = (
        subprocess.check_output([sys.executable, "-c", _TRACE], env=os.environ | {"PYTHONHASHSEED": order})
        for order in "12"
    )
    assert first == second
    assert b"closer 1" in first
