import io
import os
import re
import subprocess
import sys

import polars as pl
import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from gv_stream.feeds.element_tables import read_elements
from gv_stream.records.api import JSON_LINES
from gv_stream.records.parse import dump_record
from tests.api.helpers import PLAYERS, elements_csv, lines, ratings
from tests.fuzz.mutations import damaged

EXAMPLES = int(os.environ.get("GV_TEST_EXAMPLES", "8"))
FILE = "application/octet-stream"


@pytest.mark.parametrize("role", ["provider", "operator"])
def test_schemathesis_finds_no_server_error(embedded, tmp_path, role):
    embedded.match()
    key = embedded.provider().key if role == "provider" else embedded.operator.key
    options = [
        # An event stream never ends, and the uploads have a test of their own.
        "--exclude-path-regex=events|file|elements" if role == "provider" else "--include-tag=Operator",
        "--checks=not_a_server_error,response_schema_conformance",
        f"--max-examples={EXAMPLES}",
        "--seed=1",
        "--phases=coverage,fuzzing",
        "--suppress-health-check=all",
        f"-HAuthorization: Bearer {key}",
    ]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{embedded.url}openapi.json", *options]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=900)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"\d+ generated, \d+ passed", run.stdout)


def good_files(route, media_type, participant, match_id, folder):
    table = folder / "table.csv"
    if route == "elements":
        table.write_text(elements_csv(match_id, match_id))
        elements = read_elements(table, participant, {match_id: ("h", "a")})
        records = b"\n".join(dump_record(record) for _, record in elements)
    else:
        table.write_text("match_id,player_id,rating\n" + "".join(f"{match_id},{p},6\n" for p in PLAYERS[:3]))
        records = lines(ratings(match_id, type="ratings", participant=participant)).encode()
    pl.read_csv(table).write_parquet(parquet := io.BytesIO())
    return [records] if media_type == JSON_LINES else [table.read_bytes(), parquet.getvalue()]


@pytest.mark.parametrize("media_type", [FILE, JSON_LINES])
@pytest.mark.parametrize("route", ["ratings/file", "elements"])
def test_schemathesis_finds_no_server_error_in_an_upload(embedded, tmp_path, route, media_type):
    """Random bytes get no further than a file's first line, so most bodies are good files with a fault."""
    provider = embedded.provider()
    operation = schemathesis.openapi.from_dict(embedded.http.get("/openapi.json").json())[f"/api/v1/{route}"]
    good = good_files(route, media_type, provider.name, embedded.match(), tmp_path)
    assert provider.post(route, good[0], {"Content-Type": media_type}).status_code == 200
    faulty = st.builds(damaged, st.sampled_from(good), st.randoms(use_true_random=True))

    # Each table starts a process, so there are fewer of them.
    @settings(max_examples=EXAMPLES if media_type == FILE else 10 * EXAMPLES, phases=[Phase.generate])
    @given(operation["POST"].as_strategy(media_type=media_type), faulty | faulty | st.binary())
    def upload(case, body):
        headers = {name: value for name, value in case.headers.items() if name.lower() != "authorization"}
        answer = provider.post(route, body, headers | {"Content-Type": media_type})
        case.validate_response(answer, checks=[not_a_server_error, response_schema_conformance])
        assert "could not be read in" not in answer.text  # which is how a crash of the table's reader shows

    upload()


def test_the_openapi_page_loads_nothing_from_other_hosts(embedded):
    page = embedded.http.get("/docs").text
    loaded = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(loaded) == 3 and "://" not in page
    assert all(embedded.http.get(path).is_success for path in loaded)
