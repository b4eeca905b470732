"""A simulator that finds nothing proves little, unless it finds the bugs that it is given."""

import pytest

from gv_stream.arena.gate import Gate
from tests.faults.invariants import Violation
from tests.faults.simulation import Run

_is_retry = Gate._is_retry


def _never_a_retry(*arguments):
    _is_retry(*arguments)  # it still refuses a bad id
    return False


def _no_check(*_):
    pass


# What is replaced, by what, the invariant that then breaks, and a seed to try first.
BUGS = {
    "a retry counts again": ("gate.Gate._is_retry", _never_a_retry, "a good record counts once", 0),
    "a replaced worker is not fenced": ("live.view.Token.check_not_behind", _no_check, "the live board", 19),
    "the closer ignores imports": ("closer._refuse_during_import", _no_check, "on half of an import", 7),
    "a key read late is missed": (
        "registry.Registry._check_unjudged",
        _no_check,
        "each refusal once|the live",
        5,
    ),
    "a replaced worker's segments stand": (
        "live.occupancy.Occupancy._note_derived",
        _no_check,
        "the live",
        106,
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_the_simulator_catches(bug, monkeypatch):
    name, replacement, invariant, likely = BUGS[bug]
    monkeypatch.setattr(f"gv_stream.arena.{name}", replacement)
    with pytest.raises(Violation, match=invariant):
        for seed in likely, *range(200):
            Run(seed).play()
