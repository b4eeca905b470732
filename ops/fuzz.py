"""Give the project's parsers damaged input, and list each kind of crash with a seed that repeats it.

python -m ops.fuzz --times 30
python -m ops.fuzz exports --first 4711 --inputs 1 --trace
"""

import argparse
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.fuzz.targets import TARGETS, is_accepted


def fuzz(name: str, seeds: range, scratch: Path, trace: bool) -> int:
    """Returns the number of crashes."""
    accepted, crashes, began = 0, Counter[str](), time.process_time()
    for seed in seeds:
        try:
            accepted += is_accepted(name, seed, scratch)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in polars is no Exception
            ours = [f for f in traceback.extract_tb(error.__traceback__) if "gv_stream" in f.filename][-1:]
            kind = type(error).__name__ + "".join(f" at {Path(f.filename).name}:{f.lineno}" for f in ours)
            crashes[kind] += 1
            if crashes[kind] == 1:
                print(f"{name}, seed {seed}: {kind}: {ascii(str(error))[:200]}")
                if trace:
                    traceback.print_exc()
    outcomes = f"{accepted:,} accepted, {crashes.total():,} crashed"
    print(f"{name}: {len(seeds):,} inputs, {outcomes}, in {time.process_time() - began:.0f} s", flush=True)
    return crashes.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--times", type=int, default=30, help="this many times the inputs that the tests use")
    parser.add_argument("--inputs", type=int, help="or this many inputs for each target")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--trace", action="store_true", help="print the traceback of each kind of crash")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}; name any of {', '.join(TARGETS)}")

    crashes = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.targets or TARGETS:
            inputs = arguments.inputs or arguments.times * TARGETS[name].inputs
            seeds = range(arguments.first, arguments.first + inputs)
            crashes += fuzz(name, seeds, Path(scratch), arguments.trace)
    sys.exit(1 if crashes else 0)


if __name__ == "__main__":
    main()
