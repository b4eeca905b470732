import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real seasons and feeds, which is not part of the project."""
    folder = os.environ.get("GV_TEST_DATA")
    if not folder:
        pytest.skip("GV_TEST_DATA does not name the folder of real seasons")
    return Path(folder).resolve()


def run_gv(*arguments, cwd=None, **variables):
    """Run the command as a user would, in a process of its own, with only the given GV_ variables."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GV_")}
    return subprocess.run(
        [sys.executable, "-m", "gv_stream", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=inherited | {name: str(value) for name, value in variables.items()},
        timeout=300,
    )
