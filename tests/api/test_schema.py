import os
import re
import subprocess
import sys

import pytest

EXAMPLES = os.environ.get("GV_TEST_EXAMPLES", "8")


@pytest.mark.parametrize("role", ["provider", "operator"])
def test_schemathesis_finds_no_server_error(embedded, tmp_path, role):
    embedded.match()
    key = embedded.provider().key if role == "provider" else embedded.operator.key
    # Each uploaded table starts a process, and an event stream never ends.
    chosen = "--exclude-path-regex=events|file|elements" if role == "provider" else "--include-tag=Operator"
    options = f"--checks=not_a_server_error,response_schema_conformance --max-examples={EXAMPLES} --seed=1"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{embedded.url}openapi.json",
        *options.split(),
    ]
    command += [
        chosen,
        "--phases=coverage,fuzzing",
        "--suppress-health-check=all",
        f"-HAuthorization: Bearer {key}",
    ]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=900)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"\d+ generated, \d+ passed", run.stdout)


def test_the_openapi_page_loads_nothing_from_other_hosts(embedded):
    page = embedded.http.get("/docs").text
    loaded = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(loaded) == 3 and "://" not in page
    assert all(embedded.http.get(path).is_success for path in loaded)
