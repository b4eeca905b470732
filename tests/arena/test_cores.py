import subprocess
import sys

import pytest

from gv_stream.arena.cores import on_every_core

_AT_EXIT = """
import atexit
from gv_stream.arena.cores import on_every_core
atexit.register(lambda: print(sum(on_every_core(abs, range(100)))))
"""


@pytest.mark.parametrize("count", [0, 1, 2, 3, 257])
def test_shared_work_comes_back_whole_and_in_order(count):
    assert on_every_core(str, range(count)) == list(map(str, range(count)))


def test_a_reader_that_outlives_the_helpers_does_the_work_itself():
    assert subprocess.check_output([sys.executable, "-c", _AT_EXIT]).strip() == b"4950"
