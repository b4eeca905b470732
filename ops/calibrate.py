"""What the boards' verdicts are worth, over simulated seasons on the real fold. See docs/calibration.md.

python -m ops.calibrate [STUDY ...] [--seasons N] [--leagues N]
"""

import argparse

from ops.calibration.cheat_rates import cheats, coach_cheats
from ops.calibration.coverage import coverage, same_squads
from ops.calibration.elements import element_pilot, element_weeks, elements
from ops.calibration.entrants import pilot
from ops.calibration.weeks import weeks

STUDIES = {
    study.__name__.replace("_", "-"): study
    for study in (
        pilot,
        element_pilot,
        coverage,
        same_squads,
        elements,
        weeks,
        element_weeks,
        cheats,
        coach_cheats,
    )
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; by default all")
    parser.add_argument(
        "--seasons", type=int, default=argparse.SUPPRESS, help="each study has its own default"
    )
    parser.add_argument("--leagues", type=int, default=argparse.SUPPRESS, help="of twenty clubs")
    sizes = vars(parser.parse_args(arguments))
    names = sizes.pop("studies") or list(STUDIES)
    if unknown := set(names) - set(STUDIES):
        parser.error(f"there is no study {', '.join(sorted(unknown))}; name any of {', '.join(STUDIES)}")
    if sizes.get("seasons", 2) < 2 or sizes.get("leagues", 1) < 1:
        parser.error("a study needs at least two seasons and one league")
    for name in names:
        print(f"\n{name}: {STUDIES[name].__doc__}\n", flush=True)
        STUDIES[name](**sizes)


if __name__ == "__main__":
    main()
