"""Run the whole arena under seeded faults, and check its invariants after each run.

    python -m ops.fault_simulator 0 10000
    python -m ops.fault_simulator 4711 --trace

A seed gives the same run on any machine, so the second form shows how a failure came about.
"""

import argparse
import sys
import time
import traceback
from collections import Counter

from tests.faults.simulation import Run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no seed after this long")
    parser.add_argument("--trace", action="store_true", help="print every step and fault of a failure")
    arguments = parser.parse_args()

    faults, ran, failed, began = Counter[str](), 0, 0, time.monotonic()
    for seed in range(arguments.first, arguments.first + arguments.count):
        if time.monotonic() - began > 60 * arguments.minutes:
            break
        run = Run(seed)
        try:
            run.play()
        except Exception as error:
            failed += 1
            if arguments.trace:
                print(*run.world.trace, traceback.format_exc(), sep="\n")
            print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
        faults += run.world.faults
        if (ran := ran + 1) % 500 == 0:
            print(f"{ran:,} seeds so far", file=sys.stderr)
    for fault, count in sorted(faults.items()):
        print(f"{count:>10,} {fault}")
    print(f"{ran:,} seeds, {failed:,} failed, in {time.process_time():.0f} s of processor time.")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
